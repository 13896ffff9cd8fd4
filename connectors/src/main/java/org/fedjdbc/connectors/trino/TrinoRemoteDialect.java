package org.fedjdbc.connectors.trino;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.Bounds;
import org.fedjdbc.rewrite.dialect.Digits;
import org.fedjdbc.rewrite.dialect.FixedPointRemote;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * Trino as a remote. It compares text by code points, but hands bare columns' filters, groups and limits on to a
 * connector, whose database may not. So text is never a bare column here, except in a test that only narrows the scan.
 */
public final class TrinoRemoteDialect extends FixedPointRemote {
    private static final Set<Ability> ABILITIES = EnumSet.of(
            Ability.QUERIES,
            Ability.FULL_JOIN,
            Ability.INTERSECT_AND_EXCEPT,
            Ability.INTERSECT_AND_EXCEPT_ALL,
            Ability.WINDOWS,
            Ability.NULLS_FIRST_AND_LAST,
            Ability.MERGE_ANY_SUBQUERY,
            Ability.STANDARD_IN,
            Ability.FILTERED_EXTREMES,
            Ability.MIXED_TYPES,
            Ability.SUBQUERY_BESIDE_TOTAL);

    /** The driver writes values into the statement, of which a cluster takes a million characters. */
    private static final int MAX_VALUES = 4000;

    private static final int LONGEST_VALUE = 200;
    private static final String OUT_OF_RANGE = "fail(19, 'A float is out of range')";

    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public boolean can(Ability ability) {
        return ABILITIES.contains(ability);
    }

    @Override
    public int maxValues() {
        return MAX_VALUES;
    }

    @Override
    public Sql column(Sql reference, RemoteColumn actual, SqlType declared) {
        SqlType type = actual.type();
        if (declared.kind().isText() && type.kind().isText()) {
            return Sql.format(
                    type.is(Kind.CHAR) || declared.is(Kind.CHAR)
                            ? "rtrim(CAST({0} AS varchar), ' ')"
                            : "concat({0}, '')",
                    reference);
        } else if (declared.is(Kind.BOOLEAN) && type.is(Kind.INTEGER)) {
            return Sql.format("({0} <> 0)", reference);
        } else if (declared.is(Kind.INTEGER) && type.is(Kind.BOOLEAN)) {
            return cast(reference, "BIGINT");
        } else if (!StandardSql.isSameValue(type, declared)
                || (type.kind().isExactNumber() ? type.scale() > Math.max(0, declared.scale()) : type.scale() > 6)) {
            throw StandardSql.mismatch(actual, declared);
        }
        if (TrinoTypes.isUnsure(type)) {
            return Sql.format(
                    "IF(year({0}) NOT BETWEEN 1 AND 9999, fail('A date is outside the years 1 to 9999'), {0})",
                    reference);
        }
        if (declared.is(Kind.DECIMAL) && (!type.is(Kind.DECIMAL) || type.size() > declared.size())) {
            return new Digits(declared.wholeDigits(), declared.scale()).cast(reference);
        }
        return type.is(declared.kind()) ? reference : cast(reference, declared.is(Kind.DOUBLE) ? "DOUBLE" : "BIGINT");
    }

    /** The driver would pass dates through the JVM's zone and calendar. */
    @Override
    public Sql transport(Sql value, SqlType type) {
        String clock = type.scale() > 6 ? "timestamp(9)" : "timestamp(6)";
        return switch (type.kind()) {
            case TIMESTAMP -> cast(cast(value, clock), "varchar");
            case INSTANT ->
                Sql.format("CAST(CAST(({0}) AT TIME ZONE 'UTC' AS " + clock + ") AS varchar) || 'Z'", value);
            case JSON -> Sql.format("json_format({0})", value);
            case DATE, TIME, UUID, OTHER ->
                TrinoTypes.isNested(type)
                        ? Sql.format("json_format(CAST({0} AS json))", value)
                        : cast(value, "varchar");
            default -> value;
        };
    }

