package org.fedjdbc.connectors.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Forwarding;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.LastCounts;
import org.fedjdbc.exec.spi.RowReader;
import org.fedjdbc.exec.spi.Shipment;
import org.fedjdbc.exec.spi.StagingArea;
import org.fedjdbc.exec.spi.Styles;
import org.fedjdbc.exec.spi.TableShape;
import org.fedjdbc.exec.spi.Written;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.exec.value.Parameter;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.Texts;
import org.fedjdbc.exec.value.Widths;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Reference;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.ZeroDate;
import org.jspecify.annotations.Nullable;

/** MySQL or MariaDB as the home. */
public final class MySqlHome extends MySqlValues implements Home {

    private static final Pattern ZONE_SETTINGS = Pattern.compile(
            "(?i)timezone|preserveInstants|useLegacyDatetimeCode|sendFractionalSeconds|noDatetimeStringSync");

    private static final Pattern IMPLICIT_COMMIT =
            Pattern.compile("(lock|flush|optimize|repair|analyze table|check table) .*"
                    + "|set (.* )?(?<!global )(@@(session\\.)?)?autocommit (1|on|true)( .*)?");

    private static final Pattern LOCKING =
            Pattern.compile("(?i)^\\s*(insert|replace|update|delete)\\b|\\b(for\\s+(update|share)|share\\s+mode)\\b");
    private static final Pattern MAY_READ = Pattern.compile("(?i)\\(|\\b(from|table|call|execute)\\b");

    private final boolean plainTimes;
    private final Optional<Forwarding> forwarding;
    private boolean dropsFractions;
    private boolean mariadb;
    private MySqlErrors errors = new MySqlErrors(true, MySqlExceptions.MARIADB);
    private boolean addsKeys;
    private boolean safeUpdates;
    private boolean limitsResults;
    private boolean levelRaised;
    private long maxPacket;
    private @Nullable ZoneOffset offset;
    private Duration timeout = Duration.ZERO;
    private Duration lockTimeout = Duration.ZERO;

    /** @param configuration the home's URL and the names of its properties */
    public MySqlHome(String configuration) {
        this.plainTimes = !ZONE_SETTINGS.matcher(configuration).find();
        // A server's connection would count rows, and convert times, in the usual way.
        this.forwarding = plainTimes && !configuration.contains("useAffectedRows")
                ? Optional.of(new MySqlForwarding(this))
                : Optional.empty();
    }

