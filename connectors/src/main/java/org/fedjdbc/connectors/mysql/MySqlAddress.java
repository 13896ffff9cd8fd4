package org.fedjdbc.connectors.mysql;

import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.exec.spi.Drivers;
import org.fedjdbc.exec.spi.Hosts;
import org.fedjdbc.exec.spi.Remote;

/** Turns mysql_fdw's options into the settings of MariaDB's driver or of Connector/J. */
final class MySqlAddress {
    private MySqlAddress() {}

    static Remote.Address of(Server server, UserMapping mapping, Duration timeout) {
        Options options = MySqlOptionFile.over(mapping.over(server.options()));
        String url = options.text("url").map(String::strip).orElseGet(() -> url(server, options));
        boolean mariadb = Drivers.scheme(url).equals("mariadb");
        Properties properties = Remote.login(new UserMapping(mapping.login(), mapping.server(), options));
        options.text("database")
                .ifPresent(database -> properties.setProperty(mariadb ? "database" : "dbname", database));
        String limit = Long.toString(options.number("connect_timeout")
                .filter(seconds -> seconds > 0)
                .map(Duration::ofSeconds)
                .orElse(timeout)
                .toMillis());
        properties.setProperty("connectTimeout", limit);
        properties.setProperty("socketTimeout", limit);
        // A server must not be able to ask for this machine's files.
        properties.setProperty(mariadb ? "allowLocalInfile" : "allowLoadLocalInfile", "false");
        // Writes need to know how many rows each statement matched.
        properties.setProperty("useAffectedRows", "false");
        properties.setProperty(mariadb ? "useBulkStmts" : "rewriteBatchedStatements", "false");
        properties.setProperty("tinyInt1isBit", "false");
        String pinned =
                url.replaceAll("(?i)([?&](useAffectedRows|useBulkStmts|rewriteBatchedStatements)=)true", "$1false");
        new MySqlTls(options, mariadb, properties).configure(server, pinned);
        return new Remote.Address(pinned, properties);
    }

    /** The statement to run on each new connection. */
    static Optional<String> initCommand(Server server) {
        return MySqlOptionFile.over(server.options()).text("init_command");
    }

    private static String url(Server server, Options options) {
        String authority = Hosts.authority(
                options.text("host")
                        .map(String::strip)
                        .filter(host -> !host.isEmpty())
                        .orElse(Hosts.DEFAULT),
                options.number("port").orElse(3306),
                options.find("host").map(Option::location).orElse(server.location()));
        return "jdbc:%s://%s/"
                .formatted(
                        MySqlConnector.MARIADB.isPresent() || !MySqlConnector.CONNECTOR_J.isPresent()
                                ? "mariadb"
                                : "mysql",
                        authority);
    }
}
