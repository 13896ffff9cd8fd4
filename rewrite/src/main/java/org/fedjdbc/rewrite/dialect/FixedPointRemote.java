package org.fedjdbc.rewrite.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** What the engines share whose decimals have 38 digits, whose floats overflow silently, and whose text has no collations. */
public abstract class FixedPointRemote implements RemoteDialect {
    /** An operand that is checked is written more than once, so nesting must end somewhere. */
    private static final int LONGEST_REPEATED = 2000;

    /** The result of two floats, or an error if it has overflowed. */
    protected abstract Sql finite(Sql result, List<Sql> operands);

    protected static Sql repeatable(Sql operand) {
        NotPushable.unless(operand.toString().length() <= LONGEST_REPEATED, "the expression is too long");
        return operand;
    }

    protected static Sql byCodePoints(Sql text, Collation collation, Collation.Use use) {
        NotPushable.unless(
                collation.isBinaryFor(use),
                use == Collation.Use.CASE
                        ? "only the home knows its rules for upper and lower case"
                        : "the server has no equivalent of collation %s; declare the column with a binary one"
                                .formatted(collation.name()));
        return text;
    }

    /** The calls that these engines spell alike. */
    protected final Sql common(Scalar.Call call, List<Sql> operands) {
        return switch (call.op()) {
            case NOT_DISTINCT -> Sql.format("({0} IS NOT DISTINCT FROM {1})", operands);
            case ADD, SUBTRACT, MULTIPLY, ABS -> arithmetic(call, operands);
            case REMAINDER -> StandardSql.infix(call, whole(call, operands));
            case CEILING, FLOOR, ROUND -> rounded(call, operands);
            case DIGITS -> cast(cast(operands.get(0), "BIGINT"), "VARCHAR");
            case CONCAT -> StandardSql.infix(call, operands);
            // By themselves they trim every kind of Unicode space.
            case TRIM, LTRIM, RTRIM -> Sql.format(call.op() + "({0}, ' ')", operands);
            default -> StandardSql.call(call, operands);
        };
    }

    protected static List<Sql> whole(Scalar.Call division, List<Sql> operands) {
        NotPushable.unless(
                division.kind() == Kind.INTEGER && !has(division.parts(), Kind.DECIMAL), "the home divides decimals");
        return operands;
    }

    /** @param matches the function that tells whether a pattern is found in a text */
    protected static Sql roughly(Scalar.Call call, List<Sql> operands, String matches) {
        Sql test = call.op() == Op.ROUGHLY_LIKE
                ? Sql.format("UPPER({0}) LIKE UPPER({1}) ESCAPE '\\'", operands)
                : Sql.format(
                        "UPPER(RTRIM({0}, ' ')) IN ({1})",
                        operands.get(0),
                        Sql.join(
                                ", ",
                                operands.stream()
                                        .skip(1)
                                        .map(value -> Sql.format("UPPER(RTRIM({0}, ' '))", value))
                                        .toList()));
        return Sql.format("({0} OR " + matches + "({1}, '[^ -~]'))", test, operands.get(0));
    }

    protected static Sql truncated(Scalar.Call call, List<Sql> operands) {
        return Sql.format("date_trunc('" + call.op().name().substring("START_OF_".length()) + "', {0})", operands);
    }

    @Override
    public void admit(Scalar scalar, Bounds bounds) {
        List<Scalar> parts = scalar.isValue()
                ? List.of()
                : scalar instanceof Scalar.Window window ? window.arguments() : scalar.parts();
        if (scalar.kind() == Kind.DECIMAL) {
            Digits.of(scalar, bounds::has);
        }
        if (has(parts, Kind.DECIMAL)) {
            NotPushable.unless(
                    !scalar.kind().isFloat() && !has(parts, Kind.DOUBLE) && !has(parts, Kind.REAL),
                    "the server rounds a decimal to a float in its own way");
            Digits.common(parts, bounds::has);
        }
        if (scalar instanceof Scalar.Window) {
            admitTogether(parts, bounds);
        }
    }

