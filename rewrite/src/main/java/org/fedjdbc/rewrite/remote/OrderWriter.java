package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.logical.Limit;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Collation.Use;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** Writes sort keys and limits for a server. */
final class OrderWriter {
    private final Target target;
    private final Names names;
    private final ScalarWriter scalars;
    private final RemoteDialect dialect;

    OrderWriter(Target target, Names names, ScalarWriter scalars) {
        this.target = target;
        this.names = names;
        this.scalars = scalars;
        this.dialect = target.dialect();
    }

    static Scalar variable(Scalar key) {
        NotPushable.unless(
                !key.isValue()
                        && !(key instanceof Scalar.Call call
                                && call.op() == Op.WIDEN
                                && call.part(0).isValue()),
                "the server would take a constant for a position");
        return key;
    }

    List<Sql> sortKeys(List<Scalar.SortKey> keys) {
        List<Sql> written = new ArrayList<>();
        for (Scalar.SortKey key : keys) {
            Sql value = scalars.sorted(variable(key.value()), Use.ORDER);
            String direction = key.descending() ? " DESC" : "";
            if (isNeverNull(key.value())) {
                written.add(value.then(direction));
            } else if (dialect.can(Ability.NULLS_FIRST_AND_LAST)) {
                written.add(value.then(direction + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST")));
            } else {
                // Without that clause, NULL sorts low.
                if (key.nullsFirst() == key.descending()) {
                    written.add(Sql.format("({0}) IS NULL" + direction, scalars.nullness(key.value())));
                }
                written.add(value.then(direction));
            }
        }
        return written;
    }

    private boolean isNeverNull(Scalar value) {
        if (value instanceof ColumnRef column) {
            return !names.isOptional(column.relation()) && target.isNeverNull(column);
        }
        return value instanceof Aggregate aggregate && aggregate.function() == Aggregate.Function.COUNT;
    }

    Sql paging(Limit limit) {
        return dialect.paging(count(limit.count()), count(limit.offset()));
    }

    private @Nullable Sql count(@Nullable Scalar count) {
        if (count == null) {
            return null;
        }
        NotPushable.unless(
                dialect.maxCount() == Long.MAX_VALUE
                        || (count.parts().isEmpty() || count.isValue() ? List.of(count) : count.parts())
                                .stream()
                                        .allMatch(term -> target.arguments()
                                                .test(
                                                        term,
                                                        value -> value instanceof Long number
                                                                && number <= dialect.maxCount())),
                "the server takes no such limit");
        if (count instanceof Scalar.Call sum
                && sum.op() == Op.ADD
                && sum.parts().stream()
                        .allMatch(part -> part.kind() == Kind.INTEGER
                                && target.arguments()
                                        .test(part, value -> value.equals(0L) || Values.isPositive(value)))) {
            // MySQL takes no arithmetic here.
            return dialect.value(
                    Sql.slot(new Slot.Total(
                            sum.parts().stream().map(ScalarWriter::slot).toList())),
                    SqlType.BIGINT);
        }
        NotPushable.unless(
                count.kind() == Kind.INTEGER && target.arguments().test(count, Values::isCount),
                count instanceof Scalar.HomeOnly odd ? odd.reason() : "the limit is not a plain count");
        return scalars.write(count);
    }
}
