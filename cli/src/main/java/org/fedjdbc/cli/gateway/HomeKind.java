package org.fedjdbc.cli.gateway;

import java.sql.Connection;
import java.sql.SQLException;
import org.fedjdbc.exec.spi.Drivers;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.SqlState;

/** The homes that the gateway can keep a client's SQL inside. */
enum HomeKind {
    POSTGRESQL,
    MARIADB,
    CONNECTOR_J,
    /** In memory, and a new one for each connection. SQL could overwrite the file of any other. */
    DUCKDB;

    static HomeKind of(String url) throws SQLException {
        return switch (Drivers.scheme(url)) {
            case "postgresql" -> POSTGRESQL;
            case "mariadb" -> MARIADB;
            case "mysql" -> CONNECTOR_J;
            default -> {
                if (!url.matches("jdbc:duckdb:(:?memory:)?(;.*)?")) {
                    throw SqlState.BAD_CONFIGURATION.exception(
                            "The gateway's home must be PostgreSQL, MySQL or MariaDB, or left out. Through any other, clients might reach this machine's files. Declare it as a server in the catalog instead.");
                }
                yield DUCKDB;
            }
        };
    }

    boolean isMySql() {
        return this == MARIADB || this == CONNECTOR_J;
    }

    /** The size at which the driver streams a result, and holds only one row of it, however wide. */
    int fetchSize() {
        return this == CONNECTOR_J ? Integer.MIN_VALUE : 1;
    }

    /** Whether the login may read or write files on the database's machine, or give itself the right to. */
    boolean reachesFiles(Connection connection) throws SQLException {
        return switch (this) {
            case POSTGRESQL ->
                !Jdbc.query(connection, """
                    SELECT rolname FROM pg_roles
                    WHERE pg_has_role(session_user, oid, 'MEMBER')
                      AND (rolsuper OR (rolcreaterole AND current_setting('server_version_num')::int < 160000)
                        OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'))
                    """, row -> row.getString(1)).isEmpty();
            case MARIADB, CONNECTOR_J ->
                Jdbc.query(connection, "SHOW GRANTS", row -> row.getString(1)).stream()
                        .anyMatch(grant ->
                                grant.matches("(?s)GRANT (.*, )?(ALL PRIVILEGES|FILE)(, .*)? ON \\*\\.\\* .*"));
            case DUCKDB -> false;
        };
    }
}
