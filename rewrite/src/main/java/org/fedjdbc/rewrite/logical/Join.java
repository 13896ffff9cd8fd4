package org.fedjdbc.rewrite.logical;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.syntax.From;
import org.jspecify.annotations.Nullable;

/**
 * Joins two inputs.
 *
 * @param syntax null for a comma, and for a join that a rule has made
 * @param relations those of both sides
 */
public record Join(
        From.JoinType type,
        FromNode left,
        FromNode right,
        List<Condition> on,
        From.@Nullable Join syntax,
        List<Relation> relations)
        implements FromNode {
    public Join(From.JoinType type, FromNode left, FromNode right, List<Condition> on, From.@Nullable Join syntax) {
        this(
                type,
                left,
                right,
                List.copyOf(on),
                syntax,
                Stream.concat(left.relations().stream(), right.relations().stream())
                        .toList());
    }

    /** Whether USING or NATURAL makes it depend on the names of columns. */
    public boolean isByName() {
        return syntax != null && (syntax.natural() || !syntax.using().isEmpty());
    }

    public boolean isInner() {
        return type == From.JoinType.INNER;
    }

    /** The side of a LEFT or RIGHT JOIN whose rows all stay. */
    public FromNode preserved() {
        return type == From.JoinType.LEFT ? left : right;
    }

    public FromNode optional() {
        return type == From.JoinType.LEFT ? right : left;
    }

    @Override
    public List<Join> joins() {
        List<Join> joins = new ArrayList<>(left.joins());
        joins.addAll(right.joins());
        joins.add(this);
        return joins;
    }

    @Override
    public List<FromNode> leaves() {
        JoinRegion region = JoinRegion.of(this);
        return Stream.concat(
                        region.members().stream()
                                .flatMap(member -> member instanceof Join full
                                        ? Stream.of(full.left, full.right)
                                        : Stream.of(member)),
                        region.outerJoins().stream().map(Join::optional))
                .flatMap(part -> part.leaves().stream())
                .toList();
    }

    @Override
    public FromNode replace(UnaryOperator<FromNode> change) {
        FromNode changed = change.apply(this);
        return changed != this ? changed : with(left.replace(change), right.replace(change), on);
    }

    /** A join with one row goes too, once it has no condition left. */
    @Override
    public FromNode without(Predicate<Condition> removed) {
        List<Condition> kept = on.stream().filter(removed.negate()).toList();
        Join join = with(left.without(removed), right.without(removed), kept.size() == on.size() ? on : kept);
        if (kept.isEmpty() && join.right instanceof OneRow && !type.keepsRight()) {
            return join.left;
        }
        return kept.isEmpty() && join.left instanceof OneRow && isInner() ? join.right : join;
    }

    @Override
    public List<Node> inputs() {
        return List.of(left, right);
    }

    @Override
    public Node map(UnaryOperator<Node> change) {
        return with((FromNode) change.apply(left), (FromNode) change.apply(right), on);
    }

    @SuppressWarnings("ReferenceEquality")
    private Join with(FromNode first, FromNode second, List<Condition> conditions) {
        return first == left && second == right && conditions == on
                ? this
                : new Join(type, first, second, conditions, syntax);
    }
}
