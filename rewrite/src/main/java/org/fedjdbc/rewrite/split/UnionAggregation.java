package org.fedjdbc.rewrite.split;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * Rewrites an aggregate over UNION ALL so that each branch is aggregated first. The result is planned afresh, and
 * each branch can then be summed up on its own server.
 */
public final class UnionAggregation {
    private final Binding binding;
    private final HomeDialect home;
    private final HomeText text;

    private UnionAggregation(Binding binding) {
        this.binding = binding;
        this.home = binding.home();
        this.text = new HomeText(binding.source(), home, Map.of()).boundBy(binding);
    }

    public static Optional<String> rewrite(Rows rows, Binding binding) {
        UnionAggregation rewriter = new UnionAggregation(binding);
        for (Rows query : binding.dependentKeys().isEmpty() ? Trees.queries(rows) : Set.<Rows>of()) {
            if (query instanceof Rows.Block block
                    && block.grouping() != null
                    && block.from() instanceof Relation relation
                    && relation.origin() instanceof Relation.Derived derived
                    && derived.rows() instanceof Rows.SetOperation union
                    && (!derived.shared() || binding.hasOneReader(union))
                    && rewriter.rewrite(block, relation, union)) {
                return Optional.of(rewriter.text.finish().toString());
            }
        }
        return Optional.empty();
    }

    private boolean rewrite(Rows.Block block, Relation relation, Rows.SetOperation union) {
        List<Aggregate> aggregates = Trees.find(block.results(), Aggregate.class);
        List<ColumnRef> keys = new ArrayList<>();
        block.scalars()
                .forEach(root -> Trees.walk(root, node -> {
                    keys.addAll(
                            node instanceof ColumnRef || node instanceof Scalar.Subquery
                                    ? Trees.freeColumns(node)
                                    : List.of());
                    return !(node instanceof Aggregate);
                }));
        keys.removeIf(key -> key.relation() != relation);
        boolean spread =
                Estimates.tables(union).stream().map(Table::server).distinct().count()
                                + (Trees.relations(union).stream()
                                                .anyMatch(each -> each.origin() instanceof Relation.Local
                                                        || each.origin() instanceof Relation.Unknown)
                                        ? 1
                                        : 0)
                        > 1;
        if (!spread
                || !union.all()
                || !union.operator().equals("union")
                || union.operands().size() < 2
                || relation.name() == null
                || binding.isPinned(relation)
                || !block.scalars().stream().allMatch(Trees::isStable)
                || !union.operands().stream().allMatch(branch -> isWrappable(branch, union, relation))
                || !aggregates.stream().allMatch(aggregate -> isAdditive(aggregate, relation))
                || !keys.stream().allMatch(key -> isKey(key, block))) {
            return false;
        }
        List<Integer> keyColumns =
                keys.stream().map(ColumnRef::index).distinct().toList();
        List<Scalar> partials = aggregates.stream()
                .flatMap(aggregate -> Summary.partials(aggregate, home).stream())
                .distinct()
                .toList();
        if (partials.isEmpty()) {
            return false;
        }
        union.operands().forEach(branch -> wrap((Rows.Block) branch, relation, keyColumns, partials));
        String alias = home.quote(home.stored(requireNonNull(relation.name())));
        for (Aggregate aggregate : aggregates) {
            List<String> columns = Summary.partials(aggregate, home).stream()
                    .map(partial -> alias + ".fed_p" + partials.indexOf(partial))
                    .toList();
            text.reshape(binding.spanOf(aggregate).orElseThrow(), Summary.finish(aggregate, columns, false, home));
        }
        return true;
    }

    /** A branch needs names for its columns, and the union's types before it is combined with the others. */
    private boolean isWrappable(Rows branch, Rows.SetOperation union, Relation relation) {
        if (!(branch instanceof Rows.Block block)
                || block.syntax() == null
                || !block.ordering().isEmpty()
                || binding.isOpenEnded(block)
                || !Trees.freeColumns(new Scalar.Subquery(Scalar.Subquery.Form.SCALAR, List.of(), block, SqlType.OTHER))
                        .isEmpty()) {
            return false;
        }
        return block.fields().stream()
                                .map(Rows.Field::name)
                                .filter(Objects::nonNull)
                                .distinct()
                                .count()
                        == union.fields().size()
                && IntStream.range(0, union.fields().size()).allMatch(i -> {
                    SqlType own = block.fields().get(i).value().type();
                    SqlType common = union.fields().get(i).value().type();
                    return own.kind() == common.kind()
                            && Objects.equals(own.collation(), common.collation())
                            && Objects.equals(
                                    union.fields().get(i).name(),
                                    relation.attributes().get(i).name());
                });
    }

    private boolean isAdditive(Aggregate aggregate, Relation relation) {
        return !aggregate.distinct()
                && aggregate.parts().stream()
                        .allMatch(argument -> argument instanceof ColumnRef column
                                && column.relation() == relation
                                && column.kind() != Kind.OTHER);
    }

    /** Grouping picks one of several equal values, which only grouping itself cannot tell apart. */
    private boolean isKey(ColumnRef key, Rows.Block block) {
        Collation collation = key.type().collation();
        boolean exact = collation == null
                ? key.kind() != Kind.DECIMAL || key.type().scale() != SqlType.ANY
                : collation.exactEquality();
        boolean onlyGrouped = requireNonNull(block.grouping()).keys().contains(key)
                && block.scalars().stream()
                        .filter(root -> !root.equals(key))
                        .flatMap(root -> Trees.freeColumns(root).stream())
                        .noneMatch(key::equals);
        return key.kind().hasEquality() && binding.spanOf(key).isPresent() && (exact || onlyGrouped);
    }

    private void wrap(Rows.Block branch, Relation relation, List<Integer> keys, List<Scalar> partials) {
        IntFunction<String> own = column -> "fed_branch."
                + home.quote(requireNonNull(branch.fields().get(column).name()));
        List<String> items = new ArrayList<>();
        keys.forEach(key -> items.add(own.apply(key) + " AS "
                + home.quote(requireNonNull(relation.attributes().get(key).name()))));
        for (Scalar partial : partials) {
            String argument = partial.parts().isEmpty()
                    ? "*"
                    : own.apply(((ColumnRef) partial.parts().get(0)).index());
            items.add("%s(%s) AS fed_p%d"
                    .formatted(
                            ((Aggregate) partial).function().name().replace("AVG_", ""),
                            argument,
                            partials.indexOf(partial)));
        }
        String groupBy = keys.isEmpty() ? "" : keys.stream().map(own::apply).collect(joining(", ", " GROUP BY ", ""));
        text.wrap(
                requireNonNull(branch.syntax()).span(),
                "SELECT " + String.join(", ", items) + " FROM (",
                ") fed_branch" + (keys.isEmpty() ? " HAVING count(*) > 0" : groupBy));
    }
}
