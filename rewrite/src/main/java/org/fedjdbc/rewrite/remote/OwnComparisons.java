package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** A server's own comparison of a bare column, with values in the column's type. It can use an index. */
final class OwnComparisons {
    private interface Rule {
        Optional<Predicate<Object>> on(RemoteColumn column, SqlType declared, Op op);
    }

    private final Target target;
    private final RemoteDialect dialect;
    private final Names names;
    private final ScalarWriter scalars;

    OwnComparisons(Target target, Names names, ScalarWriter scalars) {
        this.target = target;
        this.dialect = target.dialect();
        this.names = names;
        this.scalars = scalars;
    }

    /** One that accepts at least the right rows. */
    Optional<Sql> loose(Call call) {
        return write(call, dialect::indexable, true);
    }

    Optional<Sql> range(Call call) {
        return write(call, dialect::narrowing, true);
    }

    Optional<Sql> exact(Call call) {
        // A bound such as now() would seldom fit, and the plan would have to be made again.
        return write(call, dialect::exactlyIndexable, !call.op().isOrdering());
    }

    private Optional<Sql> write(Call call, Rule rule, boolean withLookups) {
        int position = call.op().isComparison() && call.part(0).isValue() ? 1 : 0;
        Scalar subject = call.part(position);
        Predicate<Object> fits = fitting(subject, call.op(), rule).orElse(null);
        if (fits == null) {
            return Optional.empty();
        }
        SqlType actual = target.actual(subject).orElseThrow().type();
        SqlType type = (actual.kind().isText() && subject.kind().isText())
                        || actual.is(Kind.TIMESTAMP)
                        || actual.is(Kind.INSTANT)
                ? actual
                : subject.type();
        List<Sql> operands = new ArrayList<>();
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i < call.parts().size(); i++) {
            Scalar part = call.part(i);
            if (i == position || (call.op() == Op.EQUAL && isTwin(part, actual, rule))) {
                operands.add(scalars.reference((ColumnRef) part));
                continue;
            }
            Slot slot = slot(part, withLookups, type)
                    .filter(any -> target.arguments().test(part, fits))
                    .orElse(null);
            if (slot == null) {
                return Optional.empty();
            }
            slots.add(slot);
            operands.add(dialect.ownValue(Sql.slot(slot), type, subject.type()));
        }
        return Optional.of(
                call.op() == Op.IN ? dialect.in(operands.get(0), slots, type) : StandardSql.call(call, operands));
    }

    private Optional<Predicate<Object>> fitting(Scalar column, Op op, Rule rule) {
        return names.grouped(column).isPresent() || ScalarWriter.isRepaired(column)
                ? Optional.empty()
                : target.actual(column).flatMap(actual -> rule.on(actual, column.type(), op));
    }

    private boolean isTwin(Scalar other, SqlType actual, Rule rule) {
        return dialect.can(Ability.QUERIES)
                && dialect.joinsByOwnComparison()
                && other.kind() != Kind.BOOLEAN
                && fitting(other, Op.EQUAL, rule).isPresent()
                && target.actual(other)
                        .filter(twin -> twin.type().is(actual.kind())
                                && Objects.equals(twin.type().collation(), actual.collation()))
                        .isPresent();
    }

    private Optional<Slot> slot(Scalar value, boolean withLookups, SqlType column) {
        if (value instanceof Scalar.Evaluated evaluated) {
            return withLookups ? target.lookups().apply(evaluated) : Optional.empty();
        }
        SqlType type = value.kind().isText() ? value.type().spelled(column.spelling()) : value.type();
        return value.isValue() ? Optional.of(ScalarWriter.slot(value, type)) : Optional.empty();
    }
}
