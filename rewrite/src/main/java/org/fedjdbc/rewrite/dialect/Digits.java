package org.fedjdbc.rewrite.dialect;

import static org.fedjdbc.rewrite.dialect.Obstacles.unless;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.sql.Slot;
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

    private static final String TOO_MANY = "the result may have more than 38 digits";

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

    /** Why the digits of a value are not known, or are too many. */
    static Optional<String> obstacle(Scalar value, Bounds bounds) {
        return ownObstacle(value, bounds)
                .or(() -> Obstacles.first(sources(value), source -> obstacle(source, bounds)))
                .or(() -> of(value).obstacle());
    }

    /** The same for what holds each of the exact numbers among these. */
    static Optional<String> obstacle(List<Scalar> values, Bounds bounds) {
        return Obstacles.first(exact(values), value -> obstacle(value, bounds))
                .or(() -> common(values).obstacle());
    }

    private Optional<String> obstacle() {
        return unless(whole + scale <= MOST, TOO_MANY);
    }

    private static Optional<String> ownObstacle(Scalar value, Bounds bounds) {
        if (value instanceof Scalar.Constant) {
            return Optional.empty();
        } else if (value.kind() != Kind.DECIMAL) {
            return unless(
                    value.kind() == Kind.INTEGER || value.kind() == Kind.NULL, "the home converts it to a decimal");
        } else if (value.isValue()) {
            return unless(bounds.has(value, GIVEN::hold), "a value has too many digits");
        } else if (value instanceof Scalar.Call || !sources(value).isEmpty()) {
            return Optional.empty();
        } else if (value instanceof Scalar.ColumnRef column) {
            SqlType type = declared(column);
            return unless(
                    type.is(Kind.INTEGER) || fit(type),
                    "a decimal of more than 38 digits, or of any number of them; declare its digits");
        }
        return Optional.of("its digits are not known");
    }

    private static SqlType declared(Scalar.ColumnRef column) {
        return column.relation().attributes().get(column.index()).type();
    }

    /** The values from whose digits those of a decimal follow. */
    private static List<Scalar> sources(Scalar value) {
        if (value.kind() != Kind.DECIMAL || value.isValue()) {
            return List.of();
        } else if (value instanceof Scalar.ColumnRef column
                && column.relation().origin() instanceof Relation.Derived derived) {
            return sources(derived.query(), column.index());
        } else if (value instanceof Scalar.Subquery subquery) {
            return sources(subquery.query(), 0);
        } else if (value instanceof Scalar.Window window) {
            return exact(window.arguments());
        } else if (value instanceof Scalar.Call call) {
            return switch (call.op()) {
                case MULTIPLY -> call.parts();
                case CEILING, FLOOR, ROUND -> List.of(call.part(0));
                default -> exact(call.parts());
            };
        }
        return value.parts();
    }

    private static List<Scalar> sources(QueryNode rows, int field) {
        return rows instanceof SetOperation set
                ? set.operands().stream()
                        .flatMap(operand -> sources(operand, field).stream())
                        .toList()
                : List.of(rows.fields().get(field).value());
    }

    private static List<Scalar> exact(List<Scalar> values) {
        return values.stream().filter(value -> value.kind().isExactNumber()).toList();
    }

    /** Of a value that has no {@link #obstacle}. */
    static Digits of(Scalar value) {
        SqlType type = value.type();
        if (value instanceof Scalar.Constant constant) {
            return ofNumber(constant.value());
        } else if (!type.is(Kind.DECIMAL)) {
            return new Digits(type.is(Kind.NULL) ? 1 : type.size() == SqlType.ANY ? 19 : type.wholeDigits(), 0);
        } else if (value.isValue()) {
            return GIVEN;
        } else if (value instanceof Scalar.Call call) {
            return ofCall(call);
        } else if (value instanceof Scalar.Window window) {
            return common(window.arguments()).aggregated(window.function());
        }
        Digits widest = sources(value).stream()
                .map(Digits::of)
                .reduce(Digits::or)
                .orElseGet(() -> {
                    SqlType column = declared((Scalar.ColumnRef) value);
                    return new Digits(column.wholeDigits(), column.scale());
                });
        return value instanceof Scalar.Aggregate aggregate
                ? widest.aggregated(aggregate.function().name())
                : widest;
    }

    private static Digits ofCall(Scalar.Call call) {
        return switch (call.op()) {
            case MULTIPLY ->
                call.parts().stream()
                        .map(Digits::of)
                        .reduce((one, other) -> new Digits(one.whole + other.whole, one.scale + other.scale))
                        .orElseThrow();
            case ADD, SUBTRACT -> common(call.parts()).longer(1);
            case CEILING, FLOOR, ROUND -> of(call.part(0)).longer(1);
            case YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE -> new Digits(7, 0);
            default -> common(call.parts());
        };
    }

    /** What holds each of the exact numbers among these. */
    static Digits common(List<Scalar> values) {
        return exact(values).stream().map(Digits::of).reduce(new Digits(1, 0), Digits::or);
    }

    private Digits or(Digits other) {
        return new Digits(Math.max(whole, other.whole), Math.max(scale, other.scale));
    }

    Digits longer(int more) {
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

    String template() {
        return StandardSql.cast("DECIMAL(" + (whole + scale) + "," + scale + ")");
    }

    public Spelling cast() {
        return Spelling.of(template()).onlyIf(whole + scale <= MOST, TOO_MANY);
    }
}
