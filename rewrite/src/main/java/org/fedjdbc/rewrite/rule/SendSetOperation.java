package org.fedjdbc.rewrite.rule;

import java.util.Optional;
import org.fedjdbc.rewrite.logical.Demand;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.SetOperation;

/**
 * Has a server combine its own tables. UNION ALL is left alone, since its operands can each be sent with more.
 *
 * <pre>
 * Except            Project *
 *   Project a1        Fetch
 *   Project a2          Except
 *                         Project a1
 *                         Project a2
 * </pre>
 */
final class SendSetOperation implements Rule.OnSetOperation {
    @Override
    public QueryNode rewrite(SetOperation set, RuleContext context) {
        if (set.concatenates() || set.openEnded()) {
            return set;
        }
        Project all = Project.around(set, new Project.Around(set.span()));
        Fetch fetch = context.soleServer(all.from())
                .map(server -> Fetch.of(server, all.from()))
                .orElse(null);
        if (fetch == null) {
            return set;
        }
        Optional<String> obstacle = context.obstacle(fetch.with(all));
        return obstacle.isPresent()
                ? set.noting(set.operator() + " is done at home: " + obstacle.get() + ".")
                : all.over(fetch)
                        .demanding(
                                new Demand(Demand.Level.EVERY_ROW, set.demand().filters()));
    }
}
