package org.fedjdbc.connectors.postgresql;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.RemoteStatement;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/** A query on a PostgreSQL remote, each of whose fetches has a bounded size in bytes. */
final class PostgresStream implements RemoteStatement {
    /** The first rows should not wait for many more. */
    private static final int FIRST_FETCH = 1000;

    private final Remote remote;
    private final PaddedQuery padding;
    private final Sql sql;
    private final PreparedStatement statement;
    private @Nullable ResultSet result;

    PostgresStream(Remote remote, Connection connection, Sql query, List<Fragment.Output> columns, long maxRows)
            throws SQLException {
        this.remote = remote;
        this.padding = new PaddedQuery(columns);
        this.sql = padding.around(query, maxRows);
        this.statement = connection.prepareStatement(sql.toString());
    }

    @Override
    public ResultSet execute(int maxRows, int fetchSize) throws SQLException {
        int size = padding.rowsPerFetch(fetchSize);
        result = new Prepared(remote, statement, sql)
                .execute(padding.isPadded() ? 0 : maxRows, Math.min(size, FIRST_FETCH));
        result.setFetchSize(size);
        return result;
    }

    @Override
    public boolean boundsFetches() {
        return true;
    }

    @Override
    public RowSource checked(RowSource rows) {
        ResultSet open = requireNonNull(result);
        return () -> {
            Object[] row = rows.next();
            while (row != null && padding.isPadding(open)) {
                row = rows.next();
            }
            return row;
        };
    }

    @Override
    public void cancel() throws SQLException {
        statement.cancel();
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}
