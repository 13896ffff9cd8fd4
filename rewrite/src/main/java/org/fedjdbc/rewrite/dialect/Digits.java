package org.fedjdbc.rewrite.dialect;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * The most digits that an exact number can have before and after the point. DuckDB and Trino have 38 in all, and to keep
 * within them they round or fail where a home would not, so they are sent only what provably fits.
 */
public record Digits(int whole, int scale) {
    private static final int MOST = 38;
    /** What a parameter is taken to need. A larger one gets another plan. */
    private static final Digits GIVEN = new Digits(18, 8);
    /** A sum of a trillion rows. */
    private static final int SUMMED = 12;

    public Digits {
        NotPushable.unless(whole + scale <= MOST, "the result may have more than 38 digits");
    }

    /** Whether a column of this type has few enough digits. */
    public static boolean fit(SqlType type) {
        return type.size() != SqlType.ANY && type.size() <= MOST && type.scale() != SqlType.ANY;
    }

    public static Digits of(Slot value) {
        return value instanceof Slot.Value constant ? ofNumber(constant.value()) : GIVEN;
    }

    private static Digits ofNumber(@Nullable Object value) {
        BigDecimal number = value == null ? BigDecimal.ZERO : new BigDecimal(value.toString());
        return new Digits(Math.max(1, number.precision() - number.scale()), Math.max(0, number.scale()));
    }

    /** @param has checks what is assumed of a parameter */
    static Digits of(Scalar value, BiPredicate<Scalar, Predicate<Object>> has) {
        if (value instanceof Scalar.Constant constant) {
            return ofNumber(constant.value());
        } else if (!value.type().is(Kind.DECIMAL)) {
            NotPushable.unless(
                    value.kind() == Kind.INTEGER || value.kind() == Kind.NULL, "the home converts it to a decimal");
            return new Digits(
                    value.kind() == Kind.NULL
                            ? 1
                            : value.type().size() == SqlType.ANY
                                    ? 19
                                    : value.type().wholeDigits(),
                    0);
        } else if (value.isValue()) {
            NotPushable.unless(has.test(value, GIVEN::hold), "a value has too many digits");
            return GIVEN;
        } else if (value instanceof Scalar.ColumnRef column) {
            if (column.relation().origin() instanceof Relation.Derived derived) {
                return of(derived.query(), column.index(), has);
            }
            SqlType type = column.relation().attributes().get(column.index()).type();
            NotPushable.unless(
                    type.is(Kind.INTEGER) || fit(type),
                    "a decimal of more than 38 digits, or of any number of them; declare its digits");
            return new Digits(type.wholeDigits(), type.scale());
        } else if (value instanceof Scalar.Subquery subquery) {
            return of(subquery.query(), 0, has);
        } else if (value instanceof Scalar.Aggregate aggregate
                && !aggregate.parts().isEmpty()) {
            return of(aggregate.parts().get(0), has)
                    .aggregated(aggregate.function().name());
        } else if (value instanceof Scalar.Window window && !window.arguments().isEmpty()) {
            return common(window.arguments(), has).aggregated(window.function());
        } else if (value instanceof Scalar.Call call) {
            return ofCall(call, has);
        }
        throw new NotPushable(value instanceof Scalar.HomeOnly odd ? odd.reason() : "its digits are not known");
    }

    private static Digits of(QueryNode rows, int field, BiPredicate<Scalar, Predicate<Object>> has) {
        return rows instanceof SetOperation set
                ? set.operands().stream()
                        .map(operand -> of(operand, field, has))
                        .reduce(Digits::or)
                        .orElseThrow()
                : of(rows.fields().get(field).value(), has);
    }

    private static Digits ofCall(Scalar.Call call, BiPredicate<Scalar, Predicate<Object>> has) {
        return switch (call.op()) {
            case MULTIPLY ->
                call.parts().stream()
                        .map(part -> of(part, has))
                        .reduce((one, other) -> new Digits(one.whole + other.whole, one.scale + other.scale))
                        .orElseThrow();
            case ADD, SUBTRACT -> common(call.parts(), has).longer(1);
            case CEILING, FLOOR, ROUND -> of(call.part(0), has).longer(1);
            case YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE -> new Digits(7, 0);
            default -> common(call.parts(), has);
        };
    }

    /** What holds each of the exact numbers among these. */
    static Digits common(List<Scalar> values, BiPredicate<Scalar, Predicate<Object>> has) {
        return values.stream()
                .filter(value -> value.kind().isExactNumber())
                .map(value -> of(value, has))
                .reduce(new Digits(1, 0), Digits::or);
    }

    private Digits or(Digits other) {
        return new Digits(Math.max(whole, other.whole), Math.max(scale, other.scale));
    }

    private Digits longer(int more) {
        return new Digits(whole + more, scale);
    }

    private Digits aggregated(String function) {
        return function.toLowerCase(Locale.ROOT).endsWith("sum") ? longer(SUMMED) : this;
    }

    private boolean hold(Object value) {
        if (!(value instanceof BigDecimal || value instanceof Long)) {
            return false;
        }
        BigDecimal number = new BigDecimal(value.toString());
        return number.scale() <= scale && number.precision() - number.scale() <= whole;
    }

    public Sql cast(Sql value) {
        return Sql.format("CAST({0} AS DECIMAL(" + (whole + scale) + "," + scale + "))", value);
    }
}
