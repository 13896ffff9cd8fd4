package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteStatement;

/** Connector/J limits rows through the session's sql_select_limit, and then leaves that at the server's default. */
final class ConnectorJStatement implements RemoteStatement {
    private final RemoteStatement statement;
    private final Connection connection;
    private boolean limited;

    ConnectorJStatement(RemoteStatement statement, Connection connection) {
        this.statement = statement;
        this.connection = connection;
    }

    @Override
    public ResultSet execute(int maxRows, int fetchSize) throws SQLException {
        limited = maxRows > 0;
        return statement.execute(maxRows, fetchSize);
    }

    @Override
    public void cancel() throws SQLException {
        statement.cancel();
    }

    @Override
    public void close() throws SQLException {
        try {
            statement.close();
        } finally {
            if (limited && !connection.isClosed()) {
                liftLimit();
            }
        }
    }

    private void liftLimit() throws SQLException {
        try {
            Jdbc.execute(connection, "SET SESSION sql_select_limit = " + MySqlRemoteDialect.ALL_ROWS);
        } catch (SQLException e) {
            // Its later results could be cut short.
            connection.close();
            throw e;
        }
    }
}
