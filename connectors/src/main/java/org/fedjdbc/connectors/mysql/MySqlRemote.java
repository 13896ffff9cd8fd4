package org.fedjdbc.connectors.mysql;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.DdlDialect;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.RemoteStatement;
import org.fedjdbc.exec.spi.StoredCode;
import org.fedjdbc.exec.spi.Styles;
import org.fedjdbc.exec.spi.TableFacts;
import org.fedjdbc.exec.spi.TwoPhase;
import org.fedjdbc.exec.spi.ZoneUse;
import org.fedjdbc.exec.value.Texts;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** MySQL or MariaDB as a remote. */
public final class MySqlRemote extends MySqlValues implements Remote {
    /** The next key, and times that are shown in the session's zone. */
    private static final Pattern UNSTEADY =
            Pattern.compile(" AUTO_INCREMENT=\\d+|\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d");

    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

    private final MySqlStyles styles = new MySqlStyles();
    private boolean canRefuseChangedRows;
    private boolean refusesChangedRows;

    @Override
    public Address address(Server server, UserMapping mapping, Duration timeout) {
        return MySqlAddress.of(server, mapping, timeout);
    }

    @Override
    public void initialize(Connection connection, Server server, Duration lockTimeout) throws SQLException {
        Optional<String> command = MySqlAddress.initCommand(server);
        if (command.isPresent()) {
            Jdbc.execute(connection, command.get());
        }
        // A slow reader of a stream must not be taken for a dead one. MariaDB's subquery cache would give 'A' the
        // result of 'a', however the subquery compares them.
        Jdbc.execute(connection, """
                SET SESSION time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO', sql_select_limit = %s, sql_auto_is_null = 0,
                  sql_safe_updates = 0, autocommit = 1, max_sort_length = %d, net_write_timeout = 86400,
                  %s /*M! , optimizer_switch = 'subquery_cache=off' */""".formatted(
                        MySqlRemoteDialect.ALL_ROWS, MySqlRemoteDialect.SORT_LENGTH, lockWaits(lockTimeout)));
        List<String> refuses = MySqlHome.snapshotIsolation(connection);
        canRefuseChangedRows = !refuses.isEmpty();
        refusesChangedRows = refuses.contains("ON");
    }

    private static String lockWaits(Duration timeout) {
        return "innodb_lock_wait_timeout = %1$d, lock_wait_timeout = %1$d".formatted(Math.max(1, timeout.toSeconds()));
    }

    @Override
    public void limitLockWaits(Connection connection, Duration timeout) throws SQLException {
        Jdbc.execute(connection, "SET SESSION " + lockWaits(timeout));
    }

    @Override
    public boolean isFull(SQLException error) {
        // The limits of the server, of all logins, and of this one.
        return Set.of(1040, 1203, 1226).contains(error.getErrorCode());
    }

    @Override
    public Guard guard() {
        return Guard.LOCKS;
    }

    @Override
    public boolean locksEveryRead(int level) {
        return level == Connection.TRANSACTION_SERIALIZABLE;
    }

    @Override
    public RemoteDialect dialect(Connection connection) throws SQLException {
        String version = Jdbc.query(connection, "SELECT version()", row -> row.getString(1))
                .get(0);
        Matcher parts = VERSION.matcher(version);
        int number = parts.find()
                ? IntStream.of(1, 2, 3)
                        .map(part -> Integer.parseInt(parts.group(part)))
                        .reduce(0, (all, part) -> all * 100 + part)
                : 0;
        return new MySqlRemoteDialect(
                isMariaDb(version),
                number,
                Set.copyOf(Jdbc.query(
                        connection,
                        "SELECT collation_name FROM information_schema.collations",
                        row -> row.getString(1))),
                false);
    }

    @Override
    public Dictionary dictionary(Server server, Options options) {
        return new MySqlSchemas();
    }

    @Override
    public boolean hasNarrowCalendar() {
        return true;
    }

    @Override
    public RemoteDialect assumedDialect() {
        return new MySqlRemoteDialect(true, 101100, Set.of("utf8mb4_nopad_bin", "utf8mb4_general_ci"), false);
    }