    @Override
    public void admitTogether(List<Scalar> values, Bounds bounds) {
        if (has(values, Kind.DECIMAL)) {
            Digits.common(values, bounds::has);
            NotPushable.unless(
                    values.stream()
                                    .filter(value -> value.kind() == Kind.DECIMAL)
                                    .map(value -> Digits.of(value, FixedPointRemote::admitted)
                                            .scale())
                                    .distinct()
                                    .count()
                            == 1,
                    "the server might round one of the decimals to match the other");
        }
        NotPushable.unless(
                values.stream().noneMatch(value -> value.kind().isFloat())
                        || values.stream().map(Scalar::kind).distinct().count() == 1,
                "the server converts to a float in its own way");
    }

    /** For a call that is being written, whose parameters {@link #admit} has already checked. */
    @SuppressWarnings("UnusedVariable")
    private static boolean admitted(Scalar value, Predicate<Object> trait) {
        return true;
    }

    protected static boolean has(List<Scalar> values, Kind kind) {
        return values.stream().anyMatch(value -> value.kind() == kind);
    }

    protected static Sql cast(Sql value, String type) {
        return Sql.format("CAST({0} AS " + type + ")", value);
    }

    /** Casts numbers that meet to one type, so that the server does not choose a narrower one. */
    protected static List<Sql> aligned(Scalar.Call call, List<Sql> operands) {
        boolean meet = call.op().compareTo(Op.EQUAL) >= 0 && call.op().compareTo(Op.SUBTRACT) <= 0;
        List<Scalar> parts = call.parts();
        boolean floats = has(parts, Kind.DOUBLE) || (has(parts, Kind.REAL) && has(parts, Kind.INTEGER));
        if (!meet || !(floats || has(parts, Kind.DECIMAL))) {
            return operands;
        }
        Digits digits = Digits.common(call.kind() == Kind.DECIMAL ? List.of(call) : parts, FixedPointRemote::admitted);
        return IntStream.range(0, operands.size())
                .mapToObj(i -> !parts.get(i).kind().isExactNumber()
                                && !parts.get(i).kind().isFloat()
                        ? operands.get(i)
                        : floats ? cast(operands.get(i), "DOUBLE") : digits.cast(operands.get(i)))
                .toList();
    }

    private Sql arithmetic(Scalar.Call call, List<Sql> operands) {
        SqlType type = call.type();
        Function<List<Sql>, Sql> apply =
                each -> call.op() == Op.ABS ? StandardSql.call(call, each) : StandardSql.infix(call, each);
        if (type.is(Kind.DECIMAL)) {
            Digits result = Digits.of(call, FixedPointRemote::admitted);
            return result.cast(apply.apply(IntStream.range(0, operands.size())
                    .mapToObj(i -> {
                        int scale = call.op() == Op.MULTIPLY
                                ? Digits.of(call.part(i), FixedPointRemote::admitted)
                                        .scale()
                                : result.scale();
                        return new Digits(result.whole() + result.scale() - scale, scale).cast(operands.get(i));
                    })
                    .toList()));
        }
        if (type.is(Kind.INTEGER)) {
            NotPushable.unless(
                    !type.unsigned() && Set.of(16, 32, 64).contains(type.size()), "the server has no such integer");
            return cast(
                    apply.apply(operands.stream()
                            .map(operand -> cast(operand, "BIGINT"))
                            .toList()),
                    type.standardName());
        }
        NotPushable.unless(type.is(Kind.DOUBLE), "the home computes in single precision");
        List<Sql> doubles =
                operands.stream().map(operand -> cast(operand, "DOUBLE")).toList();
        Sql result = apply.apply(doubles);
        return call.op() == Op.ABS ? result : finite(repeatable(result), doubles);
    }

    private static Sql rounded(Scalar.Call call, List<Sql> operands) {
        NotPushable.unless(call.part(0).kind().isExactNumber(), "the home rounds floats");
        NotPushable.unless(
                operands.size() == 1
                        || (call.part(1) instanceof Scalar.Constant places
                                && places.value() instanceof Long count
                                && count >= 0
                                && count < 38),
                "the server rounds only to a constant number of decimal places");
        Digits digits = Digits.of(call.part(0), FixedPointRemote::admitted);
        Digits longer = new Digits(digits.whole() + 1, digits.scale());
        List<Sql> exact = new ArrayList<>(operands);
        exact.set(0, longer.cast(operands.get(0)));
        return call.kind() == Kind.INTEGER
                ? cast(StandardSql.call(call, exact), "BIGINT")
                : longer.cast(StandardSql.call(call, exact));
    }
}
