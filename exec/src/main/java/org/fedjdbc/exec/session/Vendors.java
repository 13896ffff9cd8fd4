package org.fedjdbc.exec.session;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.duckdb.DuckDbAsHome;
import org.fedjdbc.exec.files.FilesAsRemote;
import org.fedjdbc.exec.generic.GenericAsRemote;
import org.fedjdbc.exec.mysql.MySqlAsHome;
import org.fedjdbc.exec.mysql.MySqlAsRemote;
import org.fedjdbc.exec.oracle.OracleAsRemote;
import org.fedjdbc.exec.postgresql.PostgresAsHome;
import org.fedjdbc.exec.postgresql.PostgresAsRemote;
import org.fedjdbc.exec.spi.Drivers;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.trino.TrinoAsRemote;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.duckdb.DuckDbHome;
import org.fedjdbc.rewrite.mysql.MySqlCollations;
import org.fedjdbc.rewrite.mysql.MySqlHome;
import org.fedjdbc.rewrite.postgresql.PostgresHome;
import org.fedjdbc.rewrite.type.Collation;

/** Chooses the code for a database from its URL or wrapper. */
public final class Vendors {
    /** No URL has these schemes. */
    private static final String FILES = "(files)";

    private static final String TRINO = "(trino)";

    private Vendors() {}

    /** Nothing for a home that can only be passed through to. */
    static Optional<Home> home(String url, Properties properties) {
        return Optional.ofNullable(
                switch (Drivers.scheme(url)) {
                    case "postgresql" -> new PostgresAsHome(url + properties.keySet());
                    case "mysql", "mariadb" -> new MySqlAsHome(url + properties.keySet());
                    case "duckdb" -> new DuckDbAsHome();
                    default -> null;
                });
    }

    static Connection connectHome(String url, Properties given) throws SQLException {
        Properties properties = new Properties();
        if (Drivers.scheme(url).equals("duckdb") && Drivers.isPresent("duckdb")) {
            properties.putAll(DuckDbAsHome.defaults());
        }
        properties.putAll(given);
        return Drivers.connect(url, properties);
    }

    public static Remote remote(Server server) {
        String scheme = switch (server.wrapper()) {
            case MYSQL_FDW -> "mysql";
            case POSTGRES_FDW -> "postgresql";
            case ORACLE_FDW -> "oracle";
            case OSS_FDW, FILE_FDW -> FILES;
            case TRINO_FDW -> TRINO;
            case JDBC_FDW ->
                Drivers.scheme(server.options().text("url").orElseThrow().strip());
        };
        return switch (scheme) {
            case "postgresql" -> new PostgresAsRemote();
            case "mysql", "mariadb" -> new MySqlAsRemote();
            case "oracle" -> new OracleAsRemote(server);
            case FILES -> new FilesAsRemote();
            case TRINO -> new TrinoAsRemote();
            default -> new GenericAsRemote(scheme);
        };
    }

    /** A home of this kind with its usual settings, for planning without a connection. */
    public static HomeDialect assumedHome(String url) {
        Collation general = MySqlCollations.named("utf8mb4_general_ci");
        return switch (Drivers.scheme(url)) {
            case "postgresql" ->
                new PostgresHome(
                        15,
                        List.of("public"),
                        true,
                        true,
                        Set.of(),
                        Map.of(),
                        Map.of("default", Collation.CODE_POINTS, "C", Collation.CODE_POINTS),
                        Set.of());
            case "mysql", "mariadb" ->
                new MySqlHome(
                        true,
                        "",
                        Set.of(),
                        true,
                        false,
                        true,
                        general,
                        general,
                        4,
                        Map.of(
                                "utf8mb4",
                                general.name(),
                                "utf8mb3",
                                "utf8mb3_general_ci",
                                "latin1",
                                "latin1_swedish_ci"));
            default -> new DuckDbHome(List.of("main"), true);
        };
    }
}
