package org.fedjdbc.rewrite.split;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * Grouping that a server does ahead of the home. The home then groups again, adding up the counts and sums, so
 * the server's groups may be finer than the statement's.
 *
 * @param replaced the expressions, as written, that the home takes from the server's groups
 * @param kept the piece's columns that the home still reads, which are among the keys
 * @param exact whether the server's groups are the statement's own, so that HAVING and LIMIT can follow
 */
record Summary(List<Scalar> keys, List<Scalar> replaced, List<ColumnRef> kept, boolean exact) {
    private static final Aggregate COUNT_ROWS =
            new Aggregate(Aggregate.Function.COUNT, false, List.of(), SqlType.BIGINT);

    /** By the statement's own keys, for a piece that is the block's whole input. */
    static Summary exact(Piece piece, List<Scalar> keys, List<Scalar> results) {
        List<Scalar> replaced = new ArrayList<>();
        List<ColumnRef> kept = new ArrayList<>();
        results.forEach(result -> Trees.walk(result, node -> {
            boolean computed = node instanceof Aggregate || (!(node instanceof ColumnRef) && keys.contains(node));
            if (computed) {
                replaced.add(node);
            } else if (node instanceof ColumnRef || node instanceof Scalar.Subquery) {
                kept.addAll(piece.usedBy(List.of(node)));
                return false;
            }
            return !computed;
        }));
        NotPushable.unless(keys.containsAll(kept), "it uses columns that it does not group by");
        NotPushable.unless(keys.stream().noneMatch(Scalar::isValue), "it groups by a constant");
        return new Summary(keys, replaced, kept, true);
    }

    /** By whichever columns the home still needs, below its joins and filters. */
    static Summary partial(
            Piece piece,
            List<Scalar> results,
            List<Scalar> otherUses,
            boolean optional,
            Predicate<Aggregate> computable) {
        List<Scalar> replaced = new ArrayList<>();
        List<ColumnRef> kept = new ArrayList<>(piece.usedBy(otherUses));
        results.forEach(result -> Trees.walk(result, node -> {
            if (node instanceof Aggregate aggregate
                    && isAdditive(aggregate, piece, optional)
                    && computable.test(aggregate)) {
                replaced.add(node);
                return false;
            }
            if (node instanceof Aggregate aggregate) {
                boolean extreme = aggregate.function() == Aggregate.Function.MIN
                        || aggregate.function() == Aggregate.Function.MAX;
                NotPushable.unless(
                        (extreme || aggregate.distinct()) && Trees.isStable(aggregate),
                        "an aggregate needs every row at home");
            } else if (node instanceof ColumnRef || node instanceof Scalar.Subquery) {
                kept.addAll(piece.usedBy(List.of(node)));
                return false;
            }
            return true;
        }));
        return new Summary(kept.stream().map(Summary::byExactValue).distinct().toList(), replaced, kept, false);
    }

    private static boolean isAdditive(Aggregate aggregate, Piece piece, boolean optional) {
        // A row that an outer join fills with NULLs has no partial result, so it must add nothing.
        return !aggregate.distinct()
                && aggregate.parts().stream()
                        .allMatch(argument -> piece.relations().containsAll(Trees.freeRelations(argument))
                                && (!optional || Trees.isNullWith(argument, piece.relations())));
    }

    /** The home may tell apart values that are equal, such as 'a' and 'A', or 1.0 and 1.00. */
    private static Scalar byExactValue(ColumnRef column) {
        SqlType type = column.relation().column(column.index()).type();
        NotPushable.unless(type.kind() != Kind.DECIMAL || type.scale() != SqlType.ANY, "a key's decimal places vary");
        Collation collation = type.collation();
        boolean inexact = collation != null && !collation.exactEquality();
        return new ColumnRef(
                column.relation(),
                column.index(),
                type.is(Kind.ENUM) && collation != null
                        ? SqlType.text(Collation.CODE_POINTS)
                        : inexact ? type.collated(Collation.CODE_POINTS) : type);
    }

    /** What the server returns for each group. */
    List<Scalar> outputs(HomeDialect home) {
        Stream<Scalar> partials = replaced.stream()
                .flatMap(node ->
                        node instanceof Aggregate aggregate ? partials(aggregate, home).stream() : Stream.empty());
        return Stream.concat(keys.stream(), partials).distinct().toList();
    }

    static List<Scalar> partials(Aggregate aggregate, HomeDialect home) {
        if (aggregate.function() != Aggregate.Function.AVG) {
            return List.of(aggregate);
        }
        return List.of(
                new Aggregate(
                        Aggregate.Function.AVG_SUM,
                        aggregate.distinct(),
                        aggregate.parts(),
                        home.resultType("sum", aggregate.parts().get(0).type())),
                new Aggregate(Aggregate.Function.AVG_COUNT, aggregate.distinct(), aggregate.parts(), SqlType.BIGINT));
    }

    /** Without keys a server makes one group even of no rows, which would join as if there were some. */
    List<Condition> nonEmptyGroups() {
        boolean needed = keys.isEmpty() && !exact;
        return needed
                ? List.of(Condition.implied(
                        Scalar.Call.test(Op.GREATER, COUNT_ROWS, new Scalar.Constant(0L, SqlType.BIGINT))))
                : List.of();
    }

    /** The home's SQL that finishes an aggregate from the columns that hold its partial results. */
    static String finish(Aggregate aggregate, List<String> partials, boolean optional, HomeDialect home) {
        String first = partials.get(0);
        return switch (aggregate.function()) {
            case COUNT ->
                home.cast(
                        "coalesce(sum(%s), 0)"
                                .formatted(
                                        optional && aggregate.parts().isEmpty() ? "coalesce(" + first + ", 1)" : first),
                        aggregate.type());
            case SUM -> home.cast("sum(" + first + ")", aggregate.type());
            case AVG -> home.average("sum(" + first + ")", "sum(" + partials.get(1) + ")", aggregate.type());
            default -> aggregate.function().name().toLowerCase(Locale.ROOT) + "(" + first + ")";
        };
    }
}
