package org.fedjdbc.connectors.sqlserver;

import static org.fedjdbc.connectors.generic.ErrorRules.code;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.connectors.generic.ErrorRules;
import org.fedjdbc.connectors.generic.GenericRemote;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.LastResource;
import org.fedjdbc.exec.spi.RemoteStatement;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** SQL Server as a remote. One instance serves one connection at a time. */
final class SqlServerRemote extends GenericRemote {
    private static final int OLDEST_RELEASE = 11;

    private static final int FIRST_USER_ERROR = 50_000;

    /** A server's "user options" may give a session others. */
    private static final String SESSION = """
            SET ANSI_NULLS, ANSI_PADDING, ANSI_WARNINGS, ARITHABORT, CONCAT_NULL_YIELDS_NULL, QUOTED_IDENTIFIER ON; \
            SET NOCOUNT, NUMERIC_ROUNDABORT, XACT_ABORT OFF""";

    private static final ErrorRules ERRORS = ErrorRules.STANDARD.with(
            codes(Fault.DUPLICATE_KEY, 2601, 2627),
            codes(Fault.NULL_NOT_ALLOWED, 515),
            code(547, "REFERENCE", Fault.HAS_CHILDREN),
            code(547, "FOREIGN KEY", Fault.MISSING_PARENT),
            codes(Fault.CHECK_FAILED, 547),
            codes(Fault.TOO_LONG, 2628, 8152),
            codes(Fault.OUT_OF_RANGE, 220, 232, 8115),
            codes(Fault.BAD_VALUE, 241, 242, 245, 8114, 8169),
            codes(Fault.DIVISION_BY_ZERO, 8134),
            codes(Fault.MORE_THAN_ONE_ROW, 512),
            codes(Fault.CONFLICT, 1205, 3960, 3961),
            codes(Fault.LOCK_UNAVAILABLE, 1222),
            codes(Fault.NOT_PERMITTED, 229, 230, 262, 916),
            codes(Fault.READ_ONLY, 3906),
            codes(Fault.RAISED, 3609),
            new ErrorRules.Sign(error -> error.getErrorCode() >= FIRST_USER_ERROR, Fault.RAISED));

    private RemoteDialect dialect = new SqlServerRemoteDialect(true);
    /** Until they are known, nobody may count on a read to lock. */
    private SqlServerLevels levels = SqlServerLevels.WITH_VERSIONS;

    private int levelOfTransactions = Connection.TRANSACTION_SERIALIZABLE;
    private int level = Connection.TRANSACTION_NONE;

    SqlServerRemote() {
        super(new SqlServerRemoteDialect(true), ERRORS);
    }

    private static ErrorRules.Sign codes(Fault fault, Integer... codes) {
        return new ErrorRules.Sign(error -> List.of(codes).contains(error.getErrorCode()), fault);
    }

    @Override
    public Address address(Server server, UserMapping mapping, Duration timeout) {
        return SqlServerAddress.of(server, mapping, timeout);
    }

