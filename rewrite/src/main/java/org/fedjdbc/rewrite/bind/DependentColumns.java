package org.fedjdbc.rewrite.bind;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;

/** The columns that a grouped block may use only by right of a key, which a stand-in does not have. */
record DependentColumns(Binding binding) {
    /** Those that the block must group by as well. */
    List<Scalar.ColumnRef> addedToKeysOf(Project block) {
        if (block.syntax().groupingSets() || !binding.home().has(Trait.GROUPS_BY_KEY)) {
            return List.of();
        }
        List<Scalar.ColumnRef> dependent = find(block, block.groupKeys());
        if (block.groupKeys().isEmpty()) {
            // There is one group even of no rows, which no GROUP BY gives.
            Trees.looseColumns(block.results()).stream()
                    .filter(dependent::contains)
                    .forEach(column ->
                            binding.noteUngrouped(column, block.syntax().items()));
            return List.of();
        }
        if (!dependent.isEmpty()) {
            binding.dependentKeys().put(block.syntax(), dependent);
        }
        return dependent;
    }

    private List<Scalar.ColumnRef> find(Project block, List<Scalar> keys) {
        Set<Scalar.ColumnRef> loose = new LinkedHashSet<>(Trees.looseColumns(block.results()));
        loose.removeIf(column -> keys.contains(column)
                || column.index() < 0
                || !block.relations().contains(column.relation()));
        if (!loose.isEmpty()
                && binding.home().has(Trait.GROUPS_BY_DEPENDENCE)
                && Trees.relations(block).stream()
                        .anyMatch(relation -> relation.origin() instanceof Relation.Foreign)) {
            return loose.stream()
                    .filter(column -> column.relation().name() != null
                            && column.relation()
                                            .attributes()
                                            .get(column.index())
                                            .name()
                                    != null)
                    .filter(new FunctionalDependencies(block, keys, loose, binding)::isDetermined)
                    .toList();
        }
        return loose.stream()
                .filter(column -> !keys.isEmpty()
                        && column.relation().origin() instanceof Relation.Foreign foreign
                        && isKeyedBy(column.relation(), foreign.table(), keys))
                .toList();
    }

    private boolean isKeyedBy(Relation relation, Table table, List<Scalar> keys) {
        RemoteTable remote = binding.facts().remoteTable(table);
        List<Integer> key = remote.hasPrimaryKey() ? remote.uniqueKeys().get(0) : table.declaredKey();
        return !key.isEmpty() && key.stream().map(relation::column).allMatch(keys::contains);
    }
}
