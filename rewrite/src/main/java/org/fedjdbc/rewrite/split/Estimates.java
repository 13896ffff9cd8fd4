package org.fedjdbc.rewrite.split;

import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.logical.Input;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.remote.Target;

/** Rough sizes, from the servers' statistics. They steer choices, and never change an answer. */
final class Estimates {
    private static final int FEW_ROWS = 1000;
    private static final int ROWS_PER_KEY = 4;

    private Estimates() {}

    /** Before its filters. */
    static double rows(Rows query, Target target) {
        return isFew(query, target)
                ? 1
                : tables(query).stream()
                        .mapToDouble(table -> target.facts().remoteTable(table).rows())
                        .max()
                        .orElse(1);
    }

    /** Once keys from a filtered table of the home, or from an earlier fragment, have narrowed it. */
    static double rows(Piece piece, List<JoinKeys.Flow> flows, List<Fragment> earlier) {
        double rows = rows(piece);
        for (JoinKeys.Flow flow : flows) {
            double keys = flow.source() instanceof KeyFilter.Fetched source
                    ? earlier.get(source.fragment() - 1).expectedRows()
                    : ((KeyFilter.Probe) flow.source()).isFiltered() ? FEW_ROWS : rows;
            rows = keys <= flow.limit() ? Math.min(rows, keys * ROWS_PER_KEY) : rows;
        }
        return rows;
    }

    static double rows(Piece piece) {
        if (isFew(piece.query(), piece.target)) {
            return 1;
        }
        double rows = rows(piece.query(), piece.target);
        for (Scalar filter : piece.filters) {
            rows *= filter instanceof Scalar.Call call
                            && (call.op() == Op.EQUAL || call.op() == Op.IN || call.op() == Op.IN_LIST)
                    ? 0.1
                    : 0.4;
        }
        return rows;
    }

    static List<Table> tables(Rows rows) {
        return Trees.relations(rows).stream()
                .flatMap(relation -> relation.origin() instanceof Relation.Foreign foreign
                        ? Stream.of(foreign.table())
                        : Stream.empty())
                .distinct()
                .toList();
    }

    /** Whether the query surely has few rows. */
    static boolean isFew(Rows rows, Target target) {
        Scalar limit = rows.ordering().limit();
        if (limit != null
                && (limit.parts().isEmpty() ? List.of(limit) : limit.parts())
                        .stream()
                                .allMatch(term -> target.arguments()
                                        .test(term, count -> count instanceof Long number && number <= FEW_ROWS))) {
            return true;
        }
        if (!(rows instanceof Rows.Block block)) {
            return false;
        }
        List<Scalar> fixed = block.where().stream()
                .flatMap(condition -> condition.test() instanceof Scalar.Call call
                                && call.op() == Op.EQUAL
                                && call.parts().stream().anyMatch(Scalar::isValue)
                        ? call.parts().stream()
                        : Stream.empty())
                .toList();
        return (block.grouping() != null && block.grouping().keys().isEmpty())
                || (block.from() != null && isUniqueBy(block.from(), fixed, target));
    }

    static boolean isUniqueBy(Piece piece, List<Scalar> keys) {
        return isUniqueBy(piece.input, keys, piece.target);
    }

    private static boolean isUniqueBy(Input input, List<Scalar> keys, Target target) {
        if (!(input instanceof Relation relation && relation.origin() instanceof Relation.Foreign foreign)) {
            return false;
        }
        List<Integer> columns = keys.stream()
                .flatMap(key -> key instanceof Scalar.ColumnRef column && column.relation() == relation
                        ? Stream.of(column.index())
                        : Stream.empty())
                .toList();
        return target.facts().remoteTable(foreign.table()).isUnique(columns);
    }
}
