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
 * @param committed what stands for READ COMMITTED
 * @param repeatable what stands for REPEATABLE READ
 */
record SqlServerLevels(int committed, int repeatable) {
    /** The driver's number for it. */
    static final int SNAPSHOT = 4096;

    static final SqlServerLevels WITH_VERSIONS = new SqlServerLevels(TRANSACTION_READ_COMMITTED, SNAPSHOT);

    /** Memory-optimized tables and linked servers refuse the higher levels. */
    static final SqlServerLevels ONLY_COMMITTED =
            new SqlServerLevels(TRANSACTION_READ_COMMITTED, TRANSACTION_READ_COMMITTED);

    private record Settings(boolean statementSnapshots, boolean transactionSnapshots) {}

    /** Each database has its own settings, and a view or synonym may lead to any that the login can use. The first four are the system's. */
    static SqlServerLevels of(Connection connection) throws SQLException {
        List<Settings> each = Jdbc.query(connection, """
                SELECT is_read_committed_snapshot_on, snapshot_isolation_state FROM sys.databases
                WHERE name = DB_NAME() OR (database_id > 4 AND HAS_DBACCESS(name) = 1)""", row -> new Settings(row.getBoolean(1), row.getInt(2) == 1));
        return new SqlServerLevels(
                each.stream().allMatch(Settings::statementSnapshots)
                        ? TRANSACTION_READ_COMMITTED
                        : TRANSACTION_SERIALIZABLE,
                each.stream().allMatch(Settings::transactionSnapshots) ? SNAPSHOT : TRANSACTION_SERIALIZABLE);
    }

    int forTransaction(int wanted) {
        return switch (wanted) {
            case TRANSACTION_READ_COMMITTED -> committed;
            case TRANSACTION_REPEATABLE_READ -> repeatable;
            default -> TRANSACTION_SERIALIZABLE;
        };
    }

    int forLoneQuery() {
        return committed == TRANSACTION_READ_COMMITTED ? committed : repeatable;
    }
}
