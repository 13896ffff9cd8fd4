package org.fedjdbc.rewrite.cost;

import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.RemoteFacts;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Limit;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scan;
import org.fedjdbc.rewrite.logical.Trees;

/** Rough sizes, from the servers' statistics. */
public record Estimates(RemoteFacts facts, Arguments arguments) {
    public static final int FEW_ROWS = 1000;

    public double rows(Project query) {
        double rows = rowsBeforeFilters(query);
        for (Scalar filter : isFew(query) ? List.<Scalar>of() : Condition.tests(query.where())) {
            rows *= filter instanceof Scalar.Call call
                            && (call.op() == Op.EQUAL || call.op() == Op.IN || call.op() == Op.IN_LIST)
                    ? 0.1
                    : 0.4;
        }
        return rows;
    }

    public double rowsBeforeFilters(Project query) {
        return isFew(query)
                ? 1
                : Trees.foreignTables(query).stream()
                        .mapToDouble(table -> facts.remoteTable(table).rows())
                        .max()
                        .orElse(1);
    }

    /** Whether the query surely has few rows. */
    public boolean isFew(Project query) {
        return isLimitedToFew(query) || isOneByKeyOrGroup(query);
    }

    /** Whether it surely has no second row. */
    public boolean isSingle(Project query) {
        return isOneByKeyOrGroup(query)
                || query.find(Limit.class)
                        .filter(limit -> limit.count() instanceof Scalar.Constant count
                                && Long.valueOf(1).equals(count.value()))
                        .isPresent();
    }

    private boolean isLimitedToFew(Project query) {
        Scalar count = query.find(Limit.class).map(Limit::count).orElse(null);
        return count != null
                && (count.parts().isEmpty() ? List.of(count) : count.parts())
                        .stream()
                                .allMatch(term -> arguments.test(
                                        term, value -> value instanceof Long number && number <= FEW_ROWS));
    }

    private boolean isOneByKeyOrGroup(Project query) {
        List<Scalar> fixed = query.where().stream()
                .flatMap(condition -> condition.test() instanceof Scalar.Call call
                                && call.op() == Op.EQUAL
                                && call.parts().stream().anyMatch(Scalar::isValue)
                        ? call.parts().stream()
                        : Stream.empty())
                .toList();
        return (query.has(Aggregation.class) && query.groupKeys().isEmpty()) || isUniqueBy(query.from(), fixed);
    }

    /** Whether it is one table, in which no two rows agree on these values. */
    public boolean isUniqueBy(FromNode from, List<Scalar> keys) {
        if (!(from instanceof Scan scan && scan.relation().origin() instanceof Relation.Foreign foreign)) {
            return false;
        }
        List<Integer> columns = keys.stream()
                .flatMap(key -> key instanceof Scalar.ColumnRef column && column.relation() == scan.relation()
                        ? Stream.of(column.index())
                        : Stream.empty())
                .toList();
        return facts.remoteTable(foreign.table()).isUnique(columns);
    }
}
