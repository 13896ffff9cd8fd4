package org.fedjdbc.rewrite.remote;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Rows.Block;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** EXCEPT and INTERSECT as lookups by a unique key, for a server that would otherwise store both sides first. */
final class ProbedSets {
    private ProbedSets() {}

    /** Nothing unless each later operand selects plain columns of one table, with a key among them. */
    static Optional<Block> of(Rows.SetOperation set, Target target) {
        List<Rows> probed = set.operands().subList(1, set.operands().size());
        if (set.all()
                || set.operator().equals("union")
                || probed.isEmpty()
                || !probed.stream().allMatch(operand -> selectsKey(operand, target))
                || !set.operands().stream().allMatch(operand -> hasTypesOf(set, operand))) {
            return Optional.empty();
        }
        Rows first = set.operands().get(0);
        Relation kept = Relation.over(first);
        List<Condition> tests = probed.stream()
                .map(operand -> exists((Block) operand, kept))
                .map(exists ->
                        Condition.implied(set.operator().equals("except") ? Scalar.Call.test(Op.NOT, exists) : exists))
                .toList();
        List<Rows.Field> fields = IntStream.range(0, set.fields().size())
                .mapToObj(i -> new Rows.Field(null, kept.column(i)))
                .toList();
        return Optional.of(
                new Block(fields, kept, tests, null, !selectsKey(first, target), Rows.Ordering.NONE, List.of(), null));
    }

    private static Scalar exists(Block probed, Relation kept) {
        List<Condition> where = new ArrayList<>(probed.where());
        for (int i = 0; i < probed.fields().size(); i++) {
            where.add(Condition.implied(
                    Scalar.Call.test(Op.NOT_DISTINCT, probed.fields().get(i).value(), kept.column(i))));
        }
        return new Scalar.Subquery(
                Scalar.Subquery.Form.EXISTS,
                List.of(),
                Block.of(List.of(), requireNonNull(probed.from()), where, null, Rows.Ordering.NONE),
                SqlType.BOOLEAN);
    }

    private static boolean hasTypesOf(Rows.SetOperation set, Rows operand) {
        return IntStream.range(0, set.fields().size()).allMatch(i -> {
            SqlType own = operand.fields().get(i).value().type();
            SqlType common = set.fields().get(i).value().type();
            return own.is(common.kind())
                    && own.scale() == common.scale()
                    && Objects.equals(own.collation(), common.collation());
        });
    }

    /** Only a key of integers is sure to be compared as its index does. */
    private static boolean selectsKey(Rows rows, Target target) {
        if (!(rows instanceof Block block
                        && block.from() instanceof Relation relation
                        && relation.origin() instanceof Relation.Foreign foreign)
                || !foreign.table().server().equals(target.server())
                || block.grouping() != null
                || !block.ordering().isEmpty()
                || !block.unusual().isEmpty()
                || !block.fields().stream()
                        .allMatch(field -> field.value() instanceof Scalar.ColumnRef column
                                && column.relation() == relation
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
