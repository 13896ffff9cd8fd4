package org.fedjdbc.rewrite.rule;

import java.util.List;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Filter;
import org.fedjdbc.rewrite.logical.Project;

/**
 * Has a server drop the groups that the home would, when they are the same groups.
 *
 * <pre>
 * Filter count(*) = 2         Filter count(*) = 2
 *   Aggregation by k            Aggregation by k
 *     Fetch                       Fetch
 *       Aggregation by k            Filter count(*) = 2
 *                                     Aggregation by k
 * </pre>
 */
final class SendHaving implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        Fetch fetch = select.having().isEmpty()
                ? null
                : ServerGroups.exactlyOf(select).orElse(null);
        if (fetch == null) {
            return select;
        }
        List<Condition> sent = Condition.tests(select.having()).stream()
                .map(Condition::implied)
                .filter(condition -> context.canSend(having(fetch, List.of(condition))))
                .toList();
        return select.replacing(fetch, having(fetch, sent));
    }

    private static Fetch having(Fetch fetch, List<Condition> conditions) {
        return fetch.with(fetch.query().adding(groups -> Filter.of(groups, conditions)));
    }
}
