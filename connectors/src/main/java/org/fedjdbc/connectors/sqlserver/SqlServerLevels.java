package org.fedjdbc.connectors.sqlserver;

import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static java.sql.Connection.TRANSACTION_SERIALIZABLE;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.exec.spi.Jdbc;

/**
 * The levels at which a server gives what the home's do. Unless it keeps versions of rows, its READ COMMITTED lets a query see part of
 * a commit, or a row twice. Its REPEATABLE READ always lets new rows appear. SERIALIZABLE does neither, by locking what it reads.
 *
 * @param statementSnapshots READ_COMMITTED_SNAPSHOT
 * @param transactionSnapshots ALLOW_SNAPSHOT_ISOLATION
 */
record SqlServerLevels(boolean statementSnapshots, boolean transactionSnapshots) {
    /** The driver's number for it. */
    static final int SNAPSHOT = 4096;

    /** Each database has its own settings, and a view or synonym may lead to any that the login can use. The first four are the system's. */
    static SqlServerLevels of(Connection connection) throws SQLException {
        List<SqlServerLevels> each =
                Jdbc.query(connection, """
                SELECT is_read_committed_snapshot_on, snapshot_isolation_state FROM sys.databases
                WHERE name = DB_NAME() OR (database_id > 4 AND HAS_DBACCESS(name) = 1)""", row -> new SqlServerLevels(row.getBoolean(1), row.getInt(2) == 1));
        return new SqlServerLevels(
                each.stream().allMatch(SqlServerLevels::statementSnapshots),
                each.stream().allMatch(SqlServerLevels::transactionSnapshots));
    }

    int forTransaction(int wanted) {
        return switch (wanted) {
            case TRANSACTION_READ_COMMITTED -> statementSnapshots ? wanted : TRANSACTION_SERIALIZABLE;
            case TRANSACTION_REPEATABLE_READ -> transactionSnapshots ? SNAPSHOT : TRANSACTION_SERIALIZABLE;
            default -> TRANSACTION_SERIALIZABLE;
        };
    }

    int forLoneQuery() {
        return forTransaction(statementSnapshots ? TRANSACTION_READ_COMMITTED : TRANSACTION_REPEATABLE_READ);
    }
}
