package org.fedjdbc.connectors.oracle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.LastResource;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TwoPhase;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Oracle as a remote. One instance serves one connection at a time. */
public final class OracleRemote implements Remote {
    private static final int DEFAULT_PREFETCH = 200;
    private static final int OLDEST_RELEASE = 1202;
    private static final int COLLATE_NOT_ALLOWED = 43929;
    private static final int ALREADY_IN_TRANSACTION = 1453;
    private static final int LINK_IN_BRANCH = 24777;

    private static final String SESSION = """
            ALTER SESSION SET NLS_COMP = 'BINARY' NLS_SORT = 'BINARY' NLS_CALENDAR = 'GREGORIAN' \
            NLS_NUMERIC_CHARACTERS = '.,' NLS_NCHAR_CONV_EXCP = 'TRUE' TIME_ZONE = '+00:00' \
            NLS_DATE_FORMAT = 'YYYY-MM-DD HH24:MI:SS' NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF' \
            NLS_TIMESTAMP_TZ_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FFTZH:TZM'""";

    private final Server server;
    private final OracleTwoPhase branches = new OracleTwoPhase();
    private OracleRemoteDialect dialect = new OracleRemoteDialect(19, true, false, 0);
    private @Nullable EmptyLobs emptyLobs;
    private int isolation = Connection.TRANSACTION_READ_COMMITTED;
    private Duration lockTimeout = Duration.ZERO;

    public OracleRemote(Server server) {
        this.server = server;
    }

    @Override
    public Address address(Server server, UserMapping mapping, Duration timeout) {
        Properties properties = Remote.login(mapping);
        // An empty user asks for external authentication.
        if ("".equals(properties.getProperty("user"))) {
            properties.clear();
        }
        properties.setProperty("oracle.net.CONNECT_TIMEOUT", Long.toString(timeout.toMillis()));
        properties.setProperty("oracle.net.OUTBOUND_CONNECT_TIMEOUT", Long.toString(timeout.toMillis()));
        properties.setProperty("oracle.net.keepAlive", "true");
        properties.setProperty("oracle.jdbc.implicitStatementCacheSize", "20");
        // A streamed LONG costs a round trip for each row, and is lost when a LOB beside it is read.
        properties.setProperty("useFetchSizeWithLongColumn", "true");
        properties.setProperty("defaultRowPrefetch", Integer.toString(DEFAULT_PREFETCH));
        // The server may not know the JVM's zone by name.
        properties.setProperty("oracle.jdbc.timezoneAsRegion", "false");
        return new Address(server.options().text("url").map(String::strip).orElseGet(this::thinUrl), properties);
    }

    private String thinUrl() {
        Option dbserver = server.options().find("dbserver").orElseThrow();
        if (dbserver.value().isBlank()) {
            throw dbserver.location()
                    .error("Oracle's thin driver has no local connections. Give \"dbserver\" as //HOST:PORT/SERVICE.");
        }
        return "jdbc:oracle:thin:@" + dbserver.value().strip();
    }

    @Override
    public void initialize(Connection connection, Server server, Duration lockTimeout) throws SQLException {
        DatabaseMetaData product = connection.getMetaData();
        int version = product.getDatabaseMajorVersion();
        if (100 * version + product.getDatabaseMinorVersion() < OLDEST_RELEASE) {
            throw SqlState.UNSUPPORTED.exception("Oracle 12.2 or later is needed.");
        }
        connection.setAutoCommit(true);
        Jdbc.execute(connection, SESSION);
        emptyLobs = new EmptyLobs(connection);
        limitLockWaits(connection, lockTimeout);
        List<String> characterSet = Jdbc.query(
                connection,
                "SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'",
                row -> row.getString(1));
        dialect = new OracleRemoteDialect(
                version,
                characterSet.contains("AL32UTF8"),
                hasCollations(connection),
                lockTimeout.plusMillis(999).toSeconds());
    }

    @Override
    public void limitLockWaits(Connection connection, Duration timeout) {
        lockTimeout = timeout;
    }

    /** Only a locking read can say how long it waits. */
    @Override
    public Duration writeTimeout() {
        return lockTimeout;
    }

