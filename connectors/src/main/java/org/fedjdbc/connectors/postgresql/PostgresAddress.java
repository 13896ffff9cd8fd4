package org.fedjdbc.connectors.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.exec.spi.Hosts;
import org.fedjdbc.exec.spi.Remote;

/** Turns postgres_fdw's options, which are libpq's, into the JDBC driver's settings. */
final class PostgresAddress {
    private static final Map<String, String> SERVER_TYPES = Map.of(
            "any",
            "any",
            "read-write",
            "primary",
            "primary",
            "primary",
            "read-only",
            "secondary",
            "standby",
            "secondary",
            "prefer-standby",
            "preferSecondary");

    /** @param address where to connect; the name is what certificates and password files know */
    record Host(String name, String address, int port) {}

    private PostgresAddress() {}

    static Remote.Address of(Server server, UserMapping mapping, Duration timeout) {
        Options options = mapping.over(PostgresServiceFile.under(server));
        List<Host> hosts = hosts(server, options);
        Properties properties = Remote.login(new UserMapping(mapping.login(), mapping.server(), options));
        if (!properties.containsKey("password")) {
            options.find("passfile").ifPresent(file -> {
                String user = options.text("user").orElse(System.getProperty("user.name"));
                PasswordFile.find(file, hosts, options.text("dbname").orElse(user), user)
                        .ifPresent(password -> properties.setProperty("password", password));
            });
        }
        properties.setProperty(
                "ApplicationName", options.text("application_name").orElse("FedJDBC"));
        String limit = Long.toString(options.number("connect_timeout")
                .filter(seconds -> seconds > 0)
                .map(Long::valueOf)
                .orElse(timeout.toSeconds()));
        properties.setProperty("connectTimeout", limit);
        properties.setProperty("socketTimeout", limit);
        // Until a cancel request is answered, the statement that it is for cannot return.
        properties.setProperty("cancelSignalTimeout", "1");
        // From the sixth run on, the driver would take values in binary and write them out in its own way.
        properties.setProperty("binaryTransfer", "false");
        // The driver would otherwise put a failed batch's values into its error.
        properties.setProperty("logServerErrorDetail", "false");
        options.text("options").ifPresent(value -> properties.setProperty("options", value));
        options.text("krbsrvname").ifPresent(value -> properties.setProperty("kerberosServerName", value));
        options.choice("gsslib").ifPresent(value -> properties.setProperty("gsslib", value));
        options.choice("target_session_attrs")
                .map(SERVER_TYPES::get)
                .ifPresent(type -> properties.setProperty("targetServerType", type));
        options.choice("load_balance_hosts")
                .ifPresent(
                        order -> properties.setProperty("loadBalanceHosts", Boolean.toString(order.equals("random"))));
        KeepAliveSockets.configure(options, properties);
        PostgresTls.configure(server, options, hosts, properties);
        return new Remote.Address(
                options.text("url").map(String::strip).orElseGet(() -> url(server, options, hosts)), properties);
    }

    private static List<Host> hosts(Server server, Options options) {
        List<String> names = Hosts.list(options, "host");
        List<String> addresses = Hosts.list(options, "hostaddr");
        List<String> ports = Hosts.list(options, "port");
        int count = Math.max(1, Math.max(names.size(), addresses.size()));
        if ((!names.isEmpty() && !addresses.isEmpty() && names.size() != addresses.size())
                || (ports.size() > 1 && ports.size() != count)) {
            throw server.location()
                    .error(
                            "Server \"%s\" must list one \"hostaddr\" for each \"host\", and one \"port\" for all or for each."
                                    .formatted(server));
        }
        options.find("port").ifPresent(port -> {
            if (!ports.stream().allMatch(each -> each.matches("\\d{0,5}"))) {
                throw port.location().error("Option \"port\" must be a whole number.");
            }
        });
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    String address = item(addresses, i, item(names, i, Hosts.DEFAULT));
                    return new Host(
                            item(names, i, address),
                            address,
                            Integer.parseInt(item(ports, ports.size() > 1 ? i : 0, "5432")));
                })
                .toList();
    }

    private static String item(List<String> list, int index, String whenEmpty) {
        return list.isEmpty() || list.get(index).isEmpty() ? whenEmpty : list.get(index);
    }

    private static String url(Server server, Options options, List<Host> hosts) {
        Location location = options.find("hostaddr")
                .or(() -> options.find("host"))
                .map(Option::location)
                .orElse(server.location());
        return "jdbc:postgresql://%s/%s"
                .formatted(
                        hosts.stream()
                                .map(host -> Hosts.authority(host.address(), host.port(), location))
                                .collect(joining(",")),
                        URLEncoder.encode(options.text("dbname").orElse(""), UTF_8));
    }
}
