package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.export.ExceptionFactory;

/** What only MariaDB's driver can do. This class is loaded only where that driver is. */
final class MariaDbStatements {
    private MariaDbStatements() {}

    /** Nothing if the server has no room for another prepared statement, or this release of the driver lacks the call. */
    static Optional<PreparedStatement> prepareOnServer(Connection connection, String sql) {
        try {
            PreparedStatement statement = ((org.mariadb.jdbc.Connection) connection)
                    .prepareInternal(
                            sql,
                            Statement.NO_GENERATED_KEYS,
                            ResultSet.TYPE_FORWARD_ONLY,
                            ResultSet.CONCUR_READ_ONLY,
                            true);
            // The driver would otherwise prepare only as it sends the first values.
            statement.getParameterMetaData();
            return Optional.of(statement);
        } catch (SQLException | LinkageError e) {
            return Optional.empty();
        }
    }

    /** The class of exception that this release of the driver throws for a server's error. */
    static Class<? extends SQLException> exceptionClass(String state, int code) {
        return new ExceptionFactory(new Configuration.Builder().build(), null)
                .create("", state, code)
                .getClass();
    }
}
