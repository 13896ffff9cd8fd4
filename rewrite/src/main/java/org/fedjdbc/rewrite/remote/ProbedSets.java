package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Distinct;
import org.fedjdbc.rewrite.logical.Filter;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scan;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** EXCEPT and INTERSECT as lookups by a unique key, for a server that would otherwise store both sides first. */
final class ProbedSets {
    private ProbedSets() {}

    /** Nothing unless each later operand selects plain columns of one table, with a key among them. */
    static Optional<Project> of(SetOperation set, Target target) {
        List<QueryNode> probed = set.operands().subList(1, set.operands().size());
        if (set.all()
                || set.operator() == SetOperation.Operator.UNION
                || probed.isEmpty()
                || !probed.stream().allMatch(operand -> selectsKey(operand, target))
                || !set.operands().stream().allMatch(operand -> hasTypesOf(set, operand))) {
            return Optional.empty();
        }
        QueryNode first = set.operands().get(0);
        Relation kept = Relation.over(first);
        List<Condition> tests = probed.stream()
                .map(operand -> exists((Project) operand, kept))
                .map(exists -> Condition.implied(
                        set.operator() == SetOperation.Operator.EXCEPT ? Scalar.Call.test(Op.NOT, exists) : exists))
                .toList();
        Node rows = Filter.of(FromNode.of(kept), tests);
        return Optional.of(
                Project.of(kept.columns(), selectsKey(first, target) ? rows : new Distinct(rows, kept.columns())));
    }

    private static Scalar exists(Project probed, Relation kept) {
        List<Condition> where = new ArrayList<>(probed.where());
        for (int i = 0; i < probed.fields().size(); i++) {
            where.add(Condition.implied(
                    Scalar.Call.test(Op.NOT_DISTINCT, probed.fields().get(i).value(), kept.column(i))));
        }
        return Scalar.Subquery.exists(Project.of(List.of(), Filter.of(probed.from(), where)));
    }

    private static boolean hasTypesOf(SetOperation set, QueryNode operand) {
        return IntStream.range(0, set.fields().size()).allMatch(i -> {
            SqlType own = operand.fields().get(i).value().type();
            SqlType common = set.fields().get(i).value().type();
            return own.is(common.kind())
                    && own.scale() == common.scale()
                    && Objects.equals(own.collation(), common.collation());
        });
    }

    /** Only a key of integers is sure to be compared as its index does. */
    private static boolean selectsKey(QueryNode rows, Target target) {
        if (!(rows instanceof Project block
                        && block.from() instanceof Scan scan
                        && scan.relation().origin() instanceof Relation.Foreign foreign)
                || !foreign.table().server().equals(target.server())
                || block.has(Aggregation.class)
                || block.isOrdered()
                || !block.homeClauses().isEmpty()
                || !block.fields().stream()
                        .allMatch(field -> field.value() instanceof Scalar.ColumnRef column
                                && column.relation() == scan.relation()
                                && column.index() >= 0)) {
            return false;
        }
        List<Integer> selected = block.fields().stream()
                .map(field -> (Scalar.ColumnRef) field.value())
                .filter(column -> column.kind() == Kind.INTEGER
                        && target.actual(column)
                                .filter(actual -> actual.type().is(Kind.INTEGER) && !actual.nullable())
                                .isPresent())
                .map(Scalar.ColumnRef::index)
                .toList();
        target.facts().relyOn(foreign.table());
        return target.facts().remoteTable(foreign.table()).isUnique(selected);
    }
}
