package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** The meanings of aggregate and window functions. */
public final class Aggregates {
    private final HomeDialect home;
    private final Coercions coercions;

    Aggregates(HomeDialect home, Coercions coercions) {
        this.home = home;
        this.coercions = coercions;
    }

    /** Null if its use with such arguments has no sure meaning. */
    @Nullable
    Aggregate aggregate(Builtin builtin, boolean distinct, List<Scalar> arguments, @Nullable Scalar filter) {
        Aggregate.Function function = Aggregate.Function.valueOf(builtin.name());
        if (!builtin.takes(arguments.size())) {
            return null;
        }
        if (arguments.isEmpty() && filter == null) {
            return new Aggregate(function, false, List.of(), SqlType.BIGINT);
        }
        Scalar argument =
                arguments.isEmpty() ? new Scalar.Constant(1L, SqlType.INTEGER) : coercions.number(arguments.get(0));
        SqlType type = resultType(function, argument.type(), home);
        // Every aggregate here skips NULL, so FILTER can be said with CASE.
        Scalar filtered =
                filter == null ? argument : new Scalar.Call(Op.CASE, List.of(filter, argument), argument.type());
        return type.is(Kind.OTHER) ? null : new Aggregate(function, distinct, List.of(filtered), type);
    }

    /** OTHER where that is not sure. */
    public static SqlType resultType(Aggregate.Function function, SqlType argument, HomeDialect home) {
        Kind kind = argument.kind();
        return switch (function) {
            case COUNT, AVG_COUNT -> SqlType.BIGINT;
            case MIN, MAX ->
                !kind.hasOrder() || kind == Kind.BOOLEAN
                        ? SqlType.OTHER
                        : kind == Kind.TEXT
                                ? home.computedText(argument.size(), requireNonNull(argument.collation()))
                                : argument;
            // A sum of reals is rounded to single precision at each step.
            case SUM, AVG_SUM, AVG ->
                kind.isExactNumber() || kind == Kind.DOUBLE
                        ? home.resultType(function == Aggregate.Function.AVG ? Builtin.AVG : Builtin.SUM, argument)
                        : SqlType.OTHER;
        };
    }

    /** The aggregates over parts of a group from which this one can be finished. */
    public static List<Scalar> partials(Aggregate aggregate, HomeDialect home) {
        return aggregate.function() != Aggregate.Function.AVG
                ? List.of(aggregate)
                : Stream.of(Aggregate.Function.AVG_SUM, Aggregate.Function.AVG_COUNT)
                        .<Scalar>map(half -> new Aggregate(
                                half,
                                aggregate.distinct(),
                                aggregate.parts(),
                                resultType(half, aggregate.parts().get(0).type(), home)))
                        .toList();
    }

    @Nullable
    Scalar window(
            Builtin builtin,
            List<Scalar> arguments,
            @Nullable Scalar filter,
            List<Scalar> partitionBy,
            List<Scalar.SortKey> orderBy,
            String frame) {
        String name = builtin.name().toLowerCase(Locale.ROOT);
        if (builtin.isAggregate()) {
            Aggregate aggregate = builtin == Builtin.AVG ? null : aggregate(builtin, false, arguments, filter);
            return aggregate == null
                    ? null
                    : new Scalar.Window(name, aggregate.parts(), partitionBy, orderBy, frame, aggregate.type());
        }
        boolean byOffset = arguments.size() == 2
                && arguments.get(1) instanceof Scalar.Constant offset
                && offset.value() != null
                && Values.isPositive(offset.value());
        SqlType type = switch (builtin) {
            case ROW_NUMBER, RANK, DENSE_RANK -> SqlType.BIGINT;
            case LAG, LEAD ->
                arguments.size() == 1 || byOffset ? arguments.get(0).type() : SqlType.OTHER;
            case FIRST_VALUE, LAST_VALUE ->
                arguments.size() == 1 ? arguments.get(0).type() : SqlType.OTHER;
            default -> SqlType.OTHER;
        };
        boolean framed = !frame.isEmpty() && builtin != Builtin.FIRST_VALUE && builtin != Builtin.LAST_VALUE;
        return type.kind().hasEquality() && filter == null && !framed
                ? new Scalar.Window(name, arguments, partitionBy, orderBy, frame, type)
                : null;
    }
}
