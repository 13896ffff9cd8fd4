package org.fedjdbc.connectors.postgresql;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.DeclaredType;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.CopyInterceptor;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Forwarding;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.PagedCursor;
import org.fedjdbc.exec.spi.ResultTables;
import org.fedjdbc.exec.spi.Sequences;
import org.fedjdbc.exec.spi.Shipment;
import org.fedjdbc.exec.spi.StagingArea;
import org.fedjdbc.exec.spi.Styles;
import org.fedjdbc.exec.spi.TableShape;
import org.fedjdbc.exec.spi.Written;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.exec.value.Parameter;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Reference;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.StandardTypes;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.util.PSQLException;

/** PostgreSQL as the home. */
public final class PostgresHome extends PostgresValues implements Home {

    private static final String WRITTEN = """
            SELECT CASE WHEN txid_current_if_assigned() IS NULL THEN 'NO' ELSE (
              SELECT CASE WHEN bool_or(mode <> 'RowShareLock' AND relpersistence <> 't' AND relkind <> 'S') THEN 'YES'
                WHEN pg_stat_get_xact_tuples_inserted(%1$s) + pg_stat_get_xact_tuples_deleted(%1$s) > 0 THEN 'PERHAPS' ELSE 'NO' END
              FROM pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
              WHERE pid = pg_backend_pid() AND locktype = 'relation' AND mode NOT IN ('AccessShareLock', 'SIReadLock')) END""".formatted("'pg_catalog.pg_largeobject_metadata'::regclass");

    private static final Optional<Forwarding> FORWARDING = Optional.of(new PostgresForwarding());

    private final boolean choosesPreparing;
    private PostgresErrors errors = new PostgresErrors(0, false);
    private boolean arrayNulls = true;
    private Duration timeout = Duration.ZERO;
    private Duration lockTimeout = Duration.ZERO;

    /** @param configuration the home's URL and the names of its properties */
    public PostgresHome(String configuration) {
        this.choosesPreparing = configuration.contains("prepareThreshold");
    }

    @Override
    public boolean adaptToPooler(Connection connection) throws SQLException {
        PGConnection driver = connection.unwrap(PGConnection.class);
        int threshold = driver.getPrepareThreshold();
        boolean pooled = detectPooler(connection);
        if (choosesPreparing) {
            // Newer poolers can be set up to follow prepared statements.
            driver.setPrepareThreshold(threshold);
        }
        return pooled;
    }

    @Override
    public HomeDialect dialect(Connection connection, Catalog catalog) throws SQLException {
        errors = new PostgresErrors(
                connection.getMetaData().getDatabaseMajorVersion(),
                connection.unwrap(BaseConnection.class).getLogServerErrorDetail());
        List<String> wanted = new ArrayList<>(List.of("default"));
        catalog.tables().stream()
                .flatMap(table -> table.columns().stream())
                .flatMap(column -> Stream.ofNullable(column.type().collation()))
                .map(Name::folded)
                .distinct()
                .forEach(wanted::add);
        List<String> inSchemas = catalog.tables().stream()
                .filter(table -> table.schema() != null)
                .map(table -> table.name().folded())
                .toList();
        Map<String, Collation> collations = new HashMap<>();
        Jdbc.query(connection, """
                SELECT %s FROM pg_catalog.pg_collation co, pg_catalog.pg_database d
                WHERE d.datname = current_database() AND co.collname = ANY(?::text[]::name[]) AND co.collencoding IN (-1, d.encoding)""".formatted(COLLATION), row -> collation(row, 1), text(wanted))
                .forEach(collation -> collations.put(collation.name(), collation));
        // Objects from number 16384 on are the user's.
        return Jdbc.query(
                        connection,
                        """
                SELECT current_schemas(false)::text[], current_setting('standard_conforming_strings')::boolean,
                  NOT current_setting('transform_null_equals')::boolean,
                  ARRAY(SELECT DISTINCT proname::text FROM pg_catalog.pg_proc p WHERE p.oid >= 16384 AND 16384 > ALL(proargtypes::oid[])
                    AND pg_function_is_visible(p.oid) AND proname IN (SELECT proname FROM pg_catalog.pg_proc WHERE oid < 16384)),
                  coalesce(array_agg(relname::text), '{}'), coalesce(array_agg(nspname::text), '{}'),
                  (extract(epoch FROM current_setting('statement_timeout')::interval) * 1000)::bigint,
                          (extract(epoch FROM current_setting('lock_timeout')::interval) * 1000)::bigint,
                          ARRAY(SELECT unnest(ARRAY[s.nspname || '.' || typname, CASE WHEN pg_type_is_visible(t.oid) THEN typname::text ELSE '' END])
                            FROM pg_catalog.pg_type t JOIN pg_catalog.pg_namespace s ON s.oid = typnamespace
                            WHERE t.oid IN (SELECT enumtypid FROM pg_catalog.pg_enum)),
                          current_setting('array_nulls')::boolean, current_setting('search_path'), current_user
                FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE relname = ANY(?::text[]::name[]) AND pg_table_is_visible(c.oid)""",
                        row -> {
                            List<String> tables = strings(row, 5);
                            List<String> schemas = strings(row, 6);
                            timeout = Duration.ofMillis(row.getLong(7));
                            lockTimeout = Duration.ofMillis(row.getLong(8));
                            arrayNulls = row.getBoolean(10);
                            return new PostgresHomeDialect(
                                    connection.getMetaData().getDatabaseMajorVersion(),
                                    PostgresSearchPath.of(
                                            row.getString(11), row.getString(12), strings(row, 1), catalog),
                                    row.getBoolean(2),
                                    row.getBoolean(3),
                                    Set.copyOf(strings(row, 4)),
                                    IntStream.range(0, tables.size())
                                            .boxed()
                                            .collect(Collectors.toUnmodifiableMap(tables::get, schemas::get)),
                                    Map.copyOf(collations),
                                    Set.copyOf(strings(row, 9)));
                        },
                        text(inSchemas))
                .get(0);
    }