    @Override
    public void initialize(Connection connection, Server server, Duration lockTimeout) throws SQLException {
        if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_RELEASE) {
            throw SqlState.UNSUPPORTED.exception("SQL Server 2012 or later is needed.");
        }
        connection.setAutoCommit(true);
        Jdbc.execute(
                connection,
                SESSION
                        + server.options()
                                .text("language")
                                .map(name -> "; SET LANGUAGE N'" + name.replace("'", "''") + "'")
                                .orElse(""));
        limitLockWaits(connection, lockTimeout);
        // Azure's version numbers do not tell what it has.
        dialect = new SqlServerRemoteDialect(Jdbc.query(
                        connection,
                        "SELECT CAST(COLLATIONPROPERTY(?, 'CodePage') AS int)",
                        row -> row.getInt(1) != 0,
                        SqlServerText.UTF8_ORDER)
                .get(0));
        levels = server.options().choice("isolation_level").equals(Optional.of("read_committed"))
                ? SqlServerLevels.ONLY_COMMITTED
                : SqlServerLevels.of(connection);
    }

    @Override
    public void limitLockWaits(Connection connection, Duration timeout) throws SQLException {
        Jdbc.execute(
                connection,
                "SET LOCK_TIMEOUT " + (timeout.isZero() ? -1 : Math.min(Integer.MAX_VALUE, timeout.toMillis())));
    }

    @Override
    public RemoteDialect assumedDialect() {
        return dialect;
    }

    @Override
    public Optional<RemoteTable> table(Connection connection, Table table) throws SQLException {
        return new SqlServerTables(connection).describe(table);
    }

    /** A table may be a query, which needs an alias. */
    @Override
    public List<String> definition(Connection connection, String quotedName) throws SQLException {
        return super.definition(connection, quotedName + " t");
    }

    @Override
    public void bind(PreparedStatement statement, int index, Bound bound) throws SQLException {
        SqlServerValues.bind(statement, index, bound);
    }

    @Override
    public ColumnReader reader(ResultSetMetaData columns, int column, SqlType wanted) throws SQLException {
        return SqlServerValues.withinMicroseconds(super.reader(columns, column, wanted), columns.getColumnType(column));
    }

    @Override
    public UnaryOperator<Object> storing(RemoteTable.RemoteColumn column) {
        UnaryOperator<Object> converting = super.storing(column);
        Consumer<Object> check = SqlServerValues.check(column.type());
        return value -> {
            Object stored = converting.apply(value);
            check.accept(stored);
            return stored;
        };
    }

    @Override
    public boolean holdsNaN(Kind kind) {
        return false;
    }

    @Override
    public boolean drainsOnClose() {
        return true;
    }

    @Override
    public Guard guard() {
        return Guard.SNAPSHOT;
    }

    @Override
    public boolean locksEveryRead(int wanted) {
        return levels.forTransaction(wanted) == Connection.TRANSACTION_SERIALIZABLE;
    }

    /** A query outside a transaction runs at the session's level too, so that is set only when it is known which comes next. */
    @Override
    public void isolate(Connection connection, int wanted) {
        levelOfTransactions = levels.forTransaction(wanted);
    }

    private void setLevel(Connection connection, int wanted) throws SQLException {
        if (wanted != level) {
            connection.setTransactionIsolation(wanted);
            level = wanted;
        }
    }

    @Override
    public RemoteStatement prepare(Connection connection, Sql query, BooleanSupplier stopped) throws SQLException {
        if (connection.getAutoCommit()) {
            setLevel(connection, levels.forLoneQuery());
        }
        return super.prepare(connection, query, stopped);
    }

    @Override
    public int mostCombinedQueries() {
        return ForeignStatement.MAX_TABLES;
    }

    @Override
    public Optional<LastResource> lastResource() {
        return Optional.of(new SqlServerDecisions());
    }

    @Override
    public boolean takeSnapshot(Connection connection, String quotedTable) throws SQLException {
        if (level == SqlServerLevels.SNAPSHOT) {
            Jdbc.execute(connection, "SELECT TOP (1) 1 FROM " + quotedTable + " t");
        }
        return level == SqlServerLevels.SNAPSHOT;
    }

    /** The savepoint starts the transaction at once, so that {@link #keepsTransaction} can tell when it is gone. */
    @Override
    public void begin(Connection connection, String id, boolean readOnly) throws SQLException {
        setLevel(connection, levelOfTransactions);
        connection.setAutoCommit(false);
        connection.setSavepoint("fed_start");
    }

    /** An error in a trigger or a conversion rolls everything back, or dooms it. */
    @Override
    public boolean keepsTransaction(Connection connection) throws SQLException {
        return Jdbc.query(
                        connection, "SELECT @@TRANCOUNT, XACT_STATE()", row -> row.getInt(1) > 0 && row.getInt(2) == 1)
                .get(0);
    }

    /** The manual does not promise that a savepoint outlasts a rollback to it, and an older one may have its name. */
    @Override
    public Savepoint rollBackTo(Connection connection, Savepoint savepoint) throws SQLException {
        connection.rollback(savepoint);
        return connection.setSavepoint(savepoint.getSavepointName());
    }
}
