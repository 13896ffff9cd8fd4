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
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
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

    public static String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public boolean can(Ability ability) {
        return switch (ability) {
            case QUERIES, ANY_SUBQUERY, SUBQUERY_BESIDE_TOTAL, MIXED_TYPES, MANY_ROWS, JOINED_CHANGES, PAGED_LOCKS ->
                true;
            case INTERSECT_AND_EXCEPT -> version >= (mariadb ? 100500 : 80031);
            case WINDOWS -> version >= (mariadb ? 100200 : 80000);
            case INTERSECT_AND_EXCEPT_ALL -> !mariadb && version >= 80031;
            case MERGE_ANY_SUBQUERY, FILTERED_EXTREMES -> !mariadb;
            case INSERT_RETURNING -> mariadb && version >= 100500;
            case FULL_JOIN, STANDARD_IN, READ_CHANGED_TABLE, NULLS_FIRST_AND_LAST, SCALE_PER_VALUE -> false;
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
    public Sql column(Sql reference, RemoteColumn actual, SqlType declared) {
        SqlType type = actual.type();
        if (declared.kind().isText() && (type.kind().isText() || type.is(Kind.ENUM) || type.is(Kind.UUID))) {
            Sql text = declared.is(Kind.CHAR) && !type.is(Kind.CHAR) ? Sql.format("RTRIM({0})", reference) : reference;
            Collation wanted = requireNonNull(declared.collation());
            boolean same = type.kind().isText() && wanted.equals(type.collation());
            // One collation for all text keeps the server from refusing a mix of them.
            return same ? text : has(wanted) ? convert(text, wanted) : convert(text, binary());
        }
        if (declared.is(Kind.UUID) && (type.is(Kind.UUID) || type.kind().isText())) {
            return convert(Sql.format("LOWER({0})", reference), binary());
        }
        if (declared.is(Kind.BOOLEAN) && (isBit(actual) || type.is(Kind.INTEGER))) {
            // As it is, 25 would pass as a condition and yet not equal TRUE.
            return Sql.format("({0} <> 0)", reference);
        }
        if (isBit(actual) && declared.kind().isExactNumber()) {
            return Sql.format("({0} + 0)", reference);
        }
        if (isUtcClock(actual, declared)) {
            return inUtc(reference);
        }
        if (!StandardSql.isSameValue(type, declared)) {
            throw StandardSql.mismatch(actual, declared);
        }
        return reference;
    }

    private static boolean isUtcClock(RemoteColumn column, SqlType declared) {
        return declared.is(Kind.TIMESTAMP) && column.type().is(Kind.INSTANT);
    }

    /** The session may be at any fixed offset. A zero date cannot be converted, and stays. */
    private static Sql inUtc(Sql instant) {
        return Sql.format("COALESCE(CONVERT_TZ({0}, @@time_zone, '+00:00'), {0})", instant);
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
                : exactly(actual.type().is(Kind.INSTANT) ? inUtc(reference) : reference, actual.type());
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
    public Sql collate(Sql text, Collation collation, Collation.Use use, @Nullable RemoteColumn plain) {
        NotPushable.unless(
                has(collation) || collation.isBinaryFor(use),
                "the server has no equivalent of collation %s; declare the column with COLLATE \"C\""
                        .formatted(collation.name()));
        return plain != null ? text : convert(text, has(collation) ? collation : binary());
    }

    private boolean has(Collation collation) {
        return collation.id().startsWith("mysql ") && collations.contains(collation.name());
    }

    private Collation binary() {
        String name = mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
        NotPushable.unless(collations.contains(name), "the server is too old to compare text exactly");
        return MySqlCollations.named(name);
    }

    private static Sql convert(Sql text, Collation collation) {
        return Sql.format(
                "CONVERT({0} USING " + MySqlCollations.characterSet(collation) + ") COLLATE " + collation.name(), text);
    }

    @Override
    public Optional<Predicate<Object>> indexable(RemoteColumn column, SqlType declared, Op op) {
        Collation own = column.type().collation();
        Collation wanted = declared.collation();
        if (declared.is(Kind.UUID)) {
            return column.type().is(Kind.UUID) || (own != null && own.name().endsWith("_ci"))
                    ? Optional.of(value -> true)
                    : Optional.empty();
        }
        if (own == null
                || wanted == null
                || !column.type().kind().isText()
                || !wanted.exactEquality()
                || own.equals(wanted)) {
            return Optional.empty();
        }
        boolean padsAsDeclared = !declared.is(Kind.CHAR) || column.type().is(Kind.CHAR);
        // Under other collations, the index range for a prefix can leave out rows that match.
        boolean safeRanges = op != Op.LIKE || own.name().matches("\\w+_(general_ci|swedish_ci|0900_ai_ci)");
        if (!padsAsDeclared || !safeRanges) {
            return Optional.empty();
        }
        // A character that the column cannot hold makes its own comparison fail.
        return Optional.of(
                switch (MySqlCollations.characterSet(own)) {
                    case "utf8mb4" -> value -> true;
                    case "utf8mb3", "utf8" ->
                        value -> value.toString().codePoints().allMatch(Character::isBmpCodePoint);
                    default -> Values::isPrintableAscii;
                });
    }

    @Override
    public Optional<Predicate<Object>> exactlyIndexable(RemoteColumn column, SqlType declared, Op op) {
        if (isUtcClock(column, declared)) {
            return narrowing(column, declared, op);
        }
        return op == Op.EQUAL && declared.is(Kind.BOOLEAN) && column.type().is(Kind.INTEGER)
                ? Optional.of(Boolean.FALSE::equals)
                : Optional.empty();
    }

    @Override
    public Optional<Predicate<Object>> narrowing(RemoteColumn column, SqlType declared, Op op) {
        return isUtcClock(column, declared) && op.isComparison()
                ? Optional.of(value -> Values.convert(value, Kind.TIMESTAMP)
                        .filter(time -> Values.isPortable(((LocalDateTime) time).toInstant(ZoneOffset.UTC)))
                        .isPresent())
                : Optional.empty();
    }

    @Override
    public Sql ownValue(Sql marker, SqlType type, SqlType declared) {
        return type.is(Kind.INSTANT) && declared.is(Kind.TIMESTAMP)
                ? Sql.format(
                        "({0} + INTERVAL TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW()) SECOND)", value(marker, type))
                : value(marker, type);
    }

    @Override
    public Sql call(Scalar.Call call, List<Sql> operands) {
        return switch (call.op()) {
            case NOT_DISTINCT -> Sql.format("({0} <=> {1})", operands);
            // The bare test can use an index.
            case EQUAL ->
                call.part(0).kind() == Kind.BOOLEAN
                                && call.part(1) instanceof Scalar.Constant flag
                                && Boolean.TRUE.equals(flag.value())
                        ? operands.get(0)
                        : StandardSql.call(call, operands);
            case ROUGHLY_IN ->
                Sql.format(
                        "({0} IN ({1}) OR {2})",
                        folded(operands.get(0)),
                        Sql.join(
                                ", ",
                                operands.subList(1, operands.size()).stream()
                                        .map(value -> Sql.format("RTRIM({0})", value))
                                        .toList()),
                        unusual(operands.get(0)));
            case ROUGHLY_LIKE ->
                Sql.format("({0} LIKE {1} OR {2})", folded(operands.get(0)), operands.get(1), unusual(operands.get(0)));
            case WIDEN -> operands.get(0);
            case ADD, SUBTRACT, MULTIPLY -> checked(call.type(), StandardSql.infix(call, signed(call, operands)));
            case ABS -> checked(call.type(), StandardSql.call(call, signed(call, operands)));
            case DIGITS -> convert(Sql.format("CAST({0} AS SIGNED)", operands), binary());
            case ADD_DAYS_OR_NULL -> Sql.format("({0} + INTERVAL {1} DAY)", operands);
            case QUOTIENT -> Sql.format("({0} DIV {1})", signed(call, operands));
            case REMAINDER -> Sql.format("MOD({0}, {1})", signed(call, operands));
            case CONCAT -> StandardSql.function("CONCAT", operands);
            case START_OF_YEAR -> truncated(operands, "%Y-01-01");
            case START_OF_MONTH -> truncated(operands, "%Y-%m-01");
            case START_OF_DAY -> truncated(operands, "%Y-%m-%d");
            case START_OF_HOUR -> truncated(operands, "%Y-%m-%d %H:00:00");
            case DAYS_BETWEEN -> StandardSql.function("DATEDIFF", operands);
            default -> StandardSql.call(call, operands);
        };
    }

    private static Sql folded(Sql text) {
        return Sql.format("CONVERT({0} USING utf8mb4) COLLATE utf8mb4_general_ci", text);
    }

    private static Sql unusual(Sql text) {
        return Sql.format("CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin REGEXP '[^ -~]'", text);
    }

    /** The server's column may be unsigned, or an integer that is declared as a decimal. */
    private static List<Sql> signed(Scalar.Call call, List<Sql> operands) {
        if (call.kind() == Kind.DOUBLE) {
            return operands;
        }
        List<Sql> signed = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            SqlType type = call.part(i).type();
            if (call.part(i).isValue() && (call.kind() == Kind.INTEGER || i > 0)) {
                signed.add(operands.get(i));
            } else if (call.kind() == Kind.INTEGER) {
                signed.add(Sql.format("CAST({0} AS SIGNED)", operands.get(i)));
            } else {
                NotPushable.unless(
                        type.scale() != SqlType.ANY && type.scale() <= 30,
                        "arithmetic on a decimal of unknown scale; declare its digits");
                signed.add(
                        i > 0 && type.scale() > 0
                                ? operands.get(i)
                                : Sql.format("CAST({0} AS DECIMAL(65," + type.scale() + "))", operands.get(i)));
            }
        }
        return signed;
    }

    /** The server computes in 64 bits. Shifted to the top of them, a narrower result overflows just when the home's would. */
    private static Sql checked(SqlType type, Sql result) {
        if (type.is(Kind.DOUBLE)) {
            return result;
        }
        if (type.is(Kind.DECIMAL)) {
            NotPushable.unless(
                    type.size() != SqlType.ANY && type.size() <= 65 && type.scale() <= 30,
                    "the result may have more digits than the server keeps");
            return result;
        }
        long shift = 1L << (64 - type.size());
        return shift == 1 ? result : Sql.format("({0} * " + shift + " DIV " + shift + ")", result);
    }

    private static Sql truncated(List<Sql> operands, String format) {
        return Sql.format("CAST(DATE_FORMAT({0}, '" + format + "') AS DATETIME)", operands);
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
        return locksSources ? lock(false, Query.Wait.BLOCK) : "";
    }

    @Override
    public String lock(boolean exclusive, Query.Wait patience) {
        String standard = RemoteDialect.super.lock(exclusive, patience);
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
    public List<String> truncateForGood(List<String> tables, boolean hasIdentity) {
        return tables.stream().map(table -> "TRUNCATE TABLE " + table).toList();
    }
}