    /** The driver gives a number its type, and LIMIT takes no cast. */
    @Override
    public Sql value(Sql marker, SqlType type) {
        return switch (type.kind()) {
            case INTEGER, DECIMAL -> marker;
            case NULL -> Sql.text("NULL");
            case TIMESTAMP -> cast(marker, "timestamp(6)");
            case INSTANT -> cast(marker, "timestamp(6) with time zone");
            case BYTES -> cast(marker, "varbinary");
            case BOOLEAN, REAL, DOUBLE, DATE, UUID -> cast(marker, type.standardName());
            default -> cast(marker, "varchar");
        };
    }

    @Override
    public Sql collate(Sql text, Collation collation, Collation.Use use, @Nullable RemoteColumn plain) {
        return byCodePoints(text, collation, use);
    }

    /** Whatever rules the connector's database has, it finds the rows that are exactly equal. It may not hold other characters. */
    @Override
    public Optional<Predicate<Object>> indexable(RemoteColumn column, SqlType declared, Op op) {
        Collation wanted = declared.collation();
        if (TrinoTypes.isUnsure(column.type())) {
            return narrowing(column, declared, op);
        }
        return op != Op.LIKE
                        && column.type().is(Kind.TEXT)
                        && declared.is(Kind.TEXT)
                        && wanted != null
                        && wanted.exactEquality()
                ? Optional.of(value ->
                        Values.isPrintableAscii(value) && value.toString().length() <= LONGEST_VALUE)
                : Optional.empty();
    }

    /** The connector leaves this to its database, which knows the true values. */
    @Override
    public Optional<Predicate<Object>> narrowing(RemoteColumn column, SqlType declared, Op op) {
        return TrinoTypes.isUnsure(column.type()) && declared.is(column.type().kind())
                ? Optional.of(value -> true)
                : Optional.empty();
    }

    /** Such a join's keys would be handed to the other side's connector. */
    @Override
    public boolean joinsByOwnComparison() {
        return false;
    }

    /** A limit and its offset must add up to an int. */
    @Override
    public long maxCount() {
        return Integer.MAX_VALUE / 4;
    }

    @Override
    public void admit(Scalar scalar, Bounds bounds) {
        super.admit(scalar, bounds);
        if (scalar.isValue()) {
            NotPushable.unless(
                    !(scalar.kind().isText() || scalar.kind() == Kind.BYTES)
                            || bounds.has(
                                    scalar,
                                    value -> (value instanceof byte[] bytes
                                                    ? bytes.length
                                                    : value.toString().length())
                                            <= LONGEST_VALUE),
                    "a value is too long for a cluster's statement");
        } else if (scalar instanceof Scalar.Call call && compares(call.op()) && hasFloat(call.parts())) {
            NotPushable.unless(
                    call.parts().stream().filter(part -> !isBound(part)).count() <= 1,
                    "Trino takes NaN as unequal to itself");
        } else if (scalar instanceof Scalar.Call call && (call.op() == Op.LIKE || call.op() == Op.ROUGHLY_LIKE)) {
            NotPushable.unless(
                    call.parts().size() == 2
                            && bounds.has(
                                    call.part(1),
                                    pattern -> !pattern.toString()
                                            .replaceAll("\\\\[\\\\%_]", "")
                                            .contains("\\")),
                    "Trino lets a pattern escape only its wildcards");
        }
    }

    private static boolean compares(Op op) {
        return op.isComparison() || op == Op.IN || op == Op.NOT_DISTINCT || op == Op.NULLIF;
    }

    private static boolean hasFloat(List<Scalar> values) {
        return has(values, Kind.DOUBLE) || has(values, Kind.REAL);
    }

    /** Such a value is finite. */
    private static boolean isBound(Scalar value) {
        return value instanceof Scalar.Constant || value instanceof Scalar.Argument;
    }

    @Override
    public void admitTogether(List<Scalar> values, Bounds bounds) {
        super.admitTogether(values, bounds);
        values.forEach(this::admitCompared);
    }

