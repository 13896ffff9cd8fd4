package org.fedjdbc.rewrite.split;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Input;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;

/**
 * A condition that rows must pass to matter.
 *
 * @param droppable whether applying it here makes the home's own check needless
 */
record Restriction(Condition condition, boolean droppable) {
    static Restriction implied(Scalar test) {
        return new Restriction(Condition.implied(test), false);
    }

    static List<Restriction> of(List<Condition> conditions) {
        return conditions.stream()
                .map(condition -> new Restriction(condition, condition.span() != null))
                .toList();
    }

    Scalar test() {
        return condition.test();
    }

    /**
     * Those that also hold below an outer join. A row that one of them removes there comes back as NULLs, so it
     * must reject NULLs and still be checked at home.
     */
    static List<Restriction> belowOuterJoin(List<Restriction> restrictions, Input optional) {
        return restrictions.stream()
                .filter(restriction -> Trees.rejectsNulls(restriction.test(), optional.relations()))
                .map(restriction -> new Restriction(restriction.condition(), false))
                .toList();
    }

    /** From {@code a = b} among {@code equalities} and {@code a < 5} among {@code known}, {@code b < 5}. */
    static List<Restriction> carriedOver(List<Restriction> equalities, List<Restriction> known) {
        Map<Scalar, List<Scalar>> neighbours = new HashMap<>();
        for (Restriction restriction : equalities) {
            Trees.equated(restriction.test())
                    .filter(pair -> pair.get(0).kind() == pair.get(1).kind())
                    .ifPresent(pair -> {
                        neighbours
                                .computeIfAbsent(pair.get(0), column -> new ArrayList<>())
                                .add(pair.get(1));
                        neighbours
                                .computeIfAbsent(pair.get(1), column -> new ArrayList<>())
                                .add(pair.get(0));
                    });
        }
        List<Restriction> carried = new ArrayList<>();
        for (Restriction restriction : neighbours.isEmpty() ? List.<Restriction>of() : known) {
            Set<Scalar> columns = new HashSet<>(Trees.freeColumns(restriction.test()));
            if (columns.size() == 1 && comparesWithValues(restriction.test())) {
                List<Scalar> equal = new ArrayList<>(columns);
                for (int i = 0; i < equal.size(); i++) {
                    neighbours.getOrDefault(equal.get(i), List.of()).stream()
                            .filter(columns::add)
                            .forEach(equal::add);
                }
                equal.stream()
                        .skip(1)
                        .forEach(other -> carried.add(implied(Trees.substitute(
                                restriction.test(), leaf -> leaf instanceof Scalar.ColumnRef ? other : leaf))));
            }
        }
        return carried;
    }

    /** LIKE is left out: it can tell apart two strings that are equal. */
    private static boolean comparesWithValues(Scalar test) {
        if (!(test instanceof Scalar.Call call)) {
            return false;
        }
        boolean logic = call.op() == Op.AND || call.op() == Op.OR || call.op() == Op.NOT;
        return logic
                ? call.parts().stream().allMatch(Restriction::comparesWithValues)
                : (call.op().isComparison() || call.op() == Op.IN || call.op() == Op.IN_LIST)
                        && Trees.isSimpleTest(call);
    }
}
