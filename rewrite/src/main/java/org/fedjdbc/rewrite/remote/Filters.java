package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** Decides how much of a condition a server can apply. */
public final class Filters {
    /**
     * @param sent true for every row that the condition is true for; null if nothing can be sent
     * @param obstacle why the home must check the condition itself; null if {@code sent} is exact
     */
    public record Filter(@Nullable Scalar sent, @Nullable String obstacle) {
        public boolean isExact() {
            return obstacle == null;
        }
    }

    private Filters() {}

    public static Filter of(Scalar test, FromNode from, Target target) {
        String obstacle = obstacle(test, from, target);
        return obstacle == null ? new Filter(test, null) : new Filter(superset(test, from, target), obstacle);
    }

    private static @Nullable String obstacle(Scalar test, FromNode from, Target target) {
        return Shippability.obstacle(target, from, test).orElse(null);
    }

    private static @Nullable Scalar superset(Scalar test, FromNode from, Target target) {
        if (test instanceof Call logic && (logic.op() == Op.AND || logic.op() == Op.OR)) {
            List<Scalar> sent = logic.parts().stream()
                    .flatMap(part -> Stream.ofNullable(of(part, from, target).sent()))
                    .toList();
            boolean enough = logic.op() == Op.AND
                    ? !sent.isEmpty()
                    : sent.size() == logic.parts().size();
            Scalar weaker = new Call(logic.op(), sent, SqlType.BOOLEAN);
            return enough && obstacle(weaker, from, target) == null ? weaker : null;
        }
        return approximations(test, target.arguments()).stream()
                .filter(weaker -> obstacle(weaker, from, target) == null)
                .findFirst()
                .orElse(null);
    }

    /** Tests that accept at least the rows that a text comparison does, without needing its collation. */
    static List<Scalar> approximations(Scalar test, Arguments arguments) {
        if (!(test instanceof Call call) || call.parts().size() < 2) {
            return List.of();
        }
        boolean equality = call.op() == Op.EQUAL || call.op() == Op.IN;
        List<Scalar> parts = new ArrayList<>(
                call.op() == Op.EQUAL && call.part(0).isValue() ? List.of(call.part(1), call.part(0)) : call.parts());
        Collation collation = parts.get(0).type().collation();
        List<Scalar> values = parts.subList(1, parts.size());
        if (!(equality || ((call.op() == Op.LIKE || call.op() == Op.ILIKE) && parts.size() == 2))
                || collation == null
                || !values.stream().allMatch(Scalar::isValue)) {
            return List.of();
        }
        List<Scalar> weaker = new ArrayList<>();
        if (equality && parts.get(0) instanceof Scalar.ColumnRef) {
            weaker.add(new Call(Op.LOOSELY_IN, List.copyOf(parts), SqlType.BOOLEAN));
        }
        if (parts.get(0) instanceof Call folded && (folded.op() == Op.UPPER || folded.op() == Op.LOWER)) {
            parts.set(0, folded.part(0));
        }
        if (collation.plainOnAscii()
                && values.stream().allMatch(value -> arguments.test(value, Values::isPrintableAscii))) {
            weaker.add(new Call(equality ? Op.ROUGHLY_IN : Op.ROUGHLY_LIKE, List.copyOf(parts), SqlType.BOOLEAN));
        }
        return weaker;
    }
}
