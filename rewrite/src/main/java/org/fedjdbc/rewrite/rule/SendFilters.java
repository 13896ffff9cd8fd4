package org.fedjdbc.rewrite.rule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.PredicateInference;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Restriction;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.remote.Filters;

/**
 * Sends each condition to the fetches that it restricts. One that a server applies exactly moves there. Of any other,
 * the server may get a superset, and the home checks it again.
 *
 * <pre>
 * Filter n = 1, soundex(s) = x      Filter soundex(s) = x
 *   Fetch                             Fetch
 *     Scan a                            Filter n = 1
 *                                         Scan a
 * </pre>
 */
final class SendFilters implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        if (select.fetches().isEmpty()) {
            return select;
        }
        // Each filter fits its server on its own, but together they may have too many values.
        Project all = send(select, context, fetch -> true);
        return all.fetches().stream().allMatch(fetch -> fetch.query().where().size() < 2 || context.canSend(fetch))
                ? all
                : send(select, context, context::canSend);
    }

    private static Project send(Project select, RuleContext context, Predicate<Fetch> fits) {
        Project noted = select;
        Set<Condition> moved = Lists.identitySet(List.of());
        IdentityHashMap<FromNode, FromNode> narrowed = new IdentityHashMap<>();
        for (PredicateInference.Input input : PredicateInference.inputsOf(select)) {
            if (!(input.node() instanceof Fetch fetch)) {
                continue;
            }
            List<Condition> where = new ArrayList<>(fetch.query().where());
            for (Restriction restriction : input.restrictions()) {
                Set<Relation> used = Trees.freeRelations(restriction.test());
                if (moved.contains(restriction.condition())
                        || (!used.isEmpty() && Collections.disjoint(used, fetch.relations()))) {
                    continue;
                }
                Filters.Filter filter =
                        Filters.of(restriction.test(), fetch.query().from(), context.target(fetch));
                Scalar sent = filter.sent();
                if (sent != null && fits.test(filtered(fetch, Lists.append(where, Condition.implied(sent))))) {
                    boolean moves = filter.isExact() && restriction.movable() && moved.add(restriction.condition());
                    where.add(moves ? restriction.condition() : Condition.implied(sent));
                }
                if (!filter.isExact()
                        && !used.isEmpty()
                        && MatchJoinKeys.match(fetch, restriction.test()).isEmpty()) {
                    noted = context.noting(
                            noted,
                            restriction.condition().span(),
                            (sent == null ? "is checked only at home: " : "is checked again at home: ")
                                    + filter.obstacle());
                }
            }
            narrowed.put(fetch, filtered(fetch, where));
        }
        return noted.replacing(node -> narrowed.getOrDefault(node, node)).withoutConditions(moved);
    }

    private static Fetch filtered(Fetch fetch, List<Condition> where) {
        return fetch.with(fetch.query().reading(fetch.query().from(), where));
    }
}
