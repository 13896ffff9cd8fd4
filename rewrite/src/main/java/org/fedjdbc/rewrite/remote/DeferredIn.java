package org.fedjdbc.rewrite.remote;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteFacts;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;

/** Writes an IN test once its values are known. It runs after planning, on any thread, and so keeps no connection. */
final class DeferredIn implements Function<List<?>, Sql> {
    private final Target target;
    private final Names names;
    private final Scalar subject;
    private final boolean exact;

    DeferredIn(Target planning, Names names, Scalar subject, boolean exact) {
        this.target = new Target(
                planning.server(),
                KnownFacts.about(planning, subject),
                new Arguments(List.of()),
                evaluated -> Optional.empty());
        this.names = names;
        this.subject = subject;
        this.exact = exact;
        NotPushable.unless(
                Trees.nodes(subject).stream()
                        .allMatch(node -> node instanceof Scalar.ColumnRef
                                || node instanceof Scalar.Constant
                                || node instanceof Scalar.Call),
                "the list is compared with more than columns");
        // Refuses now what could not be written later.
        write(List.of(new Scalar.Constant(null, subject.type())));
    }

    @Override
    public Sql apply(List<?> values) {
        if (values.isEmpty()) {
            return Sql.text("(1 = 0)");
        }
        List<Scalar> constants = new ArrayList<>();
        for (Object value : values) {
            Kind kind = value instanceof BigDecimal && subject.kind() == Kind.INTEGER ? Kind.DECIMAL : subject.kind();
            Object converted = value == null
                    ? null
                    : Values.convert(value, kind)
                            .orElseThrow(() -> new NotPushable("a value in the list cannot be sent"));
            constants.add(new Scalar.Constant(
                    converted, SqlType.of(kind).collated(subject.type().collation())));
        }
        return write(constants);
    }

    private Sql write(List<Scalar> constants) {
        Scalar test = new Scalar.Call(
                Op.IN, Stream.concat(Stream.of(subject), constants.stream()).toList(), SqlType.BOOLEAN);
        NotPushable refusal;
        try {
            return new QueryWriter(target, names).condition(test);
        } catch (NotPushable e) {
            refusal = e;
        }
        for (Scalar weaker : exact ? List.<Scalar>of() : Filters.approximations(test, target.arguments())) {
            try {
                return new QueryWriter(target, names).condition(weaker);
            } catch (NotPushable e) {
                refusal = e;
            }
        }
        throw refusal;
    }

    private record KnownFacts(RemoteDialect dialect, Map<Table, RemoteTable> tables) implements RemoteFacts {
        static KnownFacts about(Target target, Scalar subject) {
            Map<Table, RemoteTable> tables = new HashMap<>();
            for (Relation relation : Trees.freeRelations(subject)) {
                Stream.concat(
                                Stream.of(relation),
                                relation.origin() instanceof Relation.Derived derived
                                        ? Trees.relations(derived.query()).stream()
                                        : Stream.empty())
                        .flatMap(each -> each.origin() instanceof Relation.Foreign foreign
                                ? Stream.of(foreign.table())
                                : Stream.empty())
                        .forEach(table -> tables.put(table, target.facts().remoteTable(table)));
            }
            return new KnownFacts(target.dialect(), tables);
        }

        @Override
        public RemoteDialect dialect(Server server) {
            return dialect;
        }

        @Override
        public RemoteTable remoteTable(Table table) {
            return requireNonNull(tables.get(table));
        }
    }
}
