package org.fedjdbc.rewrite.rule;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Trees;

/**
 * Has each fetch return the columns that the home still uses, in the order in which they are declared.
 *
 * <pre>
 * Project upper(a.name)      Project upper(a.name)
 *   Fetch                      Fetch name
 *     Scan a                     Scan a
 * </pre>
 */
final class FetchUsedColumns implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        if (select.fetches().isEmpty()) {
            return select;
        }
        Map<Relation, TreeSet<Integer>> used = new HashMap<>();
        select.uses().stream()
                .flatMap(use -> Trees.freeColumns(use).stream())
                .filter(column -> column.index() >= 0)
                .forEach(column -> used.computeIfAbsent(column.relation(), first -> new TreeSet<>())
                        .add(column.index()));
        return select.replacing(node -> node instanceof Fetch fetch
                ? fetch.with(fetch.query()
                        .selecting(fetch.relations().stream()
                                .flatMap(relation -> used.getOrDefault(relation, new TreeSet<>()).stream()
                                        .map(relation::column))
                                .toList()))
                : node);
    }
}
