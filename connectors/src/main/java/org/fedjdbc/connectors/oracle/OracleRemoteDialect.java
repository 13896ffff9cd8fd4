package org.fedjdbc.connectors.oracle;

import static org.fedjdbc.rewrite.dialect.Obstacles.unless;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.Bounds;
import org.fedjdbc.rewrite.dialect.Fidelity;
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
 * Oracle as a remote. Truth values are the numbers 1 and 0, and text is written as {@link OracleText} describes.
 *
 * @param version the first part of it, such as 19
 * @param unicode whether the character set is AL32UTF8, whose binary order is that of code points
 * @param collations whether columns can have collations of their own, and so whether COLLATE is allowed
 * @param lockWait in seconds; zero for no limit
 */
public record OracleRemoteDialect(int version, boolean unicode, boolean collations, long lockWait)
        implements RemoteDialect {
    static final int DIGITS = 38;
    static final String EMPTY_IS_NULL = "Oracle takes an empty string as NULL";
    /** Those that a sum needs beyond its terms', for ten billion rows. */
    private static final int CARRY_DIGITS = 10;

    private static final int MAX_RAW = 2000;
    private static final int MAX_REPEATED_TERMS = 2000;
    private static final Spelling AS_VALUE = Spelling.of("CASE WHEN {0} THEN 1 WHEN NOT {0} THEN 0 END");
    private static final String IN_BINARY = "({0} COLLATE BINARY)";

    @Override
    public boolean can(Ability ability) {
        return switch (ability) {
            case QUERIES,
                    ANY_SUBQUERY,
                    FULL_JOIN,
                    INTERSECT_AND_EXCEPT,
                    WINDOWS,
                    DISTINCT_WINDOWS,
                    NULLS_FIRST_AND_LAST,
                    MERGE_ANY_SUBQUERY,
                    FILTERED_EXTREMES,
                    STANDARD_IN,
                    READ_CHANGED_TABLE -> true;
            case ROW_LISTS, KEY_TABLES, SHARED_WITH, INTERSECT_AND_EXCEPT_ALL -> version >= 21;
            case INSERT_RETURNING,
                    SUBQUERY_BESIDE_TOTAL,
                    SCALE_PER_VALUE,
                    MIXED_TYPES,
                    MANY_ROWS,
                    JOINED_CHANGES,
                    PAGED_LOCKS,
                    LOCKS_AFTER_SORTING -> false;
        };
    }

    @Override
    public int maxValues() {
        return 65_000;
    }

    @Override
    public Optional<String> obstacleToRepeating(long terms) {
        return unless(terms <= MAX_REPEATED_TERMS, "it is nested too deeply for Oracle");
    }

    @Override
    public Spelling column(RemoteColumn actual, SqlType declared) {
        SqlType type = actual.type();
        if (OracleTypes.isLarge(type)) {
            return Spelling.none("Oracle does not compute on a " + type);
        }
        if (declared.kind().isText() && type.kind().isText()) {
            return text(actual, declared);
        }
        if (type.is(Kind.BOOLEAN)
                && (declared.is(Kind.BOOLEAN) || declared.kind().isExactNumber())) {
            return AS_VALUE;
        }
        if (declared.is(Kind.BOOLEAN) && type.is(Kind.DECIMAL)) {
            // Any number but 0 is true, in every test alike.
            return Spelling.of("ABS(SIGN({0}))");
        }
        boolean stored = switch (declared.kind()) {
            case DATE -> type.is(Kind.TIMESTAMP);
            case UUID -> type.is(Kind.BYTES) && type.size() == 16;
            default -> false;
        };
        return stored ? Spelling.AS_IS : StandardSql.unconverted(actual, declared);
    }

    private Spelling text(RemoteColumn actual, SqlType declared) {
        SqlType type = actual.type();
        boolean national = OracleTypes.isNational(type);
        if (type.is(Kind.CHAR) && !declared.is(Kind.CHAR)) {
            return Spelling.none("column %s is %s on the server, where blanks would become NULL; declare it char"
                    .formatted(actual.name(), type));
        } else if (national && !unicode) {
            return Spelling.none("the server's character set cannot hold all of a " + type);
        }
        // National text does not mix with other text, and sorts by UTF-16.
        return Spelling.of(national ? "TO_CHAR({0})" : "{0}")
                .then(isBinary(type) ? "{0}" : IN_BINARY)
                .then(declared.is(Kind.CHAR) ? OracleText.DOT_PADDED : "{0}")
                .onlyIf(
                        !(national || declared.is(Kind.CHAR))
                                || (type.size() != SqlType.ANY && type.size() <= OracleText.MAX_LENGTH),
                        OracleText.TOO_LONG);
    }

    private static boolean isBinary(SqlType type) {
        return type.collation() != null && type.collation().exactEquality();
    }

    @Override
    public Sql fetch(Sql reference, RemoteColumn actual, SqlType declared) {
        return Sql.format(
                switch (actual.typeName()) {
                    case "XMLTYPE" -> "XMLSERIALIZE(CONTENT {0} AS CLOB)";
                    case "JSON" -> "JSON_SERIALIZE({0} RETURNING CLOB)";
                    case "BFILE" -> "TO_BLOB({0})";
                    default -> "{0}";
                },
                actual.type().is(Kind.INSTANT) ? transport(reference, actual.type()) : reference);
    }

    @Override
    public Sql transport(Sql value, SqlType type) {
        // An offset needs no zone rules, which the driver's may differ in.
        return type.is(Kind.INSTANT)
                ? Sql.format("FROM_TZ(SYS_EXTRACT_UTC({0}), '+00:00')", value)
                : type.is(Kind.CHAR) ? Sql.format(OracleText.PADDED, value) : value;
    }

    @Override
    public Spelling stored(SqlType type) {
        return type.is(Kind.CHAR) ? Spelling.of(OracleText.ASSIGNED) : Spelling.AS_IS;
    }

    @Override
    public Sql value(Sql marker, SqlType type) {
        if (OracleTypes.isNamed(type, "CHAR", "NCHAR")) {
            // Only two values of fixed length are compared without regard to padding.
            return cast(marker, type + "(" + type.size() + (OracleTypes.isNational(type) ? ")" : " CHAR)"));
        }
        return switch (type.kind()) {
            case CHAR -> Sql.format(OracleText.DOT_PADDED, marker);
            case DATE -> cast(marker, "DATE");
            case TIMESTAMP -> cast(marker, OracleTypes.isNamed(type, "DATE") ? "DATE" : "TIMESTAMP");
            case INSTANT ->
                cast(
                        marker,
                        OracleTypes.isNamed(type, OracleTypes.LOCAL_INSTANT)
                                ? OracleTypes.LOCAL_INSTANT
                                : "TIMESTAMP WITH TIME ZONE");
            default -> marker;
        };
    }

    private static Sql cast(Sql value, String type) {
        return Sql.format("CAST({0} AS " + type + ")", value);
    }

    @Override
    public Sql key(Sql marker, RemoteColumn column) {
        return value(marker, column.type());
    }

    @Override
    public Sql cell(Sql marker, RemoteColumn column) {
        return Sql.format(
                switch (column.typeName()) {
                    case "XMLTYPE" -> "XMLPARSE(CONTENT {0})";
                    case "INTERVAL YEAR TO MONTH" -> "TO_YMINTERVAL({0})";
                    case "INTERVAL DAY TO SECOND" -> "TO_DSINTERVAL({0})";
                    default -> "{0}";
                },
                marker);
    }

    @Override
    public Spelling asValue() {
        return AS_VALUE;
    }

    @Override
    public Spelling asCondition() {
        return Spelling.of("({0} = 1)");
    }

    @Override
    public Spelling counted(RemoteColumn column) {
        return Spelling.of(
                        column.type().kind().hasEquality() && !OracleTypes.isLarge(column.type())
                                ? "{0}"
                                : "CASE WHEN {0} IS NOT NULL THEN 1 END")
                .onlyIf(!OracleTypes.isNamed(column.type(), "LONG", "LONG RAW"), "Oracle does not count a LONG");
    }

    @Override
    public Optional<String> obstacle(Scalar scalar, Bounds bounds) {
        if (scalar.isValue()) {
            // An empty constant is written as a dot.
            boolean mayBeEmpty =
                    scalar.kind() == Kind.CHAR || (scalar instanceof Scalar.Constant && scalar.kind() == Kind.TEXT);
            return unless(mayBeEmpty || bounds.has(scalar, value -> !isEmpty(value)), EMPTY_IS_NULL)
                    .or(() -> unless(
                            bounds.has(
                                    scalar,
                                    value -> holds(value)
                                            && (unicode
                                                    || !(value instanceof String)
                                                    || Values.isPrintableAscii(value))),
                            "Oracle cannot hold the value"));
        } else if (scalar instanceof Scalar.Call call) {
            return unless(OracleText.isShortEnough(call, bounds), OracleText.TOO_LONG)
                    .or(() -> textObstacle(call, bounds));
        } else if (scalar instanceof Scalar.Aggregate aggregate
                && aggregate.function().name().endsWith("SUM")) {
            return sumObstacle(scalar.parts().get(0).type());
        }
        return scalar instanceof Scalar.Window window ? windowObstacle(window) : Optional.empty();
    }

    private static boolean isEmpty(Object value) {
        return value.equals("") || (value instanceof byte[] bytes && bytes.length == 0);
    }

    private static boolean holds(Object value) {
        if (value instanceof String text && text.length() > OracleText.MAX_LENGTH) {
            return false;
        } else if (value instanceof BigDecimal number) {
            return number.precision() <= DIGITS && OracleTypes.isInRange(number);
        } else if (value instanceof byte[] bytes) {
            return bytes.length <= MAX_RAW;
        } else if (value instanceof Instant instant) {
            return holds(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
        }
        return Values.convert(value, Kind.TIMESTAMP)
                .map(time -> OracleTypes.isOnCalendar(((LocalDateTime) time).toLocalDate()))
                .orElse(true);
    }

    private Optional<String> textObstacle(Scalar.Call call, Bounds bounds) {
        return switch (call.op()) {
            case LIKE, ROUGHLY_LIKE ->
                unless(
                        bounds.has(call.part(1), pattern -> isPattern(pattern, OracleText.escape(call))),
                        "Oracle would read the pattern otherwise");
            case LENGTH, SUBSTRING, LEFT, RIGHT, POSITION ->
                unless(unicode, "the server's character set is not AL32UTF8");
            default -> Optional.empty();
        };
    }

    /** In the character set UTF8, an emoji is two characters. */
    private boolean isPattern(Object pattern, String escape) {
        return OracleText.isPattern(pattern, escape)
                && (unicode || !pattern.toString().contains("_"));
    }

    private static Optional<String> sumObstacle(SqlType term) {
        return unless(
                !term.is(Kind.DECIMAL) || (term.size() != SqlType.ANY && term.size() + CARRY_DIGITS <= DIGITS),
                "the sum may have more digits than Oracle keeps; declare the column with at most 28");
    }

    private static Optional<String> windowObstacle(Scalar.Window window) {
        return unless(
                        !window.orderBy().isEmpty()
                                || (window.frame().isEmpty()
                                        && !window.function().matches("row_number|.*rank|lag|lead")),
                        "Oracle needs an ORDER BY in this window")
                .or(() -> unless(!window.frame().matches(".*(groups|exclude).*"), "Oracle has no such window frame"))
                .or(() -> window.function().equals("sum")
                        ? sumObstacle(window.arguments().get(0).type())
                        : Optional.empty());
    }

    @Override
    public Optional<String> obstacleToResult(Scalar scalar) {
        return unless(scalar.kind() != Kind.TEXT || !OracleText.isDotted(scalar), EMPTY_IS_NULL);
    }

    @Override
    public Spelling collate(Collation collation, Collation.Use use, @Nullable RemoteColumn plain) {
        return !collation.isBinaryFor(use)
                ? StandardSql.lacking(collation)
                : Spelling.of(collations && plain == null ? IN_BINARY : "{0}")
                        .onlyIf(unicode || use != Collation.Use.ORDER, "the server's character set is not AL32UTF8");
    }

    @Override
    public Fidelity fidelity(RemoteColumn column, SqlType declared, Op op) {
        SqlType type = column.type();
        if (declared.kind().isCalendar() && OracleTypes.isNamed(type, "DATE")) {
            return Fidelity.exactFor(value -> holds(value)
                    && Values.convert(value, Kind.TIMESTAMP)
                            .filter(time -> ((LocalDateTime) time).getNano() == 0)
                            .isPresent());
        }
        if (declared.is(Kind.INSTANT) && type.is(Kind.INSTANT)) {
            return Fidelity.exactFor(OracleRemoteDialect::holds);
        }
        boolean sameStrings = type.collation() != null
                && declared.collation() != null
                && declared.collation().exactEquality()
                && (type.is(Kind.CHAR) ? op != Op.LIKE : declared.is(Kind.TEXT));
        if (op.isOrdering() || !sameStrings) {
            return Fidelity.NONE;
        }
        // Under a column's own collation, a pattern may match fewer rows. And LIKE would need its escape character.
        Predicate<Object> fits = op == Op.LIKE
                ? value -> isBinary(type) && holds(value) && !value.toString().contains("\\") && isPattern(value, "\\")
                : value ->
                        holds(value) && (!type.is(Kind.CHAR) || value.toString().length() <= type.size());
        Predicate<Object> kept =
                type.is(Kind.CHAR) ? value -> !value.toString().endsWith(" ") : value -> !value.equals("");
        return new Fidelity(isBinary(type) ? kept.and(fits) : null, op.isMatch() ? fits : null, true);
    }

    @Override
    public Spelling call(Scalar.Call call) {
        return OracleCalls.OPERATIONS.spelling(call);
    }

    @Override
    public Sql in(Sql subject, List<Slot> values, SqlType type) {
        return OracleCalls.lists(Stream.concat(
                        Stream.of(subject), values.stream().map(slot -> value(Sql.slot(slot), type)))
                .toList());
    }

    @Override
    public String setOperator(String standard) {
        return standard.equals("EXCEPT") ? "MINUS" : standard;
    }

    @Override
    public String noTable() {
        return " FROM DUAL";
    }

    @Override
    public Spelling asOf(boolean scn) {
        return Spelling.of(scn ? " AS OF SCN ({0})" : " AS OF TIMESTAMP ({0})");
    }

    @Override
    public Sql paging(@Nullable Sql limit, @Nullable Sql offset) {
        return (offset == null ? Sql.EMPTY : Sql.format(" OFFSET {0} ROWS", offset))
                .then(limit == null ? Sql.EMPTY : Sql.format(" FETCH FIRST {0} ROWS ONLY", limit));
    }

    /** Oracle has no shared row locks. */
    @Override
    public Spelling lock(boolean exclusive, Query.Wait patience) {
        return Spelling.of(StandardSql.lock(true, patience)
                + (patience == Query.Wait.BLOCK && lockWait > 0 ? " WAIT " + lockWait : ""));
    }

    @Override
    public String defaultRow(String anyColumn) {
        return " (" + anyColumn + ") VALUES (DEFAULT)";
    }

    @Override
    public Optional<String> rowAddress() {
        return Optional.of("ROWID");
    }
}
