package org.fedjdbc.rewrite.cost;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Trees;

/** What the steps of a plan take, in microseconds. Only their ratios matter. */
public record Costs(Estimates estimates) {
    /** For a database to look at a row of its own in a scan. */
    public static final double SCANNED_ROW = 0.1;

    /** For a server to add one more row to a group. */
    public static final double GROUPED_ROW = 0.4;

    /** To read a key at home, send it, and check it there again. */
    public static final double KEY = 5;

    /** What it is worth that a fetch locks only the rows that are needed, since other transactions may wait for the rest. */
    public static final double NEEDLESS_LOCKS = 1000;

    private static final double LOOKED_UP_ROW = 0.5;
    private static final double FETCHED_ROW = 1.5;
    private static final double FETCHED_VALUE = 0.4;
    private static final double FETCHED_BYTE = 0.01;

    /** An index is made for conditions that keep few rows. */
    private static final double INDEXED_SHARE = 0.01;

    /** To fetch one row of the query, and ship it to the home. */
    public double fetchedRow(Project query) {
        return FETCHED_ROW + FETCHED_VALUE * query.fields().size() + FETCHED_BYTE * estimates.width(query.values());
    }

    /** For a server to make so many rows of the query, and for them to reach the home. */
    public double fetch(Project query, double rows) {
        return rows * fetchedRow(query)
                + Trees.queries(query).stream()
                        .mapToDouble(each -> each instanceof Project select && select.has(Aggregation.class)
                                ? estimates.inputRows(select) * GROUPED_ROW
                                : 0)
                        .sum();
    }

    /** For the home to join its own tables, starting from the one that makes that cheapest. */
    public double join(Collection<Relation> tables, List<Scalar> tests) {
        Map<Relation, Double> alone = new HashMap<>();
        tables.forEach(table -> alone.put(table, access(table, tests)));
        return Trees.subqueries(tests).stream()
                        .mapToDouble(subquery -> run(subquery.query()))
                        .sum()
                + tables.stream()
                        .mapToDouble(first -> {
                            double share = indexedShare(first, tests)
                                    .orElseGet(() -> estimates.rows(List.of(FromNode.of(first)), own(first, tests))
                                            / estimates.rows(first));
                            return alone.entrySet().stream()
                                    .mapToDouble(table -> table.getKey() != first && isLookedUp(table.getKey(), tests)
                                            ? Math.min(
                                                    table.getValue(),
                                                    LOOKED_UP_ROW
                                                            * share
                                                            * Math.max(
                                                                    estimates.rows(first),
                                                                    estimates.rows(table.getKey())))
                                            : table.getValue())
                                    .sum();
                        })
                        .min()
                        .orElse(0);
    }

    /** For the home to run a query on its own tables. */
    private double run(QueryNode query) {
        return query instanceof Project select
                ? join(select.relations(), Condition.tests(select.conditions()))
                        + (select.has(Aggregation.class) ? estimates.inputRows(select) * SCANNED_ROW : 0)
                : ((SetOperation) query)
                        .operands().stream().mapToDouble(this::run).sum();
    }

    private double access(Relation table, List<Scalar> tests) {
        if (table.origin() instanceof Relation.Derived derived) {
            return run(derived.query());
        }
        return estimates.rows(table)
                * Math.min(
                        SCANNED_ROW, LOOKED_UP_ROW * indexedShare(table, tests).orElse(1));
    }

    private OptionalDouble indexedShare(Relation table, List<Scalar> tests) {
        return own(table, tests).stream()
                .filter(test -> Trees.freeColumns(test).stream().anyMatch(estimates::isIndexed))
                .mapToDouble(test -> isCounted(test) ? estimates.share(test) : INDEXED_SHARE)
                .min();
    }

    private boolean isCounted(Scalar test) {
        return test instanceof Scalar.Call call
                && call.op().isMatch()
                && call.op() != Op.LIKE
                && estimates.distinct(call.part(0)).isPresent();
    }

    private boolean isLookedUp(Relation table, List<Scalar> tests) {
        return tests.stream()
                .flatMap(test -> Trees.equated(test).stream())
                .flatMap(List::stream)
                .anyMatch(column -> column.relation() == table && estimates.isIndexed(column));
    }

    private static List<Scalar> own(Relation table, List<Scalar> tests) {
        return tests.stream()
                .filter(test -> Trees.freeRelations(test).equals(Set.of(table)))
                .toList();
    }
}
