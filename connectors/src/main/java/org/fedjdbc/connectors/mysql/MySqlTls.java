package org.fedjdbc.connectors.mysql;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Drivers;
import org.fedjdbc.exec.spi.KeyStores;
import org.fedjdbc.exec.spi.Remote;
import org.jspecify.annotations.Nullable;

/** Sets a MySQL driver up for the TLS options of a server or of its option file. Without any, TLS is used if the server offers it. */
final class MySqlTls {
    /** From the weakest, by Connector/J's names. */
    private enum Mode {
        DISABLED("disable"),
        PREFERRED(""),
        REQUIRED("trust"),
        VERIFY_CA("verify-ca"),
        VERIFY_IDENTITY("verify-full");

        private final String mariadb;

        Mode(String mariadb) {
            this.mariadb = mariadb;
        }
    }

    private static final Pattern CHOOSES_TRANSPORT =
            Pattern.compile("(?i)[?&(][^=&()]*(ssl|tls|localSocket|pipe)[^=&()]*([=&]|$)");

    private final Options options;
    private final boolean mariadb;
    private final Properties properties;

    MySqlTls(Options options, boolean mariadb, Properties properties) {
        this.options = options;
        this.mariadb = mariadb;
        this.properties = properties;
    }

    void configure(Server server, String url) {
        Mode mode = applyOptions(server);
        // Connector/J prefers TLS by itself.
        if (!mariadb) {
            Optional.ofNullable(mode).ifPresent(asked -> properties.setProperty("sslMode", asked.name()));
        } else if (mode != null && mode != Mode.PREFERRED) {
            properties.setProperty("sslMode", mode.mariadb);
        } else if (!CHOOSES_TRANSPORT.matcher(url).find()) {
            properties.put(Drivers.Opener.class, new PreferredTls(url, (Properties) properties.clone()));
        }
    }

    /** Sets all but the mode, which it returns if an option asks for one. */
    private @Nullable Mode applyOptions(Server server) {
        List<Option> given = given(
                "ssl_mode",
                "ssl",
                "ssl_verify_server_cert",
                "ssl_ca",
                "ssl_capath",
                "ssl_cert",
                "ssl_key",
                "ssl_cipher",
                "tls_version");
        if (given.isEmpty()) {
            return null;
        }
        Remote.refuseTwoTlsSources(server, given.get(0));
        List<Option> authorities = given("ssl_ca", "ssl_capath");
        Mode mode = mode(given.get(0), !authorities.isEmpty());
        if (!authorities.isEmpty()) {
            useStore(mariadb ? "trustStore" : "trustCertificateKeyStore", KeyStores.trusting(authorities));
        }
        // As in MySQL's client, one file may hold both.
        List<Option> identity = given("ssl_cert", "ssl_key");
        if (!identity.isEmpty()) {
            useStore(
                    mariadb ? "keyStore" : "clientCertificateKeyStore",
                    KeyStores.identity(identity.get(0), identity.get(identity.size() - 1)));
        }
        given("ssl_cipher")
                .forEach(ciphers -> properties.setProperty(
                        mariadb ? "enabledSslCipherSuites" : "tlsCiphersuites", suites(ciphers)));
        given("tls_version")
                .forEach(versions -> properties.setProperty(
                        mariadb ? "enabledSslProtocolSuites" : "tlsVersions",
                        versions.value().replace(" ", "")));
        return mode;
    }

    private List<Option> given(String... names) {
        return Stream.of(names).flatMap(name -> options.find(name).stream()).toList();
    }

    /** The strongest that any option asks for. Null if none asks. */
    private @Nullable Mode mode(Option first, boolean hasAuthorities) {
        List<Mode> asked = new ArrayList<>();
        options.find("ssl_mode").ifPresent(option -> asked.add(named(option)));
        options.flag("ssl").ifPresent(on -> asked.add(on ? Mode.REQUIRED : Mode.DISABLED));
        if (options.flag("ssl_verify_server_cert").orElse(false)) {
            asked.add(Mode.VERIFY_IDENTITY);
        }
        if (hasAuthorities) {
            asked.add(Mode.VERIFY_CA);
        }
        if (!given("ssl_cert", "ssl_key", "ssl_cipher", "tls_version").isEmpty()) {
            asked.add(Mode.REQUIRED);
        }
        Mode strongest = asked.stream().max(Comparator.naturalOrder()).orElse(null);
        if (strongest != Mode.DISABLED && asked.contains(Mode.DISABLED)) {
            throw first.location().error("TLS is turned off, but other options need it. Remove one or the other.");
        }
        return strongest;
    }

    private static Mode named(Option option) {
        return Stream.of(Mode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(option.value()))
                .findFirst()
                .orElseThrow(() -> option.location()
                        .error("Option \"ssl-mode\" must be one of %s.".formatted(List.of(Mode.values()))));
    }

    private void useStore(String setting, Path file) {
        properties.setProperty(
                mariadb ? setting : setting + "Url",
                mariadb ? file.toString() : file.toUri().toString());
        properties.setProperty(setting + "Type", "PKCS12");
        properties.setProperty(setting + "Password", KeyStores.PASSWORD);
    }

    /** Java's names for a list of OpenSSL's. A name that Java lacks only narrows the choice, but a rule cannot be followed. */
    private static String suites(Option ciphers) {
        List<String> names =
                List.of(ciphers.value().strip().toUpperCase(Locale.ROOT).split("[:, ]+", -1));
        String suites = Stream.of(((SSLSocketFactory) SSLSocketFactory.getDefault()).getSupportedCipherSuites())
                .filter(suite -> names.contains(suite) || names.contains(openSslName(suite)))
                .collect(joining(","));
        if (suites.isEmpty() || !names.stream().allMatch(name -> name.matches("\\w+[-_][\\w-]+"))) {
            throw ciphers.location()
                    .error(
                            "Option \"ssl_cipher\" must list TLS cipher suites that Java has, each by name, such as ECDHE-RSA-AES256-GCM-SHA384.");
        }
        return suites;
    }

    private static String openSslName(String suite) {
        return suite.replaceAll("^TLS_(RSA_WITH_)?|WITH_|CBC_|(?<=POLY1305)_SHA256", "")
                .replace("AES_", "AES")
                .replace('_', '-');
    }
}
