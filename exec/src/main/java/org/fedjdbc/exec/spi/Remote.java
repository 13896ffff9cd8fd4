package org.fedjdbc.exec.spi;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.exec.value.Coercion;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.FileScan;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.Values;

/** All that is particular to one product as a remote server. */
public interface Remote extends Database {
    /** Where and as whom to connect. It holds secrets, and so never prints itself. */
    record Address(String url, Properties properties) {
        /** Of a server that no JDBC driver reaches, and whose connections this process makes by itself. */
        public static Address of(String scheme, Drivers.Opener opener) {
            Properties properties = new Properties();
            properties.put(Drivers.Opener.class, opener);
            return new Address("jdbc:" + scheme + ":", properties);
        }

        @Override
        public String toString() {
            return "jdbc:" + Drivers.scheme(url);
        }
    }

    /** @param timeout for reaching the server and logging in */
    Address address(Server server, UserMapping mapping, Duration timeout);

    /** Pins the session's settings that answers depend on. */
    void initialize(Connection connection, Server server, Duration lockTimeout) throws SQLException;

    /** Throws if the login is refused, for a driver that opens a connection without asking. */
    default void logIn(Connection connection) throws SQLException {}

    /** Changes what {@link #initialize} was given, if the server has such a limit. */
    default void limitLockWaits(Connection connection, Duration timeout) throws SQLException {}

    /** For a server that cannot limit a write's wait for a lock: the query timeout to use instead. Zero for none. */
    default Duration writeTimeout() {
        return Duration.ZERO;
    }

    /** The way out of an error, where the server's own message shows none. */
    default Optional<String> advice(SQLException error) {
        return Optional.empty();
    }

    /** Whether each connection is a session on a server, which takes a slot there and can be cut. */
    default boolean hasSessions() {
        return true;
    }

    /** Whether the connection's settings last only for a transaction, so that every step needs one. */
    default boolean isBehindPooler() {
        return false;
    }

    /** Whether a login was refused for want of a free slot. */
    default boolean isFull(SQLException error) {
        return false;
    }

    /** Whether the connection, and any transaction on it, still stands. */
    default boolean isAlive(Connection connection, Duration patience) throws SQLException {
        return !hasSessions()
                || connection.isValid((int) patience.plusMillis(999).toSeconds());
    }

    /** What keeps the rows that a write has read from changing under it, above READ COMMITTED. */
    enum Guard {
        NONE,
        /** Later writes see the same rows, or report a conflict. */
        SNAPSHOT,
        /** Rows and gaps are locked, by {@link RemoteDialect#lockingSources}. */
        LOCKS
    }

    default Guard guard() {
        return Guard.NONE;
    }

    /** Whether a transaction at this level has no snapshot, but sees the newest rows and locks them. */
    default boolean locksEveryRead(int level) {
        return false;
    }

    RemoteDialect dialect(Connection connection) throws SQLException;

    /** Nothing if the server has no such table. */
    Optional<RemoteTable> table(Connection connection, Table table) throws SQLException;

    /** @param options those of an import or a table */
    Dictionary dictionary(Server server, Options options);

    /** Nothing if the server cannot read other servers' tables. */
    default Optional<Cluster> cluster() {
        return Optional.empty();
    }

    /** @param direct what {@link #table} says of it */
    default Cluster.Source asClusterSource(Connection connection, Table table, RemoteTable direct) throws SQLException {
        return Cluster.Source.inDatabase(
                dictionary(table.server(), table.declaration().options()), connection, direct);
    }

    /** Whether all its dates and times are in a range that a cluster reads unchanged. */
    default boolean hasNarrowCalendar() {
        return false;
    }

    /** What to plan with when no connection is to be made. */
    RemoteDialect assumedDialect();

    default String quote(String name) {
        return Name.quote(name);
    }

    /**
     * @param query with only {@link Bound} slots, and {@link FileScan}s if the dialect writes them
     * @param stopped whether the statement has been cancelled
     */
    default RemoteStatement prepare(Connection connection, Sql query, BooleanSupplier stopped) throws SQLException {
        return new RemoteStatement.Prepared(this, connection.prepareStatement(query.toString()), query);
    }

    /** Like {@link #prepare}, for a read whose rows are to come a few at a time. */
    default RemoteStatement prepareStream(
            Connection connection, Sql query, List<Fragment.Output> columns, long maxRows, BooleanSupplier stopped)
            throws SQLException {
        return prepare(connection, query, stopped);
    }

    /** Makes the statement deliver its rows a few at a time. */
    default void stream(PreparedStatement statement, int fetchSize) throws SQLException {
        statement.setFetchSize(fetchSize);
    }

    default boolean streamsOnlyInTransaction() {
        return true;
    }

    /** How long the server may leave a request unanswered, however long the statement may take; zero for ever. */
    default Duration longestSilence() {
        return Duration.ZERO;
    }

