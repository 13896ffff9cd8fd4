package org.fedjdbc.connectors.files;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.fedjdbc.rewrite.dialect.Digits;
import org.fedjdbc.rewrite.dialect.FixedPointRemote;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Files as a remote: the SQL of the embedded DuckDB that their rows flow through. */
public final class FilesRemoteDialect extends FixedPointRemote {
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
            Ability.ANY_SUBQUERY);

    /** Whether DuckDB computes with the values of a column. If not, it only passes their text on. */
    public static boolean computesWith(SqlType declared) {
        return declared.is(Kind.DECIMAL)
                ? Digits.fit(declared)
                : declared.kind().hasEquality();
    }

    @Override
    public boolean can(Ability ability) {
        return ABILITIES.contains(ability);
    }

    @Override
    public boolean holdsFiles() {
        return true;
    }

    @Override
    public int maxValues() {
        return 10_000;
    }

    @Override
    public Sql column(Sql reference, RemoteColumn actual, SqlType declared) {
        NotPushable.unless(
                computesWith(declared),
                declared.is(Kind.DECIMAL)
                        ? "column %s may have more than 38 digits; declare its digits".formatted(actual.name())
                        : "values of type %s are compared only at home".formatted(declared));
        return reference;
    }

    /** The driver would pass dates through the JVM's zone and calendar. */
    @Override
    public Sql transport(Sql value, SqlType type) {
        return type.kind().isCalendar() || type.is(Kind.INSTANT) ? Sql.format("CAST({0} AS VARCHAR)", value) : value;
    }

    @Override
    public Sql value(Sql marker, SqlType type) {
        return switch (type.kind()) {
            case DECIMAL -> Digits.of(marker.slots().get(0)).cast(marker);
            case NULL -> Sql.text("NULL");
            case BOOLEAN, REAL, DOUBLE, DATE, TIMESTAMP, INSTANT -> cast(marker, type.standardName());
            case INTEGER -> cast(marker, "BIGINT");
            default -> cast(marker, "VARCHAR");
        };
    }

    @Override
    public Sql collate(Sql text, Collation collation, Collation.Use use, @Nullable RemoteColumn plain) {
        return byCodePoints(text, collation, use);
    }

    @Override
    public Sql call(Scalar.Call call, List<Sql> given) {
        List<Sql> operands = aligned(call, given);
        SqlType type = call.type();
        return switch (call.op()) {
            case LIKE ->
                operands.size() == 2
                        ? Sql.format("({0} LIKE {1} ESCAPE '\\')", operands)
                        : StandardSql.call(call, operands);
            case ROUGHLY_IN, ROUGHLY_LIKE -> roughly(call, operands, "regexp_matches");
            case WIDEN ->
                type.is(Kind.INTEGER)
                        ? cast(operands.get(0), "BIGINT")
                        : type.is(Kind.DECIMAL) || type.kind().isText()
                                ? operands.get(0)
                                : cast(operands.get(0), type.standardName());
            case QUOTIENT -> Sql.format("({0} // {1})", whole(call, operands));
            case DAYS_BETWEEN -> StandardSql.infix(call, operands);
            case ADD_DAYS ->
                Sql.format(
                        type.is(Kind.DATE) ? "({0} + CAST({1} AS INTEGER))" : "({0} + to_days(CAST({1} AS INTEGER)))",
                        operands);
            case YEAR ->
                type.is(Kind.INTEGER) ? StandardSql.call(call, operands) : Sql.format("fed_year({0})", operands);
            case START_OF_YEAR, START_OF_MONTH, START_OF_DAY, START_OF_HOUR ->
                cast(truncated(call, operands), type.standardName());
            default -> common(call, operands);
        };
    }

    @Override
    protected Sql finite(Sql result, List<Sql> operands) {
        return Sql.format("fed_finite({0}, {1})", result, Sql.join(", ", operands));
    }

    /** The definitions of the functions that this dialect calls and DuckDB lacks. */
    public static List<String> macros() {
        return List.of(
                "CREATE MACRO fed_finite(r, a, b) AS CASE WHEN isinf(r) AND isfinite(a) AND isfinite(b) THEN error('Overflow in a float') ELSE r END",
                // PostgreSQL has no year 0.
                """
                CREATE MACRO fed_year(d) AS CASE WHEN isinf(d) THEN error('The year of an infinite date is known only with fed.pushdown=off')
                  WHEN year(d) > 0 THEN year(d) ELSE year(d) - 1 END""");
    }

    @Override
    public Sql paging(@Nullable Sql limit, @Nullable Sql offset) {
        return (limit == null ? Sql.EMPTY : Sql.format(" LIMIT {0}", limit))
                .then(offset == null ? Sql.EMPTY : Sql.format(" OFFSET {0}", offset));
    }

    @Override
    public String lock(boolean exclusive, Query.Wait patience) {
        throw Refusal.unsupported(
                "Rows in files cannot be locked. Leave out the locking clause, or name only other tables in it.");
    }
}