    @Override
    public Optional<RemoteTable> table(Connection connection, Table table) throws SQLException {
        Name declaredSchema = table.declaration().schema();
        String database = table.declaration()
                .options()
                .text("dbname")
                .or(() -> table.declaration().options().text("schema_name"))
                .orElse(declaredSchema != null ? declaredSchema.text() : connection.getCatalog());
        if (database == null || database.isEmpty()) {
            throw table.declaration()
                    .location()
                    .error("Foreign table \"%s\" needs the option \"dbname\".".formatted(table));
        }
        for (String spelling : TableFacts.spellings(table)) {
            String name = MySqlRemoteDialect.quote(database) + "." + MySqlRemoteDialect.quote(spelling);
            // A view has neither a size nor an engine.
            record Found(double rows, boolean transactional, boolean view) {}
            List<Found> found = Jdbc.query(
                    connection,
                    """
                    SELECT t.table_rows, t.engine IS NULL OR t.engine IN (SELECT engine FROM information_schema.engines WHERE xa = 'YES'), t.engine IS NULL
                    FROM information_schema.tables t WHERE t.table_schema = ? AND t.table_name = ?""",
                    row -> new Found(row.getDouble(1), row.getBoolean(2), row.getBoolean(3)),
                    database,
                    spelling);
            if (!found.isEmpty()) {
                double rows = found.get(0).rows();
                return Optional.of(describe(connection, name, found.get(0).view())
                        .build(table, name, found.get(0).transactional(), rows == 0 ? RemoteTable.UNKNOWN_ROWS : rows));
            }
        }
        return Optional.empty();
    }

    @Override
    public List<String> definition(Connection connection, String quotedName) throws SQLException {
        try {
            List<String> created = Jdbc.query(connection, "SHOW CREATE TABLE " + quotedName, row -> row.getString(2));
            if (created.get(0).startsWith("CREATE TABLE")) {
                return List.of(UNSTEADY.matcher(created.get(0)).replaceAll(""));
            }
        } catch (SQLException e) {
            if ("42S02".equals(e.getSQLState())) {
                return List.of();
            } else if (classify(e) != Fault.NOT_PERMITTED) {
                throw e;
            }
        }
        // A view's text does not show its types, and a login may see only some columns.
        return Jdbc.query(
                connection,
                "SHOW FULL COLUMNS FROM " + quotedName,
                row -> String.join(
                        " ",
                        row.getString("Field"),
                        row.getString("Type"),
                        row.getString("Collation"),
                        row.getString("Null"),
                        row.getString("Key"),
                        UNSTEADY.matcher(String.valueOf(row.getString("Default")))
                                .replaceAll(""),
                        row.getString("Extra")));
    }

    @Override
    public Optional<String> keysClause(Connection connection, String quotedTable, RemoteTable.RemoteColumn key) {
        return Optional.of("");
    }

    @Override
    public boolean samplesRows() {
        return true;
    }

    @Override
    public ZoneUse zoneUse(Connection connection, StoredCode code) throws SQLException {
        return new MySqlZoneUse(connection).of(code);
    }

    @Override
    public void setStyles(Connection connection, Styles wanted) throws SQLException {
        styles.set(connection, wanted);
    }

    @Override
    public ZoneUse zoneSupport(Styles wanted) {
        return MySqlStyles.zoneSupport(wanted);
    }

    @Override
    public void bind(PreparedStatement statement, int index, Bound bound) throws SQLException {
        super.bind(statement, index, bound.placedInUtc());
    }

    private static TableFacts describe(Connection connection, String name, boolean view) throws SQLException {
        TableFacts facts = new TableFacts();
        List<String> columns = Jdbc.query(connection, "SHOW FULL COLUMNS FROM " + name, row -> {
            SqlType type = MySqlTypes.ofColumn(row.getString("Type"), row.getString("Collation"));
            RemoteTable.Generation generation = row.getString("Extra").contains("auto_increment")
                    ? RemoteTable.Generation.IDENTITY
                    : row.getString("Default") != null ? RemoteTable.Generation.DEFAULT : RemoteTable.Generation.NONE;
            facts.column(
                    row.getString("Field"),
                    new RemoteTable.RemoteColumn(
                            MySqlRemoteDialect.quote(row.getString("Field")),
                            type,
                            row.getString("Null").equals("YES"),
                            generation,
                            requireNonNullElse(row.getString("Default"), "")));
            return row.getString("Type") + " " + row.getString("Extra");
        });
        // A virtual column is computed as it is read.
        facts.styled(view
                || (columns.stream().anyMatch(column -> column.startsWith("timestamp"))
                        && columns.stream().anyMatch(column -> column.contains("VIRTUAL"))));
        Jdbc.query(connection, "SHOW KEYS FROM " + name, row -> {
            String index = row.getString("Key_name");
            String column = row.getString("Column_name");
            if (!row.getBoolean("Non_unique")) {
                facts.keyColumn(index, index.equals("PRIMARY"), column);
            }
            if (row.getString("Index_type").equals("BTREE")) {
                facts.indexColumn(
                        index,
                        row.getString("Sub_part") == null ? column : null,
                        "D".equals(row.getString("Collation")));
            }
            return facts;
        });
        return facts;
    }

    @Override
    public String quote(String name) {
        return MySqlRemoteDialect.quote(name);
    }

    @Override
    void bindInstant(PreparedStatement statement, int index, Instant instant) throws SQLException {
        statement.setString(index, Texts.plain(LocalDateTime.ofInstant(instant, styles.offset())));
    }

