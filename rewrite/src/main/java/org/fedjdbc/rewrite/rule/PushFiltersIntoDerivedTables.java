package org.fedjdbc.rewrite.rule;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.rewrite.logical.Demand;
import org.fedjdbc.rewrite.logical.DerivedTable;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.PredicateInference;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;

/**
 * Tells a subquery in FROM of the simple conditions on its columns. The home still applies them outside.
 *
 * <pre>
 * Filter x.id = 3       Filter x.id = 3
 *   DerivedTable x        DerivedTable x
 *     Project               Project (id = 3)
 * </pre>
 */
final class PushFiltersIntoDerivedTables implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        if (select.from().leaves().stream().noneMatch(DerivedTable.class::isInstance)) {
            return select;
        }
        IdentityHashMap<FromNode, FromNode> told = new IdentityHashMap<>();
        for (PredicateInference.Input input : PredicateInference.inputsOf(select)) {
            if (input.node() instanceof DerivedTable table) {
                List<Scalar> filters = input.restrictions().stream()
                        .flatMap(restriction -> onResult(restriction.test(), table).stream())
                        .toList();
                told.put(table, table.over(table.query().demanding(new Demand(Demand.Level.EVERY_ROW, filters))));
            }
        }
        return select.replacing(node -> told.getOrDefault(node, node));
    }

    /** Other tables' columns stay in it, since an equality with one of them can still bring keys. */
    private static Optional<Scalar> onResult(Scalar test, DerivedTable table) {
        List<Scalar.ColumnRef> own = Trees.isSimpleTest(test)
                ? Trees.freeColumns(test).stream()
                        .filter(column -> column.relation() == table.relation())
                        .toList()
                : List.of();
        if (own.isEmpty()
                || own.stream()
                        .anyMatch(column ->
                                Trees.positionOf(column, table.outputs()).isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(Trees.substitute(
                test,
                leaf -> leaf instanceof Scalar.ColumnRef column && column.relation() == table.relation()
                        ? new Scalar.ResultRef(
                                Trees.positionOf(column, table.outputs()).orElseThrow(), column.type())
                        : leaf));
    }
}