    private static boolean hasCollations(Connection connection) throws SQLException {
        try {
            Jdbc.execute(connection, "SELECT dummy COLLATE BINARY FROM DUAL");
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() != COLLATE_NOT_ALLOWED && !(e instanceof SQLSyntaxErrorException)) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public RemoteDialect dialect(Connection connection) {
        return dialect;
    }

    @Override
    public Dictionary dictionary(Server server, Options options) {
        return new OracleSchemas(options.find("dblink").orElse(null));
    }

    @Override
    public RemoteDialect assumedDialect() {
        return dialect;
    }

    @Override
    public Optional<RemoteTable> table(Connection connection, Table table) throws SQLException {
        return new OracleTables(connection, dialect).describe(table);
    }

    @Override
    public void bind(PreparedStatement statement, int index, Bound value) throws SQLException {
        OracleValues.bind(statement, index, value, dialect.unicode(), requireNonNull(emptyLobs));
    }

    @Override
    public ColumnReader reader(ResultSetMetaData columns, int column, SqlType wanted) throws SQLException {
        return OracleValues.reader(columns.getColumnType(column), columns.getColumnTypeName(column));
    }

    @Override
    public UnaryOperator<Object> storing(RemoteTable.RemoteColumn column) {
        return OracleValues.storing(column.type());
    }

    @Override
    public Fault classify(SQLException error) {
        return OracleErrors.classify(error);
    }

    /** The split of an index block raises it, even one that the statement itself has caused. */
    @Override
    public boolean mayBeSpurious(SQLException conflict) {
        return OracleErrors.cannotSerialize(conflict);
    }

    @Override
    public Optional<String> advice(SQLException error) {
        return error.getErrorCode() == LINK_IN_BRANCH
                ? Optional.of(
                        "Under two_phase_commit, a database link works only through a shared server. Remove that option, or connect with (SERVER=SHARED).")
                : Optional.empty();
    }

    @Override
    public int fetchSize(ForeignTable table) {
        return Math.max(1, table.options().number("prefetch").orElse(DEFAULT_PREFETCH));
    }

    @Override
    public boolean streamsOnlyInTransaction() {
        return false;
    }

    @Override
    public Guard guard() {
        return Guard.SNAPSHOT;
    }

    @Override
    public boolean isolatesEachQuery() {
        return true;
    }

    @Override
    public String defaultIsolation() {
        return "serializable";
    }

    /** Set for the session, it would hold reads outside transactions to an old snapshot. */
    @Override
    public void isolate(Connection connection, int level) {
        isolation = level;
    }

    @Override
    public void begin(Connection connection, String id, boolean readOnly) throws SQLException {
        connection.setAutoCommit(false);
        if (isBranch(id)) {
            branches.start(connection, id);
        } else if (readOnly) {
            setTransaction(connection, "READ ONLY");
        } else if (isolation > Connection.TRANSACTION_READ_COMMITTED) {
            setTransaction(connection, "ISOLATION LEVEL SERIALIZABLE");
        }
    }

    /** A query through a database link starts a transaction, which the driver leaves open even in autocommit. */
    private static void setTransaction(Connection connection, String mode) throws SQLException {
        try {
            Jdbc.execute(connection, "SET TRANSACTION " + mode);
        } catch (SQLException e) {
            if (e.getErrorCode() != ALREADY_IN_TRANSACTION) {
                throw e;
            }
            connection.rollback();
            Jdbc.execute(connection, "SET TRANSACTION " + mode);
        }
    }

    private boolean isBranch(String id) {
        return !id.isEmpty() && twoPhase().isPresent();
    }

    @Override
    public void commit(Connection connection, String id) throws SQLException {
        if (isBranch(id)) {
            branches.end(connection, id, true);
        } else {
            Remote.super.commit(connection, id);
        }
    }

    @Override
    public void rollback(Connection connection, String id) throws SQLException {
        if (isBranch(id)) {
            branches.end(connection, id, false);
        } else {
            Remote.super.rollback(connection, id);
        }
    }

    @Override
    public Optional<TwoPhase> twoPhase() {
        return server.options().flag("two_phase_commit").filter(on -> on).map(on -> branches);
    }

    @Override
    public int mostCombinedQueries() {
        return ForeignStatement.MAX_TABLES;
    }

    @Override
    public Optional<LastResource> lastResource() {
        return twoPhase().isPresent() ? Optional.empty() : Optional.of(new OracleDecisions());
    }

    @Override
    public String whyNoTwoPhase() {
        return "needs the options two_phase_commit 'true' and isolation_level 'read_committed'";
    }

    /** Unless the column is named, the driver reports the ROWID. */
    @Override
    public PreparedStatement prepareForKey(Connection connection, String insert, RemoteTable.RemoteColumn key)
            throws SQLException {
        return connection.prepareStatement(insert, new String[] {key.name()});
    }

    /** EXPLAIN PLAN takes no values. It writes the plan into a temporary table, which a read-only transaction cannot. */
    @Override
    public List<String> plan(Connection connection, Sql query) throws SQLException {
        AtomicInteger marker = new AtomicInteger();
        try {
            Jdbc.execute(connection, "EXPLAIN PLAN FOR " + query.render(slot -> ":b" + marker.incrementAndGet()));
        } catch (SQLException e) {
            if (classify(e) != Fault.READ_ONLY) {
                throw e;
            }
            return List.of("Oracle gives none in a read-only transaction");
        }
        return Jdbc.query(
                connection,
                "SELECT plan_table_output FROM TABLE(DBMS_XPLAN.DISPLAY)",
                row -> requireNonNullElse(row.getString(1), ""));
    }

    @Override
    public Diagnostics diagnose(SQLException error) {
        return OracleErrors.diagnose(error);
    }
}
