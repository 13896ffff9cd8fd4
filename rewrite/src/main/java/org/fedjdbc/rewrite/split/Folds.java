package org.fedjdbc.rewrite.split;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.meaning.Condition;
import org.fedjdbc.rewrite.meaning.Op;
import org.fedjdbc.rewrite.meaning.Relation;
import org.fedjdbc.rewrite.meaning.Rows;
import org.fedjdbc.rewrite.meaning.Scalar;
import org.fedjdbc.rewrite.meaning.Scalar.ColumnRef;
import org.fedjdbc.rewrite.meaning.Trees;
import org.fedjdbc.rewrite.plan.Fold;
import org.fedjdbc.rewrite.plan.Fragment;
import org.fedjdbc.rewrite.remote.QueryWriter;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Finds the joins of one block that may become {@link Fold}s. */
final class Folds {
    /** A fold whose pieces are not yet fragments. */
    @FunctionalInterface
    interface Draft extends Slot {
        Fold of(Function<Piece, Fragment> fragments);
    }

    private final Splitter splitter;
    private final Rows.Block block;
    private final List<Piece> pieces;
    private final List<Scalar> rowUses;
    private final List<Scalar> allUses;
    private final Set<Piece> dimensions = new HashSet<>();

    /** @param rowUses what the home computes before it groups, which is part of {@code allUses} */
    Folds(Splitter splitter, Rows.Block block, List<Piece> pieces, List<Scalar> rowUses, List<Scalar> allUses) {
        this.splitter = splitter;
        this.block = block;
        this.pieces = pieces;
        this.rowUses = rowUses;
        this.allUses = allUses;
    }

    void find(List<Condition> residual, StandIns standIns) {
        // An outer join would show the keys that find no class.
        boolean inner = block.joins().stream()
                .allMatch(join -> join.type() == From.JoinType.INNER
                        || pieces.stream().anyMatch(piece -> piece.relations().containsAll(join.relations())));
        if (!inner || !splitter.mayReshape() || block.ordering().lock() != null) {
            return;
        }
        for (Condition condition : residual) {
            Trees.equated(condition.test())
                    .filter(pair -> pair.stream().allMatch(column -> column.kind() == Kind.INTEGER))
                    .flatMap(pair -> draft(condition, pair.get(0), pair.get(1), standIns)
                            .or(() -> draft(condition, pair.get(1), pair.get(0), standIns)))
                    .ifPresent(splitter::add);
        }
    }

    private Optional<Draft> draft(Condition condition, ColumnRef key, ColumnRef other, StandIns standIns) {
        Piece dimension = joinedOnlyBy(key)
                .filter(piece -> piece.grouping == null && !piece.has(other.relation()))
                .orElse(null);
        if (dimension == null || dimensions.contains(dimension)) {
            return Optional.empty();
        }
        Optional<Draft> draft = other.relation().origin() instanceof Relation.Local
                        && pieces.stream().noneMatch(piece -> piece.has(other.relation()))
                ? atHome(condition, dimension, key, other, standIns)
                : joinedOnlyBy(other).flatMap(facts -> fetched(dimension, key, facts, other));
        draft.ifPresent(found -> dimensions.add(dimension));
        return draft;
    }

    /** The piece that has the column, if that is used just once. */
    private Optional<Piece> joinedOnlyBy(ColumnRef key) {
        return pieces.stream()
                .filter(piece ->
                        piece.has(key.relation()) && piece.outputFor(key).isPresent())
                .filter(piece -> piece.relations().stream().noneMatch(splitter.binding()::isPinned))
                .filter(piece -> piece.usedBy(allUses).stream()
                                .filter(column -> column.index() < 0
                                        || (column.relation() == key.relation() && column.index() == key.index()))
                                .count()
                        == 1)
                .findFirst();
    }

    private static Optional<Draft> fetched(Piece dimension, ColumnRef key, Piece facts, ColumnRef factKey) {
        List<Scalar> outputs = List.copyOf(facts.outputs.keySet());
        List<Integer> totals = IntStream.range(0, outputs.size())
                .filter(i -> !(outputs.get(i) instanceof ColumnRef))
                .boxed()
                .toList();
        if (facts.grouping == null || !totals.stream().map(outputs::get).allMatch(Folds::addsUpExactly)) {
            return Optional.empty();
        }
        Fold.Ungrouped ungrouped = ungrouped(facts);
        return Optional.of(fragments -> new Fold.Fetched(
                fragments.apply(dimension),
                position(dimension, key),
                fragments.apply(facts),
                position(facts, factKey),
                totals,
                ungrouped));
    }

    private static Fold.@Nullable Ungrouped ungrouped(Piece facts) {
        double rows = facts.input instanceof Relation relation
                        && relation.origin() instanceof Relation.Foreign foreign
                        && !foreign.table().server().wrapper().holdsFiles()
                ? facts.target.facts().remoteTable(foreign.table()).rows()
                : RemoteTable.UNKNOWN_ROWS;
        if (rows == RemoteTable.UNKNOWN_ROWS) {
            return null;
        }
        try {
            List<Scalar> terms =
                    facts.outputs.keySet().stream().map(Folds::term).toList();
            return new Fold.Ungrouped(
                    new QueryWriter(facts.target).fragment(facts.query(terms, null, Rows.Ordering.NONE)), rows);
        } catch (NotPushable e) {
            return null;
        }
    }

    /** What an output is for a group of one row. */
    private static Scalar term(Scalar output) {
        if (!(output instanceof Scalar.Aggregate aggregate)) {
            return output;
        }
        Scalar one = new Scalar.Constant(1L, SqlType.INTEGER);
        if (aggregate.parts().isEmpty()) {
            return one;
        }
        Scalar argument = aggregate.parts().get(0);
        return aggregate.function() == Scalar.Aggregate.Function.SUM
                        || aggregate.function() == Scalar.Aggregate.Function.AVG_SUM
                ? argument
                : new Scalar.Call(
                        Op.CASE,
                        List.of(Scalar.Call.test(Op.IS_NULL, argument), new Scalar.Constant(0L, SqlType.INTEGER), one),
                        SqlType.INTEGER);
    }

    private static boolean addsUpExactly(Scalar output) {
        return output instanceof Scalar.Aggregate aggregate
                && aggregate.function() != Scalar.Aggregate.Function.MIN
                && aggregate.function() != Scalar.Aggregate.Function.MAX
                && aggregate.kind().isExactNumber();
    }

    /** The home can no longer go from a few rows of the dimension to their own, so nothing may single those out. */
    private Optional<Draft> atHome(
            Condition condition, Piece dimension, ColumnRef key, ColumnRef homeKey, StandIns standIns) {
        Binding binding = splitter.binding();
        Span written = binding.spanOf(homeKey).orElse(null);
        Span span = condition.span();
        if (span == null
                || written == null
                || block.grouping() == null
                || dimension.usedBy(rowUses).size() > 1
                || binding.home().byteAt(new byte[0], Sql.EMPTY).isEmpty()) {
            return Optional.empty();
        }
        Sql reference = Sql.text(standIns.reference(dimension, key));
        Draft draft = fragments -> new Fold.AtHome(
                fragments.apply(dimension), position(dimension, key), reference, Sql.copy(binding.source(), written));
        splitter.text().replace(span, Sql.slot(draft));
        return Optional.of(draft);
    }

    private static int position(Piece piece, ColumnRef column) {
        return List.copyOf(piece.outputs.keySet())
                .indexOf(piece.outputFor(column).orElseThrow());
    }
}