    private static List<String> strings(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    @Override
    public Duration statementTimeout() {
        return timeout;
    }

    @Override
    public Duration lockTimeout() {
        return lockTimeout;
    }

    /**
     * A transaction id alone proves nothing: row locks, sequences and the driver's temporary tables take one too. Large
     * objects come and go without a lasting lock, and their counters may include an earlier transaction's.
     */
    @Override
    public Written hasWritten(Connection connection) throws SQLException {
        return connection.unwrap(BaseConnection.class).getTransactionState() == TransactionState.IDLE
                ? Written.NO
                : Jdbc.query(connection, WRITTEN, row -> Written.valueOf(row.getString(1)))
                        .get(0);
    }

    @Override
    public Written writesThrough(Connection connection, HomeDialect dialect, Reference reference) throws SQLException {
        return PostgresStoredCode.writesThrough(connection, reference);
    }

    @Override
    public boolean takesSnapshot(Command command, String sql) {
        return !command.modes().matches("(set|reset|show|lock) .*")
                || command.modes().startsWith("set transaction snapshot");
    }

    @Override
    public boolean outlastsRollback(String function) {
        return function.matches("pg_(try_)?advisory_(un)?lock\\w*");
    }

    /** Even a look at the catalog takes one. */
    @Override
    public boolean mayHaveSnapshot(Connection connection) throws SQLException {
        return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
    }

    @Override
    public boolean isDriversOwn(SQLException error) {
        return error instanceof PSQLException own && own.getServerErrorMessage() == null;
    }

    @Override
    public boolean mayRefuseReadersCommit(int isolation) {
        return isolation == Connection.TRANSACTION_SERIALIZABLE;
    }

    @Override
    public String login(Connection connection) throws SQLException {
        return connection.getMetaData().getUserName();
    }

    @Override
    public boolean hasOwnRights(Connection connection) throws SQLException {
        return Jdbc.query(connection, "SELECT pg_has_role(session_user, 'USAGE')", row -> row.getBoolean(1))
                .get(0);
    }

    /** A type of the user's own may be created after the connection is, so only a near miss counts as a mistake. */
    @Override
    public void checkTypes(Connection connection, Collection<Table> tables) throws SQLException {
        Set<String> checked = new HashSet<>();
        for (Table.Field field :
                tables.stream().flatMap(table -> table.fields().stream()).toList()) {
            DeclaredType type = field.declaration().type();
            if (field.type().is(Kind.OTHER)
                    && !type.array()
                    && checked.add(type.name())
                    && StandardTypes.resembles(type.name())
                    && Jdbc.query(
                                    connection,
                                    "SELECT 1 FROM pg_catalog.pg_type WHERE ? IN (typname::text, format_type(oid, NULL))",
                                    row -> 1,
                                    type.name())
                            .isEmpty()) {
                throw StandardTypes.unknown(type, List.of());
            }
        }
    }

    @Override
    public Optional<Facts.HomeTable> table(Connection connection, HomeDialect dialect, List<Name> name)
            throws SQLException {
        // Even to look into a schema without the right would be an error.
        if (name.size() > 1
                && Jdbc.query(
                                connection,
                                "SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = ?::name AND has_schema_privilege(oid, 'USAGE')",
                                row -> 1,
                                name.get(name.size() - 2).folded())
                        .isEmpty()) {
            return Optional.empty();
        }
        // A temporary table is this session's alone, while plans are shared.
        return Home.table(Jdbc.query(
                connection,
                COLUMNS + " AND c.relpersistence <> 't' AND c.relkind NOT IN ('i', 'I', 'c') ORDER BY a.attnum",
                row -> Map.entry(
                        new Relation.Attribute(row.getString(1), columnType(row)),
                        switch (row.getString("relkind")) {
                            case "r", "p", "m" -> Facts.HomeTable.Form.TABLE;
                            case "f" -> Facts.HomeTable.Form.FOREIGN;
                            default -> Facts.HomeTable.Form.VIEW;
                        }),
                regclass(name)));
    }

    @Override
    public Facts.HomeKeys keys(Connection connection, HomeDialect dialect, List<Name> table) throws SQLException {
        return PostgresStatistics.keys(connection, regclass(table));
    }

    @Override
    public Optional<Sequences> sequences() {
        return Optional.of(new PostgresSequences());
    }

    @Override
    public Optional<Forwarding> forwarding() {
        return FORWARDING;
    }

    @Override
    public Optional<ResultTables> resultTables() {
        return Optional.of(new PostgresResultTables());
    }

    @Override
    public boolean hasIndex(Connection connection, List<Name> name) throws SQLException {
        return !Jdbc.query(connection, "SELECT 1 WHERE to_regclass(?) IS NOT NULL", row -> 1, regclass(name))
                .isEmpty();
    }

    @Override
    public <T> T unwrapped(Class<T> type, T connection, CopyInterceptor copies) {
        return connection instanceof BaseConnection own && (type == PGConnection.class || type == BaseConnection.class)
                ? type.cast(new PostgresCopy(own, copies).connection())
                : connection;
    }

    @Override
    public boolean readsSnapshot(Connection connection, List<Name> function) throws SQLException {
        return PostgresStoredCode.readsSnapshot(connection, function);
    }

    static String regclass(List<Name> name) {
        return name.stream()
                .skip(Math.max(0, name.size() - 2))
                .map(part -> Name.quote(part.folded()))
                .collect(joining("."));
    }

    @Override
    public Volatility function(Connection connection, HomeDialect dialect, List<Name> name) throws SQLException {
        return PostgresStoredCode.function(connection, name);
    }

    @Override
    public SqlType typeOf(ResultSetMetaData columns, HomeDialect dialect) throws SQLException {
        SqlType type = StandardTypes.resolve(new DeclaredType(
                        columns.getColumnTypeName(1), List.of(), false, null, null, "", new Location("", 0, 0)))
                .orElse(SqlType.OTHER);
        return type.is(Kind.CHAR)
                ? SqlType.OTHER
                : type.is(Kind.TEXT) ? type.collated(dialect.literalCollation()) : type;
    }

    @Override
    public Arguments.Given interpret(Parameter parameter) throws SQLException {
        return PostgresParameters.interpret(parameter);
    }

    @Override
    public Consumer<Object> valueCheck(SqlType type) {
        if (type.is(Kind.TIME)) {
            return value -> Unfit.unless(
                    value.toString().matches("([01]\\d|2[0-3]):.*|24:00:00(\\.0*)?"),
                    "it is not a time of day; declare an interval");
        }
        return value -> Unfit.unless(
                !(value instanceof String text) || text.indexOf(0) < 0,
                "it has a NUL character; give the column the option strip_zeros");
    }

    @Override
    public Set<String> labels(Connection connection, SqlType type) throws SQLException {
        return Set.copyOf(Jdbc.query(
                connection,
                "SELECT enumlabel FROM pg_catalog.pg_enum WHERE enumtypid = to_regtype(?)",
                row -> row.getString(1),
                type.toString()));
    }

    @Override
    public Parameter stringLiteral(String text) {
        return PostgresParameters.stringLiteral(text);
    }

    @Override
    public Sql ship(Shipment shipment, StagingArea staging) throws SQLException {
        if (!arrayNulls) {
            PostgresShipper.refuseNulls(shipment);
        }
        return new PostgresShipper(staging).ship(shipment);
    }

    /** See {@link PostgresHomeDialect#exactly}. */
    @Override
    public ColumnReader reader(ResultSetMetaData columns, int column, SqlType wanted) throws SQLException {
        if (!wanted.kind().isFloat()) {
            return super.reader(columns, column, wanted);
        }
        return (row, index) -> {
            byte[] bits = row.getBytes(index);
            return bits == null ? null : ByteBuffer.wrap(bits).getDouble();
        };
    }

    @Override
    public Optional<String> unsetValue(SqlType type) {
        return PostgresShipper.uncheckedNull(type);
    }

    @Override
    public void planEachRun(PreparedStatement statement) throws SQLException {
        statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    }

    @Override
    public SQLException error(Fault fault, String message, Diagnostics diagnostics, @Nullable Throwable cause) {
        return errors.error(fault, message, diagnostics, cause);
    }

    @Override
    public boolean isGuardFailure(SQLException error) {
        return classify(error) == Fault.DIVISION_BY_ZERO;
    }

    @Override
    public boolean isAborted(Connection connection) throws SQLException {
        return hasFailed(connection);
    }

    @Override
    public void requireNotAborted(Connection connection) throws SQLException {
        if (hasFailed(connection)) {
            Jdbc.execute(connection, "SELECT 1");
        }
    }

    @Override
    public void fail(Connection connection) {
        Jdbc.attempt(
                "fail the transaction",
                () -> Jdbc.execute(connection, "SELECT CAST('a statement on a foreign table failed' AS integer)"));
    }

    @Override
    public boolean convertsPlainly(Kind kind, boolean withCalendar) {
        return true;
    }

    @Override
    public boolean isReadOnly(Connection connection) throws SQLException {
        return Jdbc.query(
                        connection,
                        "SELECT current_setting('default_transaction_read_only')::boolean OR pg_is_in_recovery()",
                        row -> row.getBoolean(1))
                .get(0);
    }

    @Override
    public String scratchTable(String role, TableShape shape, StagingArea staging) throws SQLException {
        return new PostgresShipper(staging)
                .scratch(role, shape.definitions(staging) + ", fed_sequence bigint GENERATED ALWAYS AS IDENTITY");
    }

    @Override
    public void analyze(String table, long rows, StagingArea staging) throws SQLException {
        if (rows > 1000) {
            Jdbc.execute(staging.connection(), "ANALYZE " + table);
        }
    }

    @Override
    public String outgoing(String column, SqlType declared, SqlType outgoing) {
        return declared.equals(outgoing) ? column : "CAST(" + column + " AS timestamp)";
    }

    /** The driver's own cursors work only inside a transaction. */
    @Override
    public PagedCursor cursor(Connection connection, List<Fragment.Output> columns) {
        return new PostgresCursor(this, connection, columns);
    }

    @Override
    public void scan(String query, List<Fragment.Output> columns, StagingArea staging, RowBuffer into)
            throws SQLException {
        PostgresCursor.scan(this, query, columns, staging, into);
    }

    @Override
    public Styles styles(Connection connection) throws SQLException {
        return Jdbc.query(
                        connection,
                        "SELECT current_setting('TimeZone'), extract(timezone FROM now()), current_setting('IntervalStyle'), current_setting('DateStyle')",
                        row -> new Styles(
                                row.getString(1),
                                ZoneOffset.ofTotalSeconds(row.getInt(2)),
                                false,
                                Map.of("IntervalStyle", row.getString(3), "DateStyle", row.getString(4))))
                .get(0);
    }
}