    /** Whether closing a result early reads all the rest of it. */
    default boolean drainsOnClose() {
        return false;
    }

    /** Whether EXPLAIN always shows what {@link FileServer#describe} says, in place of the server's own plan. */
    default boolean describesScans() {
        return false;
    }

    /** Whether, in place of a table lock, the server remembers what a transaction has read of the table. */
    default boolean remembersReadsOf(ForeignTable table) {
        return false;
    }

    /** The server's own plan for a query, as the prefix that asks for it. */
    default Optional<String> explain() {
        return Optional.empty();
    }

    /** The lines of the server's own plan for a query with only {@link Bound} slots. */
    default List<String> plan(Connection connection, Sql query) throws SQLException {
        if (explain().isEmpty()) {
            return List.of("this server has no standard way to give it");
        }
        try (PreparedStatement statement = connection.prepareStatement(explain().orElseThrow() + query)) {
            bind(statement, query);
            return Jdbc.rows(statement.executeQuery(), Remote::planLine);
        }
    }

    private static String planLine(ResultSet row) throws SQLException {
        ResultSetMetaData columns = row.getMetaData();
        StringJoiner line = new StringJoiner(" ");
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            if (row.getString(i) != null && !row.getString(i).isEmpty()) {
                line.add((columns.getColumnCount() == 1 ? "" : columns.getColumnLabel(i) + "=") + row.getString(i));
            }
        }
        return line.toString();
    }

    /** The most rows of a table to fetch at once, unless it has a {@code fetch_size}. */
    default int fetchSize(ForeignTable table) {
        return 10_000;
    }

    /** The {@code isolation_level} of a server that states none. */
    default String defaultIsolation() {
        return "home";
    }

    /** Whether a lone query is as good as serializable without a transaction. */
    default boolean isolatesEachQuery() {
        return false;
    }

    /** Whether a conflict may have no other writer behind it, and would not arise under READ COMMITTED. */
    default boolean mayBeSpurious(SQLException conflict) {
        return false;
    }

    /** Sets the level of the transactions to come, or the strictest if the server lacks it. */
    default void isolate(Connection connection, int level) throws SQLException {
        connection.setTransactionIsolation(
                connection.getMetaData().supportsTransactionIsolationLevel(level)
                        ? level
                        : Connection.TRANSACTION_SERIALIZABLE);
    }

    /**
     * Has a transaction above READ COMMITTED take its snapshot now, and returns whether it has.
     *
     * @param quotedTable one of those that it is about to read
     */
    default boolean takeSnapshot(Connection connection, String quotedTable) throws SQLException {
        return false;
    }

    /** Whether, under REPEATABLE READ, a lock or write takes a row that has changed since the snapshot. */
    default boolean writesPastSnapshot() {
        return false;
    }

    /** Has the transactions to come fail at such a row, or not, if the server can be told so. */
    default void refuseChangedRows(Connection connection, boolean refuse) throws SQLException {}

    /** How many queries one may have as derived tables, all of which it then reads at one snapshot. */
    default int mostCombinedQueries() {
        return 1;
    }

    /** The statement that calls a routine, given as its name and arguments, for all but a function's value. */
    default String call(Connection connection, List<Name> name, String routine) throws SQLException {
        return "{call " + routine + "}";
    }

    /** Nothing if the product cannot prepare transactions. */
    default Optional<TwoPhase> twoPhase() {
        return Optional.empty();
    }

    /** For a server without {@link #twoPhase}. Nothing if it cannot commit with other databases at all. */
    default Optional<LastResource> lastResource() {
        return Optional.empty();
    }

    /** Nothing if the driver sends this product no DDL. */
    default Optional<DdlDialect> ddl() {
        return Optional.empty();
    }

    /** Why {@link #twoPhase} is empty, after the server's name. */
    default String whyNoTwoPhase() {
        return "is of a kind that cannot prepare transactions";
    }

    /** Prepares an INSERT of nothing but bound values, which is about to run many times. */
    default PreparedStatement prepareForBulk(Connection connection, String insert) throws SQLException {
        return connection.prepareStatement(insert);
    }

    /** A quick look at a table, which differs from the last if a column's meaning may have changed. */
    default List<String> definition(Connection connection, String quotedName) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSetMetaData columns = statement
                    .executeQuery("SELECT * FROM " + quotedName + " WHERE 1 = 0")
                    .getMetaData();
            List<String> definition = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                definition.add("%s %s %d %d %d"
                        .formatted(
                                columns.getColumnName(i),
                                columns.getColumnTypeName(i),
                                columns.getPrecision(i),
                                columns.getScale(i),
                                columns.isNullable(i)));
            }
            return definition;
        } catch (SQLException e) {
            if (classify(e) != Fault.OTHER && classify(e) != Fault.NOT_PERMITTED) {
                throw e;
            }
            // It is gone, or the login may not read all of it.
            return List.of();
        }
    }

    /** What follows an INSERT for its generated keys to be those of this column. Nothing if asking could make it fail. */
    default Optional<String> keysClause(Connection connection, String quotedTable, RemoteTable.RemoteColumn key)
            throws SQLException {
        return Optional.empty();
    }

    /** Gives the session these styles, or UTC if it has no such zone. Values travel unchanged under any of them. */
    default void setStyles(Connection connection, Styles styles) throws SQLException {}

    default ZoneUse zoneSupport(Styles styles) {
        return ZoneUse.EVERY_OFFSET;
    }

    /** Asked only of a server that lacks some of the home's zone. */
    default ZoneUse zoneUse(Connection connection, StoredCode code) throws SQLException {
        return ZoneUse.EVERY_OFFSET;
    }

    /** Whether a look at a table's first rows is quick. */
    default boolean samplesRows() {
        return false;
    }

    /** Whether a trigger of the table may draw from a sequence, which the session's last drawn number would then show. */
    default boolean triggersDraw(Connection connection, String quotedName) throws SQLException {
        return false;
    }

    /** Prepares an INSERT that reports the value generated for {@code key}. */
    default PreparedStatement prepareForKey(Connection connection, String insert, RemoteTable.RemoteColumn key)
            throws SQLException {
        return connection.prepareStatement(insert, Statement.RETURN_GENERATED_KEYS);
    }

    /** @param id names the transaction, in case it comes to be prepared */
    default void begin(Connection connection, String id, boolean readOnly) throws SQLException {
        connection.setAutoCommit(false);
    }

    default void commit(Connection connection, String id) throws SQLException {
        connection.commit();
        connection.setAutoCommit(true);
    }

    default void rollback(Connection connection, String id) throws SQLException {
        connection.rollback();
        connection.setAutoCommit(true);
    }

    /** Whether the open transaction can go on after an error. On most servers only a conflict ends it. */
    default boolean keepsTransaction(Connection connection) throws SQLException {
        return true;
    }

    /** Returns the savepoint to use from then on. */
    default Savepoint rollBackTo(Connection connection, Savepoint savepoint) throws SQLException {
        connection.rollback(savepoint);
        return savepoint;
    }

    /** Whether a batch reports how many rows each of its statements matched. */
    default boolean countsBatches() {
        return true;
    }

    /** Turns a value into what the column takes, or throws {@link Unfit}. */
    default UnaryOperator<Object> storing(RemoteTable.RemoteColumn column) {
        Coercion coercion = new Coercion(column.type(), null, holdsZeroDates());
        boolean finiteOnly = !holdsNaN(column.type().kind());
        return column.type().is(Kind.OTHER)
                ? value -> value
                : value -> {
                    Object stored = requireNonNull(coercion.apply(value));
                    Unfit.unless(
                            !finiteOnly
                                    || !(stored instanceof Double || stored instanceof Float)
                                    || Values.isPortable(stored),
                            "it is not finite");
                    return stored;
                };
    }

    /** Whether numbers of this kind can be NaN or infinite. */
    default boolean holdsNaN(Kind kind) {
        return kind.isFloat();
    }

    /** The rows of one INSERT, if there are more to write. A constraint between rows may be checked after each such statement. */
    default int rowsPerInsert() {
        return 1000;
    }

    static Properties login(UserMapping mapping) {
        Properties properties = new Properties();
        mapping.user().ifPresent(user -> properties.setProperty("user", user));
        mapping.options().text("password").ifPresent(password -> properties.setProperty("password", password));
        return properties;
    }

    /** A setting in the URL would silently beat a TLS option. */
    static void refuseTwoTlsSources(Server server, Option tls) {
        if (server.options()
                .text("url")
                .filter(url -> url.matches("(?is).*[?&][^=&]*(ssl|tls|channelBinding|gssEncMode)[^=&]*(=.*|&.*)?"))
                .isPresent()) {
            throw tls.location()
                    .error("TLS is set both by option \"%s\" and in the server's \"url\". Keep one of them."
                            .formatted(tls.name()));
        }
    }

    /** Whether the reply to an INSERT has the generated key, even for a login that may not read the table. */
    default boolean reportsKeys() {
        return false;
    }

    /** The columns with which an index of the table starts, by their names on the server. */
    default List<String> indexedColumns(Connection connection, String quotedName) throws SQLException {
        List<String> name = TableFacts.unquoted(quotedName);
        if (name.isEmpty()) {
            return List.of();
        }
        DatabaseMetaData server = connection.getMetaData();
        String place = name.size() > 1 ? name.get(name.size() - 2) : null;
        boolean schemas = server.supportsSchemasInDataManipulation();
        return Jdbc.rows(
                server.getIndexInfo(
                        schemas ? null : place, schemas ? place : null, name.get(name.size() - 1), false, true),
                row -> row.getInt("ORDINAL_POSITION") == 1 ? String.valueOf(row.getString("COLUMN_NAME")) : "");
    }
}
