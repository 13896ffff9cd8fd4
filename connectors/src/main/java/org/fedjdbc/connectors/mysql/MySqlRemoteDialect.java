package org.fedjdbc.connectors.mysql;

import static java.util.Objects.requireNonNull;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.fedjdbc.rewrite.dialect.Fidelity;
import org.fedjdbc.rewrite.dialect.Operations;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.Spelling;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * MySQL or MariaDB as a remote.
 *
 * @param version such as 80031 for 8.0.31
 * @param collations the names of all that the server has
 * @param locksSources see {@link #lockingSources}
 */
public record MySqlRemoteDialect(boolean mariadb, int version, Set<String> collations, boolean locksSources)
        implements RemoteDialect {
    /** What is fetched for an enum or set whose text does not tell its value. No member ends in a space. */
    public static final String AMBIGUOUS_MEMBER = " ";

    public static final String ALL_ROWS = "18446744073709551615";

    /** The session's {@code max_sort_length}, in bytes. Beyond it the server takes strings as equal. */
    public static final int SORT_LENGTH = 8192;

    private static final String FOLDED = "CONVERT({0} USING utf8mb4) COLLATE utf8mb4_general_ci";
    private static final String UNUSUAL = "CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin REGEXP '[^ -~]'";

    /** The session may be at any fixed offset. A zero date cannot be converted, and stays. */
    private static final String IN_UTC = "COALESCE(CONVERT_TZ({0}, @@time_zone, '+00:00'), {0})";

    private static final Operations OPERATIONS = StandardSql.TESTS
            .with(Op.IS_TRUE, "({0} IS TRUE)")
            .with(Op.EQUAL, MySqlRemoteDialect::equal)
            .with(Op.NOT_DISTINCT, "({0} <=> {1})")
            .with(Op.LIKE, StandardSql::like)
            .with(
                    Op.ROUGHLY_IN,
                    Spelling.listed("(" + FOLDED + " IN ({1}) OR " + UNUSUAL + ")")
                            .after(i -> i == 0 ? "{0}" : "RTRIM({0})"))
            .with(Op.ROUGHLY_LIKE, "(" + FOLDED + " LIKE {1} OR " + UNUSUAL + ")")
            .with(Op.CASE, StandardSql.CASE)
            .with(List.of(Op.COALESCE, Op.NULLIF, Op.CEILING, Op.FLOOR, Op.ROUND), StandardSql::function)
            .with(Op.WIDEN, Spelling.AS_IS)
            .with(StandardSql.ARITHMETIC, call -> checked(call.type(), signed(call, StandardSql.arithmetic(call))))
            .with(Op.QUOTIENT, call -> signed(call, Spelling.of("({0} DIV {1})")))
            .with(Op.REMAINDER, call -> signed(call, Spelling.of("MOD({0}, {1})")))
            .with(
                    List.of(Op.CONCAT, Op.LEFT, Op.RIGHT, Op.TRIM, Op.LTRIM, Op.RTRIM, Op.REPLACE, Op.UPPER, Op.LOWER),
                    StandardSql::function)
            .with(Op.LENGTH, "CHAR_LENGTH({0})")
            .with(Op.SUBSTRING, Spelling.function("SUBSTR"))
            .with(Op.POSITION, "POSITION(({1}) IN ({0}))")
            .with(Op.DIGITS, "CAST({0} AS SIGNED)")
            .with(StandardSql.DATE_FIELDS, StandardSql::extract)
            .with(Op.TO_DATE, "CAST({0} AS date)")
            .with(Op.START_OF_YEAR, truncated("%Y-01-01"))
            .with(Op.START_OF_MONTH, truncated("%Y-%m-01"))
            .with(Op.START_OF_DAY, truncated("%Y-%m-%d"))
            .with(Op.START_OF_HOUR, truncated("%Y-%m-%d %H:00:00"))
            .with(Op.ADD_DAYS_OR_NULL, "({0} + INTERVAL {1} DAY)")
            .with(Op.DAYS_BETWEEN, "DATEDIFF({0}, {1})");

    public static String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public boolean can(Ability ability) {
        return switch (ability) {
            case QUERIES,
                    ANY_SUBQUERY,
                    SUBQUERY_BESIDE_TOTAL,
                    MIXED_TYPES,
                    MANY_ROWS,
                    JOINED_CHANGES,
                    PAGED_LOCKS,
                    ROW_LISTS -> true;
            case INTERSECT_AND_EXCEPT -> version >= (mariadb ? 100500 : 80031);
            case WINDOWS -> version >= (mariadb ? 100200 : 80000);
            case INTERSECT_AND_EXCEPT_ALL -> !mariadb && version >= 80031;
            case MERGE_ANY_SUBQUERY, FILTERED_EXTREMES, DISTINCT_WINDOWS -> !mariadb;
            case KEY_TABLES -> version >= (mariadb ? 100600 : 80004);
            case INSERT_RETURNING -> mariadb && version >= 100500;
            case FULL_JOIN,
                    STANDARD_IN,
                    READ_CHANGED_TABLE,
                    NULLS_FIRST_AND_LAST,
                    SCALE_PER_VALUE,
                    SHARED_WITH,
                    LOCKS_AFTER_SORTING -> false;
        };
    }

    @Override
    public boolean prefersProbes() {
        return true;
    }

    @Override
    public int maxValues() {
        // The drivers write values into the text, so only the packet's size limits them.
        return 200_000;
    }

    @Override
    public int maxJoined() {
        return 61;
    }

    @Override
    public int maxSortedLength() {
        return SORT_LENGTH / 8;
    }

    @Override
    public Spelling column(RemoteColumn actual, SqlType declared) {
        SqlType type = actual.type();
        if (declared.kind().isText() && (type.kind().isText() || type.is(Kind.ENUM) || type.is(Kind.UUID))) {
            Spelling text = Spelling.of(declared.is(Kind.CHAR) && !type.is(Kind.CHAR) ? "RTRIM({0})" : "{0}");
            Collation wanted = requireNonNull(declared.collation());
            boolean same = type.kind().isText() && wanted.equals(type.collation());
            // One collation for all text keeps the server from refusing a mix of them.
            return same ? text : text.then(has(wanted) ? converted(wanted) : binary());
        }
        if (declared.is(Kind.UUID) && (type.is(Kind.UUID) || type.kind().isText())) {
            return Spelling.of("LOWER({0})").then(binary());
        }
        if (declared.is(Kind.BOOLEAN) && (isBit(actual) || type.is(Kind.INTEGER))) {
            // As it is, 25 would pass as a condition and yet not equal TRUE.
            return Spelling.of("({0} <> 0)");
        }
        if (isBit(actual) && declared.kind().isExactNumber()) {
            return Spelling.of("({0} + 0)");
        }
        return isUtcClock(actual, declared) ? Spelling.of(IN_UTC) : StandardSql.unconverted(actual, declared);
    }

    private static boolean isUtcClock(RemoteColumn column, SqlType declared) {
        return declared.is(Kind.TIMESTAMP) && column.type().is(Kind.INSTANT);
    }

    private static boolean isBit(RemoteColumn column) {
        return MySqlTypes.bits(column.type()) > 0;
    }

    @Override
    public Sql fetch(Sql reference, RemoteColumn actual, SqlType declared) {
        if (isBit(actual) && !declared.is(Kind.BYTES)) {
            return declared.is(Kind.BOOLEAN) || declared.kind().isExactNumber()
                    ? Sql.format("{0} + 0", reference)
                    : exactly(reference, actual.type());
        }
        if (declared.is(Kind.ENUM) && actual.type().is(Kind.ENUM)) {
            return member(reference, actual.typeName());
        }
        return declared.is(Kind.INSTANT)
                ? transport(reference, actual.type())
                : exactly(actual.type().is(Kind.INSTANT) ? Sql.format(IN_UTC, reference) : reference, actual.type());
    }

    /**
     * An enum's invalid value reads as its empty member does, and a set's text leaves out an empty member that comes first.
     * From their text, the home would give both the wrong number.
     */
    private static Sql member(Sql reference, String type) {
        int empty = MySqlTypes.labels(type).indexOf("");
        if (empty < 0) {
            return reference;
        }
        String ambiguous = type.startsWith("set")
                ? "({0} + 0) & %s = %s"
                        .formatted(Long.toUnsignedString(-1L >>> (63 - empty)), Long.toUnsignedString(1L << empty))
                : "{0} + 0 = 0";
        return Sql.format("IF(" + ambiguous + ", '" + AMBIGUOUS_MEMBER + "', {0})", reference);
    }

    @Override
    public Sql transport(Sql value, SqlType type) {
        if (type.is(Kind.DOUBLE)) {
            // A sum that has overflowed is otherwise sent as 0.
            return Sql.format("{0} * 1e0", value);
        }
        // The zone is always an offset.
        return type.is(Kind.INSTANT) ? Sql.format("CONCAT({0}, @@time_zone)", value) : exactly(value, type);
    }

    /** An expression in the form in which both drivers deliver it unharmed. */
    public static Sql exactly(Sql value, SqlType type) {
        return switch (type.kind()) {
            // The drivers pass these through the JVM's time zone and calendar, and hide zero dates.
            case DATE, TIME, TIMESTAMP, INSTANT -> Sql.format("CAST({0} AS CHAR)", value);
            // A FLOAT is otherwise sent with six digits.
            case REAL -> Sql.format("{0} * 1e0", value);
            // Bits travel as binary digits, as PostgreSQL writes them.
            case OTHER ->
                MySqlTypes.bits(type) > 0
                        ? Sql.format("LPAD(BIN({0} + 0), " + MySqlTypes.bits(type) + ", '0')", value)
                        : type.toString().regionMatches(true, 0, "year", 0, 4)
                                ? Sql.format("CAST({0} AS CHAR)", value)
                                : value;
            default -> value;
        };
    }

    @Override
    public Sql value(Sql marker, SqlType type) {
        return switch (type.kind()) {
            case DATE -> Sql.format("CAST({0} AS DATE)", marker);
            case TIMESTAMP, INSTANT -> Sql.format("CAST({0} AS DATETIME(6))", marker);
            case REAL, DOUBLE -> Sql.format("({0} * 1e0)", marker);
            default -> marker;
        };
    }

    @Override
    public Spelling collate(Collation collation, Collation.Use use, @Nullable RemoteColumn plain) {
        if (!has(collation) && !collation.isBinaryFor(use)) {
            return Spelling.none("the server has no equivalent of collation %s; declare the column with COLLATE \"C\""
                    .formatted(collation.name()));
        }
        return plain != null ? Spelling.AS_IS : has(collation) ? converted(collation) : binary();
    }

    private boolean has(Collation collation) {
        return collation.id().startsWith("mysql ") && collations.contains(collation.name());
    }

    private Spelling binary() {
        String name = mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
        return converted(MySqlCollations.named(name))
                .onlyIf(collations.contains(name), "the server is too old to compare text exactly");
    }

    private static Spelling converted(Collation collation) {
        return Spelling.of(
                "CONVERT({0} USING " + MySqlCollations.characterSet(collation) + ") COLLATE " + collation.name());
    }

    @Override
    public Fidelity fidelity(RemoteColumn column, SqlType declared, Op op) {
        if (isUtcClock(column, declared) && op.isComparison()) {
            Predicate<Object> portable = value -> Values.convert(value, Kind.TIMESTAMP)
                    .filter(time -> Values.isPortable(((LocalDateTime) time).toInstant(ZoneOffset.UTC)))
                    .isPresent();
            return new Fidelity(portable, op.isOrdering() ? portable : null, true);
        }
        if (op == Op.EQUAL && declared.is(Kind.BOOLEAN) && column.type().is(Kind.INTEGER)) {
            return Fidelity.exactFor(Boolean.FALSE::equals);
        }
        return op.isMatch() ? textFidelity(column, declared, op) : Fidelity.NONE;
    }

    private static Fidelity textFidelity(RemoteColumn column, SqlType declared, Op op) {
        Collation own = column.type().collation();
        Collation wanted = declared.collation();
        if (declared.is(Kind.UUID)) {
            return column.type().is(Kind.UUID) || (own != null && own.name().endsWith("_ci"))
                    ? Fidelity.supersetFor(value -> true)
                    : Fidelity.NONE;
        }
        if (own == null
                || wanted == null
                || !column.type().kind().isText()
                || !wanted.exactEquality()
                || own.equals(wanted)) {
            return Fidelity.NONE;
        }
        boolean padsAsDeclared = !declared.is(Kind.CHAR) || column.type().is(Kind.CHAR);
        // Under other collations, the index range for a prefix can leave out rows that match.
        boolean safeRanges = op != Op.LIKE || own.name().matches("\\w+_(general_ci|swedish_ci|0900_ai_ci)");
        if (!padsAsDeclared || !safeRanges) {
            return Fidelity.NONE;
        }
        // A character that the column cannot hold makes its own comparison fail.
        return Fidelity.supersetFor(
                switch (MySqlCollations.characterSet(own)) {
                    case "utf8mb4" -> value -> true;
                    case "utf8mb3", "utf8" ->
                        value -> value.toString().codePoints().allMatch(Character::isBmpCodePoint);
                    default -> Values::isPrintableAscii;
                });
    }

    @Override
    public Sql ownValue(Sql marker, SqlType type, SqlType declared) {
        return type.is(Kind.INSTANT) && declared.is(Kind.TIMESTAMP)
                ? Sql.format(
                        "({0} + INTERVAL TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW()) SECOND)", value(marker, type))
                : value(marker, type);
    }

    @Override
    public Spelling call(Scalar.Call call) {
        Spelling spelling = OPERATIONS.spelling(call);
        // The name of the binary collation depends on the server.
        return call.op() == Op.DIGITS ? spelling.then(binary()) : spelling;
    }

    /** The bare test of a flag can use an index. */
    private static Spelling equal(Scalar.Call call) {
        return call.part(0).kind() == Kind.BOOLEAN
                        && call.part(1) instanceof Scalar.Constant flag
                        && Boolean.TRUE.equals(flag.value())
                ? Spelling.AS_IS
                : StandardSql.infix(call);
    }

    /** The server's column may be unsigned, or an integer that is declared as a decimal. */
    private static Spelling signed(Scalar.Call call, Spelling operation) {
        if (call.kind() == Kind.DOUBLE) {
            return operation;
        }
        if (call.kind() == Kind.INTEGER) {
            return operation.after(i -> call.part(i).isValue() ? "{0}" : "CAST({0} AS SIGNED)");
        }
        List<String> templates = new ArrayList<>();
        for (int i = 0; i < call.parts().size(); i++) {
            int scale = call.part(i).type().scale();
            boolean laterValue = i > 0 && call.part(i).isValue();
            if (!laterValue && (scale == SqlType.ANY || scale > 30)) {
                return Spelling.none("arithmetic on a decimal of unknown scale; declare its digits");
            }
            templates.add(laterValue || (i > 0 && scale > 0) ? "{0}" : StandardSql.cast("DECIMAL(65," + scale + ")"));
        }
        return operation.after(templates::get);
    }

    /** The server computes in 64 bits. Shifted to the top of them, a narrower result overflows just when the home's would. */
    private static Spelling checked(SqlType type, Spelling result) {
        if (type.is(Kind.DOUBLE)) {
            return result;
        }
        if (type.is(Kind.DECIMAL)) {
            return result.onlyIf(
                    type.size() != SqlType.ANY && type.size() <= 65 && type.scale() <= 30,
                    "the result may have more digits than the server keeps");
        }
        long shift = 1L << (64 - type.size());
        return shift == 1 ? result : result.then("({0} * " + shift + " DIV " + shift + ")");
    }

    private static String truncated(String format) {
        return "CAST(DATE_FORMAT({0}, '" + format + "') AS DATETIME)";
    }

    @Override
    public Sql paging(@Nullable Sql limit, @Nullable Sql offset) {
        return Sql.format(" LIMIT {0}", limit == null ? Sql.text(ALL_ROWS) : limit)
                .then(offset == null ? Sql.EMPTY : Sql.format(" OFFSET {0}", offset));
    }

    @Override
    public RemoteDialect lockingSources() {
        return new MySqlRemoteDialect(mariadb, version, collations, true);
    }

    @Override
    public String sourceLock() {
        return locksSources ? lockClause(false, Query.Wait.BLOCK) : "";
    }

    @Override
    public Spelling lock(boolean exclusive, Query.Wait patience) {
        return Spelling.of(lockClause(exclusive, patience));
    }

    /** MariaDB might otherwise scan another index for each row, and lock all that it passes. */
    @Override
    public Spelling orderedJoin() {
        return Spelling.of("{0} STRAIGHT_JOIN {1} FORCE INDEX (PRIMARY) ON {2}");
    }

    private String lockClause(boolean exclusive, Query.Wait patience) {
        String standard = StandardSql.lock(exclusive, patience);
        return mariadb || version < 80000 ? standard.replace("FOR SHARE", "LOCK IN SHARE MODE") : standard;
    }

    @Override
    public Sql change(String table, String alias, Map<String, Sql> values, List<Sql> others) {
        List<Sql> assignments = values.entrySet().stream()
                .map(value -> Sql.text(alias + "." + value.getKey() + " = ").then(value.getValue()))
                .toList();
        return new Sql.Builder()
                .add((!values.isEmpty() ? "UPDATE " : others.isEmpty() ? "DELETE FROM " : "DELETE " + table + " FROM ")
                        + table)
                .clause(", ", ", ", others)
                .clause(" SET ", ", ", assignments)
                .build();
    }

    @Override
    public String defaultRow(String anyColumn) {
        return " () VALUES ()";
    }

    @Override
    public Optional<List<String>> truncateForGood(List<String> tables, boolean hasIdentity) {
        return Optional.of(
                tables.stream().map(table -> "TRUNCATE TABLE " + table).toList());
    }

    /** The LIMIT makes the server store the rows, and so give them a key for the join. */
    @Override
    public Sql pairs(long[] keys, long[] groups) {
        StringBuilder json = new StringBuilder("[");
        for (int i = 0; i < keys.length; i++) {
            json.append(i > 0 ? ",[" : "[")
                    .append(keys[i])
                    .append(',')
                    .append(groups[i])
                    .append(']');
        }
        return Sql.format(
                "(SELECT k, g FROM JSON_TABLE({0}, '$[*]' COLUMNS (k bigint PATH '$[0]', g bigint PATH '$[1]')) pairs LIMIT "
                        + ALL_ROWS + ")",
                Sql.slot(new Slot.Value(json.append(']').toString(), SqlType.OTHER)));
    }
}
