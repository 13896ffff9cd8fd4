package org.fedjdbc.rewrite.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.fedjdbc.rewrite.logical.Apply;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Demand;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;

/**
 * Gives each subquery that the home still runs a place in the plan, with what its expression demands of it.
 *
 * <pre>
 * Project                    Project
 *   Filter h.ref IN (q)        Apply
 *     Scan h                     Filter h.ref IN (q)
 *                                  Scan h
 *                                q (matches h.ref, distinct rows)
 * </pre>
 */
final class PlanSubqueries implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        Set<Scalar> sent = Lists.identitySet(select.fetches().stream()
                .flatMap(fetch -> fetch.computed().stream())
                .toList());
        Set<Scalar> conditions = Lists.identitySet(Condition.tests(select.conditions()));
        List<Scalar.Subquery> subqueries = new ArrayList<>();
        select.scalars()
                .forEach(root -> Trees.walk(root, node -> {
                    if (node instanceof Scalar.Subquery subquery && !sent.contains(node)) {
                        subqueries.add(subquery);
                    }
                    return !sent.contains(node);
                }));
        Node input = select.input();
        for (Scalar.Subquery subquery : subqueries) {
            input = new Apply(
                    input, subquery, subquery.query().demanding(demandOf(subquery, conditions.contains(subquery))));
        }
        return select.over(input);
    }

    /** @param filters whether it is a whole condition, to which false and unknown are the same */
    private static Demand demandOf(Scalar.Subquery subquery, boolean filters) {
        return switch (subquery.form()) {
            case SCALAR -> Demand.ALL;
            case EXISTS -> new Demand(Demand.Level.ANY_ROW, List.of());
            case IN -> {
                Scalar subject = subquery.parts().get(0);
                Scalar match = Scalar.Call.test(
                        Op.EQUAL,
                        new Scalar.ResultRef(0, subquery.query().values().get(0).type()),
                        subject);
                yield new Demand(
                        Demand.Level.DISTINCT_ROWS,
                        filters && subquery.parts().size() == 1 && !subject.isValue() ? List.of(match) : List.of());
            }
        };
    }
}
