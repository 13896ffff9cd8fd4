package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.Spelling;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Collation.Use;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;

/** What each place in a statement asks of an expression. Deciding and printing both follow these answers. */
record Operands(Target target, Scope scope) {
    private RemoteDialect dialect() {
        return target.dialect();
    }

    Operand value(Scalar scalar) {
        return new Operand(
                scalar, Operand.Form.COMPUTED, isTest(scalar) ? dialect().asValue() : Spelling.AS_IS);
    }

    Operand condition(Scalar scalar) {
        return new Operand(
                scalar,
                Operand.Form.COMPUTED,
                isTest(scalar) ? Spelling.AS_IS : dialect().asCondition());
    }

    /** A value that is not the operand of a call. */
    Operand result(Scalar scalar) {
        return dialect()
                .obstacleToResult(scalar)
                .map(reason -> Operand.refused(scalar, reason))
                .orElseGet(() -> value(scalar));
    }

    private boolean isTest(Scalar scalar) {
        return (scalar instanceof Call call
                        ? call.op().isTest()
                        : scalar instanceof Scalar.Subquery subquery && subquery.form() != Scalar.Subquery.Form.SCALAR)
                && !scope.isGrouped(scalar);
    }

    /** Whether a whole condition is an IN with a subquery. It then makes no difference whether that is false or unknown. */
    boolean isSearch(Scalar test) {
        return test instanceof Scalar.Subquery in && in.form() == Scalar.Subquery.Form.IN && !scope.isGrouped(in);
    }

    Operand selected(Scalar value, Select.Purpose purpose) {
        return switch (purpose) {
            case PLAIN -> result(value);
            case FETCHED -> fetched(value);
            case STORED -> result(value).then(dialect().stored(value.type()));
            case DISTINCT -> sorted(value, Use.EQUALITY);
            case COMPARED ->
                value.kind().hasEquality() || value.kind() == Kind.NULL ? sought(value) : incomparable(value);
        };
    }

    private Operand fetched(Scalar value) {
        if (value.kind() == Kind.NULL) {
            return Operand.refused(value, "only the home knows the type of a bare NULL");
        }
        return plainColumn(value)
                .map(actual -> new Operand(
                        value,
                        Operand.Form.FETCHED,
                        Spelling.of(sql -> dialect().fetch(sql.get(0), actual, value.type()))))
                .orElseGet(() -> result(value).then(Spelling.of(sql -> dialect().transport(sql.get(0), value.type()))));
    }

    /** A value that meets others of unknown origin, in a subquery or a set operation. */
    Operand sought(Scalar scalar) {
        return result(scalar).then(collation(scalar, Use.EQUALITY, false));
    }

    /** A value that compares by its own collation, if it is text. */
    private Operand collated(Scalar scalar, Use use) {
        if (!(use == Use.ORDER ? scalar.kind().hasOrder() : scalar.kind().hasEquality())) {
            return incomparable(scalar);
        }
        return dialect()
                .obstacleToComparing(scalar)
                .map(reason -> Operand.refused(scalar, reason))
                .orElseGet(() -> result(scalar).then(collation(scalar, use, true)));
    }

    private static Operand incomparable(Scalar scalar) {
        return Operand.refused(scalar, "values of type " + scalar.type() + " are compared only at home");
    }

    /** The same for one that the server sorts, which it may do by a prefix. */
    Operand sorted(Scalar scalar, Use use) {
        int most = dialect().maxSortedLength();
        return (scalar.kind().isText() || scalar.kind() == Kind.BYTES)
                        && most != Integer.MAX_VALUE
                        && target.maxLength(scalar) > most
                ? Operand.refused(scalar, "the server sorts only the start of long strings")
                : collated(scalar, use);
    }

    /** A key in ORDER BY or PARTITION BY. */
    Operand key(Scalar key, Use use) {
        return key.isValue()
                        || (key instanceof Call call
                                && call.op() == Op.WIDEN
                                && call.part(0).isValue())
                ? Operand.refused(key, "the server would take a constant for a position")
                : sorted(key, use);
    }

    /** Whether a key must first be sorted by whether it is NULL. Without NULLS FIRST and NULLS LAST, NULL sorts low. */
    boolean sortsNullsApart(Scalar.SortKey key) {
        return !dialect().can(Ability.NULLS_FIRST_AND_LAST) && key.nullsFirst() == key.descending();
    }

    private Spelling collation(Scalar scalar, Use use, boolean amongItsLike) {
        Collation collation = scalar.type().collation();
        return collation == null
                ? Spelling.AS_IS
                : dialect()
                        .collate(
                                collation,
                                use,
                                amongItsLike ? plainColumn(scalar).orElse(null) : null);
    }

    private Optional<RemoteColumn> plainColumn(Scalar scalar) {
        return scope.isGrouped(scalar) ? Optional.empty() : target.actual(scalar);
    }

    /** Whether a column is NULL does not depend on its type. */
    Operand nullness(Scalar scalar) {
        return isBare(scalar) ? new Operand(scalar, Operand.Form.BARE, Spelling.AS_IS) : value(scalar);
    }

    private boolean isBare(Scalar scalar) {
        return plainColumn(scalar).isPresent()
                && !Target.isRepaired(scalar)
                && (scalar.kind() != Kind.OTHER || dialect().can(Ability.QUERIES));
    }