    @Override
    public HomeDialect dialect(Connection connection, Catalog catalog) throws SQLException {
        // Each query has a LIMIT, so that the session's sql_select_limit does not apply.
        Map<String, String> defaults = new HashMap<>();
        Jdbc.query(
                        connection,
                        "SELECT character_set_name, default_collate_name FROM information_schema.character_sets LIMIT 1000",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(set -> defaults.put(set.getKey(), set.getValue()));
        return Jdbc.query(connection, """
                SELECT version(), coalesce(database(), ''), @@sql_mode, @@lower_case_table_names, @@collation_database, @@collation_connection,
                  @@div_precision_increment, @@max_allowed_packet, @@sql_auto_is_null,
                  /*M! @@max_statement_time * 1000 + */ 0 /*!50708 + @@max_execution_time */,
                  IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone), @@innodb_lock_wait_timeout,
                  @@sql_select_limit < 18446744073709551615, 0 /*!80030 + @@sql_generate_invisible_primary_key */, @@sql_safe_updates
                LIMIT 1""", row -> {
                    mariadb = isMariaDb(row.getString(1));
                    errors = new MySqlErrors(mariadb, MySqlExceptions.of(connection));
                    dropsFractions = mariadb && connection.getMetaData().getDatabaseMajorVersion() < 10;
                    maxPacket = row.getLong(8);
                    addsKeys = row.getBoolean(14);
                    safeUpdates = row.getBoolean(15);
                    limitsResults = row.getBoolean(13);
                    offset = row.getString(11).matches("UTC|[+-]\\d\\d:\\d\\d")
                            ? ZoneOffset.of(row.getString(11).replace("UTC", "Z"))
                            : null;
                    timeout = Duration.ofMillis(row.getBigDecimal(10).longValue());
                    // Zero would stand for no limit.
                    lockTimeout = Duration.ofMillis(Math.max(1, 1000 * row.getLong(12)));
                    return new MySqlHomeDialect(
                            mariadb,
                            row.getString(2),
                            Set.of(row.getString(3).split(",")),
                            !row.getBoolean(9),
                            limitsResults,
                            row.getInt(4) == 0,
                            MySqlCollations.named(row.getString(5)),
                            MySqlCollations.named(row.getString(6)),
                            row.getInt(7),
                            Map.copyOf(defaults));
                })
                .get(0);
    }

    @Override
    public Duration statementTimeout() {
        return timeout;
    }

    @Override
    public Duration lockTimeout() {
        return lockTimeout;
    }

    /** BEGIN would release the locks of LOCK TABLES. */
    @Override
    public void begin(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
    }

    @Override
    public void beginSnapshot(Connection connection) throws SQLException {
        begin(connection);
        Jdbc.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        levelRaised = true;
    }

    @Override
    public boolean isTransactional(Connection connection, HomeDialect dialect, List<Name> table) throws SQLException {
        return MySqlHomeTables.isTransactional(connection, dialect, table);
    }

    /** Only a plain read of a table does, which a function may hide. */
    @Override
    public boolean takesSnapshot(Command command, String sql) {
        return command.kind() != Command.Kind.DEFINITION
                && !command.modes().startsWith("show ")
                && !LOCKING.matcher(sql).find()
                && MAY_READ.matcher(sql).find();
    }

    @Override
    public boolean outlastsRollback(String function) {
        return function.matches("get_lock|release_lock|release_all_locks");
    }

    @Override
    public boolean undoesDefinitions() {
        return false;
    }

    @Override
    public boolean readsSnapshot(Connection connection, List<Name> function) throws SQLException {
        return MySqlVolatility.readsSnapshot(connection, function);
    }

    @Override
    public void end(Connection connection, boolean commit) throws SQLException {
        if (levelRaised) {
            // Turning autocommit on would leave the level for the next transaction.
            levelRaised = false;
            Jdbc.execute(connection, (commit ? "COMMIT" : "ROLLBACK") + " AND NO CHAIN");
        } else if (!commit) {
            connection.rollback();
        }
        connection.setAutoCommit(true);
    }

    @Override
    public boolean tellsOfWrites() {
        return false;
    }

    /** The server keeps that from ordinary logins, so this only finds out that the transaction still stands. */
    @Override
    public Written hasWritten(Connection connection) throws SQLException {
        if (!connection.isValid((connection.getNetworkTimeout() + 999) / 1000)) {
            throw new SQLException("The connection to the home database was lost.", "08S01");
        }
        return Written.NO;
    }

    @Override
    public Written writesThrough(Connection connection, HomeDialect dialect, Reference reference) throws SQLException {
        MySqlHomeDialect home = (MySqlHomeDialect) dialect;
        return new MySqlStoredCode(connection, home).writesThrough(reference, home.database());
    }

    @Override
    public boolean mayRefuseReadersCommit(int isolation) {
        return false;
    }

    @Override
    public boolean locksSources() {
        return true;
    }

    @Override
    public String login(Connection connection) throws SQLException {
        return Jdbc.query(
                        connection,
                        "SELECT current_user() LIMIT 1",
                        row -> row.getString(1).replaceFirst("@[^@]*$", ""))
                .get(0);
    }

    @Override
    public Optional<Facts.HomeTable> table(Connection connection, HomeDialect dialect, List<Name> name)
            throws SQLException {
        return MySqlHomeTables.table(connection, dialect, name);
    }

    @Override
    public Facts.HomeKeys keys(Connection connection, HomeDialect dialect, List<Name> table) throws SQLException {
        return MySqlHomeTables.keys(connection, dialect, table);
    }

    @Override
    public Optional<String> labelOf(Connection connection, String item) {
        // A name has at most 255 bytes, of characters that take at most three.
        ByteBuffer label = ByteBuffer.allocate(255);
        UTF_8.newEncoder().encode(CharBuffer.wrap(item.replaceAll("[^\\x01-\\uFFFF]", "?")), label, true);
        return Optional.of(new String(label.array(), 0, label.position(), UTF_8));
    }

    @Override
    public Volatility function(Connection connection, HomeDialect dialect, List<Name> name) throws SQLException {
        return MySqlVolatility.function(connection, dialect, name);
    }

    @Override
    public SqlType typeOf(ResultSetMetaData columns, HomeDialect dialect) throws SQLException {
        return switch (columns.getColumnType(1)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.BOOLEAN -> SqlType.BIGINT;
            case Types.DOUBLE -> SqlType.DOUBLE;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR -> SqlType.text(dialect.literalCollation());
            case Types.DATE -> columns.getColumnTypeName(1).equals("DATE") ? SqlType.DATE : SqlType.OTHER;
            case Types.TIMESTAMP -> SqlType.TIMESTAMP;
            default -> SqlType.OTHER;
        };
    }

    @Override
    public Arguments.Given interpret(Parameter parameter) {
        Object value = parameter.value();
        boolean legacy = value instanceof Timestamp || value instanceof Date;
        Arguments.Given given = legacy ? parameter.asClockReading() : parameter.common();
        boolean altered =
                given.value() instanceof LocalDateTime time && time.getNano() != 0 && (dropsFractions || !plainTimes);
        return altered || (legacy && !plainTimes) ? Arguments.Given.NOT_UNDERSTOOD : given;
    }

    /** The home's SQL takes an instant as seconds since 1970, because a clock reading can be ambiguous. */
    @Override
    void bindInstant(PreparedStatement statement, int index, Instant instant) throws SQLException {
        statement.setBigDecimal(index, MySqlShipper.seconds(instant));
    }

    @Override
    public ColumnReader reader(ResultSetMetaData columns, int column, SqlType wanted) throws SQLException {
        if (!wanted.is(Kind.INSTANT)) {
            return super.reader(columns, column, wanted);
        }
        return (row, index) -> {
            BigDecimal seconds = row.getBigDecimal(index);
            return seconds == null
                    ? null
                    : seconds.signum() == 0
                            ? new ZeroDate("0000-00-00 00:00:00")
                            : Instant.ofEpochSecond(
                                    seconds.longValue(),
                                    seconds.remainder(BigDecimal.ONE)
                                            .movePointRight(9)
                                            .longValue());
        };
    }

    @Override
    public Consumer<Object> valueCheck(SqlType type) {
        return MySqlLimits.of(type);
    }

    @Override
    public Sql ship(Shipment shipment, StagingArea staging) throws SQLException {
        return shipper(staging).ship(shipment);
    }

    @Override
    public void storing(RowBuffer rows, StagingArea staging, Jdbc.Action statement) throws SQLException {
        shipper(staging).storing(rows, statement);
    }

    private MySqlShipper shipper(StagingArea staging) {
        return new MySqlShipper(staging, new MySqlTempTables(staging, addsKeys), maxPacket);
    }

    @Override
    public SQLException error(Fault fault, String message, Diagnostics diagnostics, @Nullable Throwable cause) {
        return errors.error(fault, message, diagnostics, cause);
    }

    @Override
    public boolean isGuardFailure(SQLException error) {
        return classify(error) == Fault.MORE_THAN_ONE_ROW;
    }

    @Override
    public boolean convertsPlainly(Kind kind, boolean withCalendar) {
        return plainTimes && kind != Kind.INSTANT;
    }

    @Override
    public Optional<ZoneOffset> shownOffset() {
        return Optional.ofNullable(offset);
    }

    @Override
    public boolean isReadOnly(Connection connection) throws SQLException {
        return Jdbc.query(
                        connection,
                        mariadb ? "SELECT @@tx_read_only LIMIT 1" : "SELECT @@transaction_read_only LIMIT 1",
                        row -> row.getBoolean(1))
                .get(0);
    }

    @Override
    public boolean commitsBefore(Command command) {
        return command.kind() == Command.Kind.BEGIN
                || IMPLICIT_COMMIT.matcher(command.modes()).matches()
                || (command.kind() == Command.Kind.DEFINITION
                        && !command.modes().matches("(create( or replace)?|drop) temporary .*"));
    }

    @Override
    public String scratchTable(String role, TableShape shape, StagingArea staging) throws SQLException {
        return new MySqlTempTables(staging, addsKeys).create(shape, Set.of());
    }

    @Override
    public String outgoing(String column, SqlType declared, SqlType outgoing) {
        if (outgoing.is(Kind.INSTANT)) {
            return "UNIX_TIMESTAMP(" + column + ")";
        }
        return MySqlRemoteDialect.exactly(Sql.text(column), outgoing).toString();
    }

    @Override
    public void scan(String query, List<Fragment.Output> columns, StagingArea staging, RowBuffer into)
            throws SQLException {
        // The application's own limit on results must not cut this one short.
        try (PreparedStatement statement =
                staging.connection().prepareStatement(query + " LIMIT " + MySqlRemoteDialect.ALL_ROWS)) {
            streamRows(statement, Widths.mayBeWide(columns) ? 1 : Integer.MAX_VALUE);
            into.addAll(new RowReader(statement.executeQuery(), columns, this, this));
        }
    }

    @Override
    public boolean forbidsUnfilteredChanges() {
        return safeUpdates;
    }

    @Override
    public <T> T withoutSafeUpdates(Connection connection, Jdbc.Work<T> statement) throws SQLException {
        if (!safeUpdates) {
            return statement.run();
        }
        Jdbc.execute(connection, "SET sql_safe_updates = 0");
        try {
            return statement.run();
        } finally {
            Jdbc.execute(connection, "SET sql_safe_updates = 1");
        }
    }

    /** The drivers ask without a LIMIT, and so get no row if sql_select_limit is 0. */
    @Override
    public int isolation(Connection connection) throws SQLException {
        if (!limitsResults) {
            return connection.getTransactionIsolation();
        }
        String query = mariadb ? "SELECT @@tx_isolation LIMIT 1" : "SELECT @@transaction_isolation LIMIT 1";
        return switch (Jdbc.query(connection, query, row -> row.getString(1)).get(0)) {
            case "SERIALIZABLE" -> Connection.TRANSACTION_SERIALIZABLE;
            case "REPEATABLE-READ" -> Connection.TRANSACTION_REPEATABLE_READ;
            case "READ-COMMITTED" -> Connection.TRANSACTION_READ_COMMITTED;
            default -> Connection.TRANSACTION_READ_UNCOMMITTED;
        };
    }

    @Override
    public Styles styles(Connection connection) throws SQLException {
        return MySqlStyles.of(connection);
    }

    @Override
    public LastCounts lastCounts(Connection connection) {
        return new MySqlCounts(connection);
    }

    @Override
    public Optional<String> withParameters(int count) {
        return Optional.of("DO 0" + ", ?".repeat(count));
    }

    @Override
    public Optional<String> unchangedByReplace(
            Connection connection, WritePlan.Staged plan, String proposed, String copy) throws SQLException {
        return Optional.of(new MySqlReplace(plan).query(connection, proposed, copy));
    }

    @Override
    public void noteGeneratedKey(Connection connection, Number key) throws SQLException {
        Jdbc.execute(connection, "DO LAST_INSERT_ID(" + Texts.plain(key) + ")");
    }

    /** MariaDB's driver ignores the flag, and Connector/J sets the session's mode by it. */
    @Override
    public boolean enforcesReadOnly(boolean inTransaction) {
        return false;
    }

    @Override
    public boolean writesPastSnapshot(Connection connection) throws SQLException {
        return !snapshotIsolation(connection).contains("ON");
    }

    /** Its value, if the server has the setting. */
    static List<String> snapshotIsolation(Connection connection) throws SQLException {
        return Jdbc.query(connection, "SHOW VARIABLES LIKE 'innodb_snapshot_isolation'", row -> row.getString(2));
    }

    @Override
    public Optional<Forwarding> forwarding() {
        return forwarding;
    }
}
