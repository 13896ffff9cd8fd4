package org.fedjdbc.rewrite.rule;

import java.util.List;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.Limit;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Sort;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * Left joins only add to a row, so the first rows of the result come from the first rows of the side that they keep.
 *
 * <pre>
 * Limit 3 offset 2      Limit 3 offset 2
 *   Sort a.k              Sort a.k
 *     Left join             Left join
 *       Fetch a               Fetch a: first 5 by k
 *       Scan h                Scan h
 * </pre>
 */
final class SendLimitBelowOuterJoins implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        Limit limit = select.find(Limit.class).orElse(null);
        Scalar count = limit == null ? null : limit.count();
        if (limit == null
                || count == null
                || select.joins().isEmpty()
                || !keepsEveryRow(select)
                || !(select.from().leaves().get(0) instanceof Fetch fetch)
                || !fetch.matches().isEmpty()) {
            return select;
        }
        Scalar rows = limit.offset() == null
                ? count
                : new Scalar.Call(Op.ADD, List.of(count, limit.offset()), SqlType.BIGINT);
        Fetch first = fetch.with(fetch.query()
                .adding(input -> new Limit(Sort.of(input, select.sortKeys()), rows, null, null)));
        return context.canSend(first) ? select.replacing(fetch, first) : select;
    }

    /** Whether each row of the leftmost input gives at least one row of the result. */
    private static boolean keepsEveryRow(Project select) {
        FromNode node = select.from();
        while (node instanceof Join join && join.type() == From.JoinType.LEFT) {
            node = join.left();
        }
        return !(node instanceof Join)
                && select.where().isEmpty()
                && ServerGroups.keysOf(select).isEmpty()
                && !select.has(Lock.class)
                && select.results().stream().allMatch(Trees::isPerRow);
    }
}
