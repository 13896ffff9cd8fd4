package org.fedjdbc.rewrite.remote;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;

/**
 * What an expression can refer to, at one point in a remote statement.
 *
 * @param grouped the keys and aggregates of the grouping that has been passed
 * @param optional the relations for which an outer join makes up rows
 */
record Scope(Set<Relation> visible, Set<Scalar> grouped, Set<Relation> optional) {
    static final Scope EMPTY = new Scope(Set.of(), Set.of(), Set.of());

    Scope seeing(Collection<Relation> relations) {
        return new Scope(union(visible, relations), grouped, optional);
    }

    Scope withOptional(Collection<Relation> relations) {
        return new Scope(visible, grouped, union(optional, relations));
    }

    /** From here on, the columns of these relations can be reached only through their groups. */
    Scope grouping(List<Relation> relations, Collection<Scalar> keysAndAggregates) {
        Set<Relation> outer = new HashSet<>(visible);
        relations.forEach(outer::remove);
        return new Scope(outer, union(grouped, keysAndAggregates), optional);
    }

    /**
     * That of a subquery. One in FROM is {@code isolated}: not every server lets it see the queries around it. Nor do
     * servers agree on what a subquery can see of a grouped query.
     */
    Scope inside(boolean isolated) {
        return new Scope(isolated ? Set.of() : visible, Set.of(), optional);
    }

    boolean isGrouped(Scalar scalar) {
        return !grouped.isEmpty() && grouped.contains(scalar);
    }

    private static <T> Set<T> union(Set<T> some, Collection<T> more) {
        Set<T> all = new HashSet<>(some);
        all.addAll(more);
        return all;
    }
}