    @Override
    public RemoteStatement prepare(Connection connection, Sql query, BooleanSupplier stopped) throws SQLException {
        RemoteStatement statement = Remote.super.prepare(connection, query, stopped);
        return connection.getClass().getName().startsWith("com.mysql.")
                ? new ConnectorJStatement(statement, connection)
                : statement;
    }

    @Override
    public void stream(PreparedStatement statement, int fetchSize) throws SQLException {
        streamRows(statement, fetchSize);
    }

    @Override
    public boolean streamsOnlyInTransaction() {
        return false;
    }

    @Override
    public boolean drainsOnClose() {
        return true;
    }

    @Override
    public Optional<String> explain() {
        return Optional.of("EXPLAIN ");
    }

    /** Parsing the values takes the server a third of the time. */
    @Override
    public PreparedStatement prepareForBulk(Connection connection, String insert) throws SQLException {
        Optional<PreparedStatement> parsedOnce = connection.getClass().getName().equals("org.mariadb.jdbc.Connection")
                ? MariaDbStatements.prepareOnServer(connection, insert)
                : Optional.empty();
        return parsedOnce.isPresent() ? parsedOnce.get() : connection.prepareStatement(insert);
    }

    /** Every transaction that may come to be prepared starts as XA, because an open one cannot become XA later. */
    @Override
    public void begin(Connection connection, String id, boolean readOnly) throws SQLException {
        if (id.isEmpty() && !readOnly) {
            // A deadlock ends START TRANSACTION, and the rest of a batch that is under way would then commit by itself.
            connection.setAutoCommit(false);
        } else {
            Jdbc.execute(connection, id.isEmpty() ? "START TRANSACTION READ ONLY" : "XA START '" + id + "'");
        }
    }

    /** Only a read does that inside XA. A view might be slow, or read nothing. */
    @Override
    public boolean takeSnapshot(Connection connection, String quotedTable) throws SQLException {
        boolean stored = Jdbc.query(
                                connection,
                                "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ? AND engine = 'InnoDB'",
                                row -> 1,
                                TableFacts.unquoted(quotedTable).toArray(String[]::new))
                        .size()
                == 1;
        if (stored) {
            Jdbc.execute(connection, "SELECT 1 FROM " + quotedTable + " LIMIT 1");
        }
        return stored;
    }

    /** A join has at most 61 tables. */
    @Override
    public int mostCombinedQueries() {
        return 60;
    }

    @Override
    public boolean writesPastSnapshot() {
        return !refusesChangedRows;
    }

    /** MariaDB can since 10.6.18, and MySQL cannot. */
    @Override
    public void refuseChangedRows(Connection connection, boolean refuse) throws SQLException {
        if (canRefuseChangedRows && refuse != refusesChangedRows) {
            Jdbc.execute(connection, "SET SESSION innodb_snapshot_isolation = " + refuse);
            refusesChangedRows = refuse;
        }
    }

    @Override
    public void commit(Connection connection, String id) throws SQLException {
        if (!id.isEmpty()) {
            new MySqlTwoPhase().end(connection, id, true);
        } else if (connection.getAutoCommit()) {
            Jdbc.execute(connection, "COMMIT");
        } else {
            // That commits too.
            connection.setAutoCommit(true);
        }
    }

    @Override
    public void rollback(Connection connection, String id) throws SQLException {
        if (id.isEmpty()) {
            Jdbc.execute(connection, "ROLLBACK");
        } else {
            new MySqlTwoPhase().end(connection, id, false);
        }
        if (!connection.getAutoCommit()) {
            connection.setAutoCommit(true);
        }
    }

    @Override
    public UnaryOperator<Object> storing(RemoteTable.RemoteColumn column) {
        if (column.type().is(Kind.ENUM)) {
            // Digits that are no label would be taken for a label's position.
            List<String> labels = MySqlTypes.labels(column.typeName());
            return value -> {
                Unfit.unless(
                        !value.toString().matches("\\d+")
                                || column.typeName().startsWith("set")
                                || labels.contains(value.toString()),
                        "it is not one of its labels");
                return value;
            };
        }
        // A bit column would take the bytes of a string of digits.
        return MySqlTypes.bits(column.type()) > 0
                ? value -> value instanceof String digits ? new BigDecimal(new BigInteger(digits, 2)) : value
                : Remote.super.storing(column);
    }

    @Override
    public Optional<TwoPhase> twoPhase() {
        return Optional.of(new MySqlTwoPhase());
    }

    @Override
    public boolean holdsNaN(Kind kind) {
        return false;
    }

    /** The driver keeps only short statements prepared. */
    @Override
    public int rowsPerInsert() {
        return 250;
    }

    @Override
    public boolean reportsKeys() {
        return true;
    }

    @Override
    public Optional<DdlDialect> ddl() {
        return Optional.of(new MySqlDdl());
    }
}