    /** Of one that has an argument. */
    Operand argument(Aggregate aggregate) {
        Scalar argument = aggregate.parts().get(0);
        Aggregate.Function function = aggregate.function().spelled();
        if (function == Aggregate.Function.MIN || function == Aggregate.Function.MAX) {
            return collated(argument, Use.ORDER);
        }
        Operand operand = aggregate.distinct()
                ? sorted(argument, Use.EQUALITY)
                : aggregate.function() == Aggregate.Function.COUNT ? counted(argument) : summed(argument);
        return function == Aggregate.Function.SUM ? operand.then(dialect().summand(argument.type())) : operand;
    }

    Operand argument(Scalar.Window window, Scalar argument) {
        return switch (window.function()) {
            case "min", "max" -> collated(argument, Use.ORDER);
            case "sum" -> summed(argument).then(dialect().summand(argument.type()));
            default -> summed(argument);
        };
    }

    private Operand counted(Scalar scalar) {
        return isBare(scalar)
                ? new Operand(
                        scalar,
                        Operand.Form.BARE,
                        dialect().counted(target.actual(scalar).orElseThrow()))
                : result(scalar);
    }

    /** The server's column may be a real, whose sum would be rounded. */
    private Operand summed(Scalar argument) {
        return target.actual(argument)
                        .filter(column -> column.type().is(Kind.REAL))
                        .isPresent()
                ? Operand.refused(argument, "the server would sum it in single precision")
                : result(argument);
    }

    /**
     * Whether a subquery must first compute the keys of a grouping. Servers do not see that two expressions with bound
     * values are one, and MySQL's HAVING sees only bare keys.
     */
    boolean needComputing(List<Scalar> keys) {
        return !keys.stream()
                .allMatch(key -> key instanceof ColumnRef column
                        && target.spelling(column).isAsIs()
                        && sorted(key, Use.EQUALITY).spelling().isAsIs());
    }

    List<Operand> of(Call call) {
        List<Scalar> parts = call.parts();
        return switch (call.op()) {
            case AND, OR, NOT, IS_TRUE -> parts.stream().map(this::condition).toList();
            case CASE ->
                IntStream.range(0, parts.size())
                        .mapToObj(
                                i -> i % 2 == 0 && i + 1 < parts.size() ? condition(parts.get(i)) : value(parts.get(i)))
                        .toList();
            case EQUAL, IN, LIKE, NOT_EQUAL, NOT_DISTINCT, NULLIF, REPLACE, POSITION -> compared(parts, Use.EQUALITY);
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> compared(parts, Use.ORDER);
            case UPPER, LOWER, ILIKE -> compared(parts, Use.CASE);
            case IS_NULL -> List.of(nullness(call.part(0)));
            default -> parts.stream().map(this::value).toList();
        };
    }

    private List<Operand> compared(List<Scalar> parts, Use use) {
        List<Scalar> columns = parts.stream().filter(part -> !part.isValue()).toList();
        boolean alike = columns.size() == 1
                || columns.stream()
                                .map(column -> target.actual(column)
                                        .map(actual -> actual.type().collation()))
                                .distinct()
                                .count()
                        == 1;
        List<Operand> operands = new ArrayList<>();
        for (Scalar part : parts) {
            // A bound value takes the collation of what it meets.
            operands.add(
                    isBound(part) && !(columns.isEmpty() && operands.isEmpty())
                            ? value(part)
                            : value(part).then(collation(part, use, alike)));
        }
        return operands;
    }

    /** The type of an IN's values, if they can be bound as one list. */
    Optional<SqlType> listType(Call call) {
        List<Scalar> list =
                call.op() == Op.IN ? call.parts().subList(1, call.parts().size()) : List.of();
        if (list.size() < 2
                || (call.part(0).kind().isText() && !dialect().can(Ability.MIXED_TYPES))
                || !list.stream().allMatch(Operands::isBound)) {
            return Optional.empty();
        }
        if (list.stream().allMatch(value -> value.kind() == list.get(0).kind())) {
            return Optional.of(list.get(0).type());
        }
        return list.stream().allMatch(value -> value.kind().isExactNumber())
                ? Optional.of(SqlType.NUMERIC)
                : Optional.empty();
    }

    /** Whether a limit is a sum that is bound as one value, since MySQL takes no arithmetic there. */
    boolean isTotal(Scalar count) {
        return count instanceof Call sum
                && sum.op() == Op.ADD
                && sum.parts().stream()
                        .allMatch(part -> part.kind() == Kind.INTEGER && target.has(part, Operands::isZeroOrPositive));
    }

    private static boolean isZeroOrPositive(Object value) {
        return value.equals(0L) || Values.isPositive(value);
    }

    private static boolean isBound(Scalar value) {
        return value instanceof Scalar.Constant || value instanceof Scalar.Argument;
    }

    /** A constant that is written as plain digits. They are safe as text, and let the server match one expression with another. */
    static Optional<Long> literal(Scalar value) {
        return value instanceof Scalar.Constant constant
                        && constant.value() instanceof Long number
                        && number > Long.MIN_VALUE
                ? Optional.of(number)
                : Optional.empty();
    }

    static Slot slot(Scalar value) {
        return slot(value, value.type());
    }

    static Slot slot(Scalar value, SqlType type) {
        return value instanceof Scalar.Argument argument
                ? new Slot.Converted(argument.index(), type)
                : new Slot.Value(((Scalar.Constant) value).value(), type);
    }
}
