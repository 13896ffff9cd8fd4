package org.fedjdbc.connectors.postgresql;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.KeyStores;
import org.fedjdbc.exec.spi.Remote;
import org.postgresql.PGProperty;
import org.postgresql.ssl.LibPQFactory;
import org.postgresql.ssl.PGjdbcHostnameVerifier;
import org.postgresql.util.PSQLException;

/** Sets PostgreSQL's driver up for libpq's options on encryption and on who is at the other end. */
public final class PostgresTls {
    /** libpq's options that choose among words, and the driver's names for them. */
    private static final Map<String, String> CHOICES = Map.of(
            "sslmode",
            "sslmode",
            "sslnegotiation",
            "sslNegotiation",
            "channel_binding",
            "channelBinding",
            "gssencmode",
            "gssEncMode",
            "require_auth",
            "requireAuth");

    private static final String LEAST_VERSION = "ssl_min_protocol_version";
    private static final String GREATEST_VERSION = "ssl_max_protocol_version";
    private static final String SNI = "sslsni";
    private static final String NAME_OF = "name of ";

    private PostgresTls() {}

    static void configure(Server server, Options options, List<PostgresAddress.Host> hosts, Properties properties) {
        options.byName().values().stream()
                .filter(option -> option.name().startsWith("ssl") || CHOICES.containsKey(option.name()))
                .forEach(option -> Remote.refuseTwoTlsSources(server, option));
        CHOICES.forEach((name, setting) -> options.find(name).ifPresent(option -> {
            // An older driver would pass over a setting that it does not know.
            if (PostgresConnector.DRIVER.isPresent() && PGProperty.forName(setting) == null) {
                throw option.location().error("Option \"%s\" needs a newer PostgreSQL JDBC driver.".formatted(name));
            }
            properties.setProperty(setting, option.value().replace(" ", "").toLowerCase(Locale.ROOT));
        }));
        useFiles(options, properties);
        requireWhatIsConfigured(server, properties);
        if (options.choice("sslcertmode").filter("disable"::equals).isPresent()) {
            properties.setProperty("sslcert", "");
            properties.setProperty("sslkey", "");
        }
        Stream.of(LEAST_VERSION, GREATEST_VERSION)
                .forEach(name -> options.choice(name).ifPresent(version -> properties.setProperty(name, version)));
        options.flag(SNI).filter(on -> !on).ifPresent(off -> properties.setProperty(SNI, "0"));
        if (Stream.of(LEAST_VERSION, GREATEST_VERSION, SNI).anyMatch(properties::containsKey)) {
            properties.setProperty("sslfactory", PostgresTls.class.getName() + "$Sockets");
        }
        hosts.stream().filter(host -> !host.name().equals(host.address())).forEach(host -> {
            properties.setProperty(NAME_OF + host.address(), host.name());
            properties.setProperty("sslhostnameverifier", PostgresTls.class.getName() + "$NameCheck");
        });
    }

    private static void useFiles(Options options, Properties properties) {
        for (String name : List.of("sslrootcert", "sslcert", "sslkey")) {
            options.find(name).ifPresent(option -> {
                boolean system = name.equals("sslrootcert") && option.value().equals("system");
                if (!system && !Files.isReadable(option.path())) {
                    throw option.location().error("Option \"%s\" names a file that cannot be read.".formatted(name));
                }
                properties.setProperty(name, system ? "system" : option.path().toString());
            });
        }
        options.text("sslpassword").ifPresent(password -> properties.setProperty("sslpassword", password));
        // The driver reads only some kinds of PEM key.
        options.find("sslcert")
                .ifPresent(certificate -> options.find("sslkey")
                        .filter(KeyStores::isPlainKey)
                        .ifPresent(key -> {
                            properties.setProperty(
                                    "sslkey",
                                    KeyStores.identity(certificate, key).toString());
                            properties.setProperty("sslpassword", KeyStores.PASSWORD);
                        }));
    }

    /** The driver would ignore a root certificate below verify-ca, and a client certificate when it falls back to plain text. */
    private static void requireWhatIsConfigured(Server server, Properties properties) {
        String mode = properties.getProperty("sslmode", "prefer");
        boolean trusts = properties.containsKey("sslrootcert");
        boolean identifies = properties.containsKey("sslcert") || properties.containsKey("sslkey");
        boolean direct = "direct".equals(properties.getProperty("sslNegotiation"));
        if (mode.equals("disable") && (trusts || identifies || direct)) {
            throw server.location()
                    .error(
                            "Server \"%s\" has options that need TLS, but its sslmode is 'disable'. Remove one or the other."
                                    .formatted(server));
        }
        if (trustsSystem(properties)) {
            if (identifies) {
                throw server.location()
                        .error(
                                "sslrootcert 'system' cannot be honoured with a client certificate. Name the authority's file.");
            }
            properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
            properties.setProperty("sslmode", "verify-full");
        } else if ((trusts || identifies || direct) && !mode.startsWith("verify")) {
            properties.setProperty("sslmode", trusts ? "verify-ca" : "require");
        }
    }

    private static boolean trustsSystem(Properties properties) {
        return "system".equals(properties.getProperty("sslrootcert"));
    }

    /** The driver's own TLS sockets, held to the versions that are allowed. The driver makes one by name. */
    public static final class Sockets extends LibPQFactory {
        private final Properties settings;

        public Sockets(Properties settings) throws PSQLException {
            super(trustsSystem(settings) ? new Properties() : settings);
            this.settings = settings;
            if (trustsSystem(settings)) {
                factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
            }
        }

        @Override
        public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
            SSLSocket socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setProtocols(Stream.of(parameters.getProtocols())
                    .filter(version -> version.compareToIgnoreCase(settings.getProperty(LEAST_VERSION, version)) >= 0
                            && version.compareToIgnoreCase(settings.getProperty(GREATEST_VERSION, version)) <= 0)
                    .toArray(String[]::new));
            if (settings.getProperty(SNI) != null) {
                parameters.setServerNames(List.of());
            }
            socket.setSSLParameters(parameters);
            return socket;
        }
    }

    /** Checks a certificate against {@code host} when the connection went to {@code hostaddr}. The driver makes one by name. */
    public static final class NameCheck implements HostnameVerifier {
        private final Properties settings;

        public NameCheck(Properties settings) {
            this.settings = settings;
        }

        @Override
        public boolean verify(String address, SSLSession session) {
            String name = settings.getProperty(NAME_OF + address.replaceAll("[\\[\\]]", ""), address);
            return PGjdbcHostnameVerifier.INSTANCE.verify(name, session);
        }
    }
}
