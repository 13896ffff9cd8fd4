package org.fedjdbc.rewrite.rule;

import java.util.Set;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.remote.Filters;
import org.fedjdbc.rewrite.remote.Target;

/**
 * Has each server join its own tables, wherever they stand among a block's inner and left joins.
 *
 * <pre>
 * Join a1.ref = a2.id       Join h.ref = a1.id
 *   Join h.ref = a1.id        Scan h
 *     Scan h                  Fetch
 *     Scan a1                   Join a1.ref = a2.id
 *   Scan a2                       Scan a1
 *                                 Scan a2
 * </pre>
 */
final class SendJoins implements Rule.OnProject {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public Project rewrite(Project select, RuleContext context) {
        if (!(select.from() instanceof Join from) || select.has(Lock.class)) {
            return select;
        }
        Fetch whole = context.asFetch(from)
                .filter(fetch -> isConnected(select, context.target(fetch)))
                .orElse(null);
        Project joined = whole != null
                ? select.replacing(from, whole)
                : select.joinsByName() ? select : new ServerJoins(context).merge(select);
        return joined != select && canPointAtFetches(new SendFilters().rewrite(joined, context), context)
                ? joined
                : select;
    }

    /** A join whose condition stays at home would send every pair of rows. */
    private static boolean isConnected(Project select, Target target) {
        return select.joins().stream()
                        .allMatch(join -> join.on().stream()
                                .anyMatch(condition ->
                                        Trees.equated(condition.test()).isPresent()))
                || select.where().stream()
                        .allMatch(condition -> Filters.of(condition.test(), select.from(), target)
                                .isExact());
    }

    /** The joined tables lose their names, so each use of their columns that stays at home must be given the new one. */
    private static boolean canPointAtFetches(Project select, RuleContext context) {
        // The columns of a star are written out, and so are those that GROUP BY is given.
        Set<Scalar> listed = Lists.identitySet(
                Lists.concat(select.values(), context.binding().dependentKeys(select)));
        boolean starFails = select.hasStar()
                && select.from().leaves().stream()
                        .flatMap(leaf -> leaf.asRelation().stream())
                        .anyMatch(relation -> relation.name() == null);
        return !starFails
                && select.fetches().stream()
                        .allMatch(fetch -> isInSight(fetch, select)
                                && fetch.columnsIn(select.uses()).stream()
                                        .allMatch(column -> context.isWritten(column) || listed.contains(column)));
    }

    private static boolean isInSight(Fetch fetch, Project select) {
        return select.joins().stream()
                .filter(join -> !join.relations().containsAll(fetch.relations()))
                .allMatch(join -> fetch.columnsIn(Condition.tests(join.on())).isEmpty());
    }
}
