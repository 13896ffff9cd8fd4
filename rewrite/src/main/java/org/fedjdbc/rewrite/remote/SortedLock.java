package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.dialect.RemoteTable.IndexPart;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.type.Collation.Use;

/**
 * A query that takes the first free rows of a queue, on a server that locks all the rows that it has to sort. Unless an index has the
 * order, the other workers would find none. So the keys are ranked without a lock, and their rows are then locked one by one.
 */
record SortedLock(Target target, Project block, Scope scope) {
    boolean needsRanking() {
        return block.find(Lock.class).filter(lock -> lock.request().exact()).isPresent()
                && block.isPaged()
                && !block.sortKeys().isEmpty()
                && !target.dialect().can(Ability.LOCKS_AFTER_SORTING)
                && !followsIndex();
    }

    Optional<String> obstacle() {
        return !needsRanking()
                ? Optional.empty()
                : target.dialect()
                        .orderedJoin()
                        .onlyIf(
                                !key().isEmpty(),
                                "the server would lock every row that it sorts, so query one table whose primary key is declared, or order by columns that are NOT NULL and start an index")
                        .obstacle();
    }

    /** The primary key of the only table, or nothing. */
    List<ColumnRef> key() {
        return block.from()
                .asRelation()
                .flatMap(relation -> relation.foreignTable()
                        .map(target.facts()::remoteTable)
                        .filter(RemoteTable::hasPrimaryKey)
                        .map(table -> table.uniqueKeys().get(0).stream()
                                .map(relation::column)
                                .toList()))
                .orElse(List.of());
    }

    private boolean followsIndex() {
        if (!(block.sortKeys().get(0).value() instanceof ColumnRef first
                && first.relation().origin() instanceof Relation.Foreign foreign)) {
            return false;
        }
        Set<Integer> fixed = fixedColumns(first.relation());
        List<IndexPart> order = new ArrayList<>();
        for (Scalar.SortKey key : block.sortKeys()) {
            if (!(key.value() instanceof ColumnRef column
                    && column.relation() == first.relation()
                    && isSentBare(key, column))) {
                return false;
            }
            order.add(new IndexPart(column.index(), key.descending()));
        }
        RemoteTable table = target.facts().remoteTable(foreign.table());
        List<IndexPart> primary = table.hasPrimaryKey() && !table.indexes().isEmpty()
                ? table.indexes().get(0)
                : List.of();
        // A server prefers the index that its conditions narrow most, and finds equal entries in the order of the
        // primary key.
        ToLongFunction<List<IndexPart>> narrowed = index -> index.stream()
                .takeWhile(part -> fixed.contains(part.position()))
                .count();
        long most = table.indexes().stream().mapToLong(narrowed).max().orElse(0);
        return table.indexes().stream()
                .filter(index -> narrowed.applyAsLong(index) == most)
                .anyMatch(index -> gives(Lists.concat(index, primary), fixed, order));
    }

    private boolean isSentBare(Scalar.SortKey key, ColumnRef column) {
        Operands operands = new Operands(target, scope);
        return target.spelling(column).isAsIs()
                && operands.key(column, Use.ORDER).spelling().isAsIs()
                && (!operands.sortsNullsApart(key) || target.isNeverNull(column));
    }

    /** Those that have one value in all the rows. */
    private Set<Integer> fixedColumns(Relation relation) {
        return Condition.tests(block.where()).stream()
                .flatMap(test -> test instanceof Scalar.Call call
                                && (call.op() == Op.IS_NULL
                                        || (call.op() == Op.EQUAL
                                                && call.parts().stream().anyMatch(Scalar::isValue)))
                        ? call.parts().stream()
                        : Stream.empty())
                .flatMap(part -> part instanceof ColumnRef column && column.relation() == relation
                        ? Stream.of(column.index())
                        : Stream.empty())
                .collect(Collectors.toSet());
    }

    /** Read forwards or backwards. */
    private static boolean gives(List<IndexPart> index, Set<Integer> fixed, List<IndexPart> order) {
        List<IndexPart> start = index.stream()
                .filter(part -> !fixed.contains(part.position()))
                .limit(order.size())
                .toList();
        return start.equals(order)
                || start.equals(order.stream()
                        .map(part -> new IndexPart(part.position(), !part.descending()))
                        .toList());
    }
}