    @Override
    public void admitCompared(Scalar value) {
        NotPushable.unless(!value.kind().isFloat(), "Trino does not order NaN as the home does");
    }

    @Override
    public Sql summand(Sql value, SqlType type) {
        if (type.is(Kind.DOUBLE)) {
            // Smaller terms cannot add up to infinity, which Trino would give in place of an error.
            return Sql.format("IF(is_finite({0}) AND abs({0}) > 1e290, " + OUT_OF_RANGE + ", {0})", repeatable(value));
        }
        return type.is(Kind.INTEGER) && type.size() > 32 ? cast(value, "DECIMAL(38,0)") : value;
    }

    @Override
    protected Sql finite(Sql result, List<Sql> operands) {
        return Sql.format(
                "IF(is_infinite({0}) AND is_finite({1}) AND is_finite({2}), " + OUT_OF_RANGE + ", {0})",
                result,
                operands.get(0),
                operands.get(1));
    }

    @Override
    public Sql call(Scalar.Call call, List<Sql> given) {
        List<Sql> operands = withoutNaN(call, aligned(call, given));
        SqlType type = call.type();
        return switch (call.op()) {
            case IS_TRUE -> Sql.format("coalesce({0}, false)", operands);
            case LIKE -> Sql.format("({0} LIKE {1} ESCAPE '\\')", operands);
            case ROUGHLY_IN, ROUGHLY_LIKE -> roughly(call, operands, "regexp_like");
            case WIDEN ->
                type.is(Kind.INTEGER)
                        ? cast(operands.get(0), "BIGINT")
                        : type.is(Kind.TIMESTAMP)
                                ? cast(operands.get(0), "timestamp(6)")
                                : type.kind().isFloat() ? cast(operands.get(0), type.standardName()) : operands.get(0);
            case QUOTIENT -> StandardSql.infix(call, whole(call, operands));
            case LEFT -> Sql.format("substr({0}, 1, {1})", operands);
            case RIGHT -> Sql.format("reverse(substr(reverse({0}), 1, {1}))", operands);
            case LENGTH -> StandardSql.function("length", operands);
            // By itself Trino finds the empty string between all characters.
            case REPLACE ->
                Sql.format(
                        "IF({1} = '', {0} || substr({2}, 1, 0), replace({0}, {1}, {2}))",
                        operands.stream().map(FixedPointRemote::repeatable).toList());
            case ADD_DAYS -> Sql.format("date_add('day', {1}, {0})", operands);
            case DAYS_BETWEEN -> Sql.format("date_diff('day', {1}, {0})", operands);
            // PostgreSQL has no year 0.
            case YEAR ->
                type.is(Kind.INTEGER)
                        ? StandardSql.call(call, operands)
                        : Sql.format("(year({0}) - IF(year({0}) > 0, 0, 1))", repeatable(operands.get(0)));
            case START_OF_YEAR, START_OF_MONTH, START_OF_DAY, START_OF_HOUR -> truncated(call, operands);
            default -> common(call, operands);
        };
    }

    /** To the homes NaN is above every number, so against a finite one it is as good as infinity. */
    private static List<Sql> withoutNaN(Scalar.Call call, List<Sql> operands) {
        return !call.op().isTest() || !compares(call.op())
                ? operands
                : IntStream.range(0, operands.size())
                        .mapToObj(i -> call.part(i).kind().isFloat() && !isBound(call.part(i))
                                ? Sql.format("IF(is_nan({0}), infinity(), {0})", repeatable(operands.get(i)))
                                : operands.get(i))
                        .toList();
    }

    @Override
    public Sql paging(@Nullable Sql limit, @Nullable Sql offset) {
        return (offset == null ? Sql.EMPTY : Sql.format(" OFFSET {0}", offset))
                .then(limit == null ? Sql.EMPTY : Sql.format(" LIMIT {0}", limit));
    }

    @Override
    public String lock(boolean exclusive, Query.Wait patience) {
        throw Refusal.unsupported(
                "Rows that are read from Trino cannot be locked. Leave out the locking clause, or name only other tables in it.");
    }
}
