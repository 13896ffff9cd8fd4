package org.fedjdbc.rewrite.split;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteFacts;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.remote.QueryWriter;
import org.fedjdbc.rewrite.remote.Target;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Turns the splitter's decisions into fragments. */
public final class Fragments {
    private Fragments() {}

    /** @param earlier those that come before it in the plan */
    static Fragment of(List<Fragment> earlier, Piece piece, List<JoinKeys.Flow> flows, HomeDialect home) {
        return of(
                earlier.size() + 1,
                piece,
                Estimates.rows(piece, flows, earlier),
                home,
                writer -> flows.stream()
                        .flatMap(flow -> keyFilter(flow, writer).stream())
                        .toList());
    }

    private static Fragment of(
            int number, Piece piece, double rows, HomeDialect home, Function<QueryWriter, List<Sql>> keyFilters) {
        Rows.Block query = piece.query();
        QueryWriter writer = new QueryWriter(piece.target);
        Sql sql = writer.fragment(query, () -> keyFilters.apply(writer));
        List<Fragment.Output> outputs = new ArrayList<>();
        piece.outputs.forEach((value, name) -> outputs.add(output(
                home,
                name,
                value,
                value instanceof Scalar.ColumnRef column
                        && piece.joined.contains(column.relation().column(column.index())))));
        if (outputs.isEmpty()) {
            outputs.add(Fragment.Output.of("fed_one", SqlType.INTEGER));
        }
        return new Fragment(
                number,
                piece.target.server(),
                sql,
                List.copyOf(outputs),
                Estimates.tables(query),
                Estimates.isFew(query, piece.target),
                rows,
                piece.rescanned,
                piece.ordering.lock());
    }

    private static Optional<Sql> keyFilter(JoinKeys.Flow flow, QueryWriter writer) {
        try {
            return Optional.of(Sql.slot(new KeyFilter(
                    flow.source(),
                    writer.nameOf(flow.column()),
                    flow.type(),
                    flow.limit(),
                    writer.deferredIn(flow.column(), false))));
        } catch (NotPushable e) {
            return Optional.empty();
        }
    }

    static Fragment whole(Rows rows, Target target, HomeDialect home) {
        List<Fragment.Output> outputs = IntStream.range(0, rows.fields().size())
                .mapToObj(i -> output(home, "c" + (i + 1), rows.fields().get(i).value(), false))
                .toList();
        return new Fragment(
                1,
                target.server(),
                new QueryWriter(target).fragment(rows),
                outputs,
                Estimates.tables(rows),
                Estimates.isFew(rows, target),
                Estimates.rows(rows, target),
                false,
                rows.ordering().lock());
    }

    /** Every row and column of a table. */
    public static Fragment scan(int number, Relation.Foreign table, RemoteFacts facts, HomeDialect home) {
        return of(
                number,
                everything(table, facts),
                facts.remoteTable(table.table()).rows(),
                home,
                writer -> List.of());
    }

    /** Locks and fetches the rows that share one of these keys with a row of {@code proposed}, a table at home. */
    public static Fragment matching(
            Relation.Foreign origin, List<List<Integer>> keys, Sql proposed, RemoteFacts facts, HomeDialect home) {
        Table table = origin.table();
        Piece piece = everything(origin, facts);
        Relation relation = piece.relations().get(0);
        piece.ordering = Rows.Ordering.NONE.locked(new Rows.Lock(true, Query.Wait.BLOCK, Set.of(relation), true));
        int limit = Math.min(
                JoinKeys.MAX_KEYS,
                piece.target.dialect().maxValues()
                        / 2
                        / Math.max(1, keys.stream().mapToInt(List::size).sum()));
        return of(1, piece, Estimates.rows(piece), home, writer -> {
            List<Sql> alternatives = new ArrayList<>(List.of(Sql.text("1 = 0")));
            for (List<Integer> key : keys) {
                alternatives.add(Sql.join(
                        " AND ",
                        key.stream()
                                .map(relation::column)
                                .map(column -> {
                                    Sql name = Sql.text(home.quote(
                                            table.fields().get(column.index()).name()));
                                    KeyFilter.Probe probe = new KeyFilter.Probe(
                                            name,
                                            home.transport(name, column.type()),
                                            Sql.format("FROM {0} WHERE {1} IS NOT NULL", proposed, name));
                                    return keyFilter(new JoinKeys.Flow(column, probe, column.type(), limit, 1), writer)
                                            .filter(filter -> column.kind() != Kind.INSTANT)
                                            .orElse(Sql.text("1 = 1"));
                                })
                                .toList()));
            }
            return List.of(Sql.format("({0})", Sql.join(" OR ", alternatives)));
        });
    }

    private static Piece everything(Relation.Foreign origin, RemoteFacts facts) {
        Table table = origin.table();
        List<Relation.Attribute> attributes = table.fields().stream()
                .map(field -> new Relation.Attribute(field.key(), field.type()))
                .toList();
        Relation relation = new Relation(origin, attributes, true, null, null);
        Piece piece = new Piece(
                new Target(table.server(), facts, new Arguments(List.of()), evaluated -> Optional.empty()), relation);
        IntStream.range(0, attributes.size())
                .forEach(i -> piece.outputs.put(
                        relation.column(i), table.fields().get(i).name()));
        return piece;
    }

    private static Fragment.Output output(HomeDialect home, String name, Scalar value, boolean joined) {
        if (value.kind() == Kind.BOOLEAN && home.has(HomeDialect.Trait.NUMERIC_BOOLEANS)) {
            return Fragment.Output.of(name, SqlType.INTEGER);
        }
        if (!(value instanceof Scalar.ColumnRef column)) {
            return Fragment.Output.of(name, value.type());
        }
        // A key may be grouped under another collation than the one that it is declared with.
        SqlType type = column.relation().attributes().get(column.index()).type();
        if (column.relation().origin() instanceof Relation.Foreign foreign) {
            return Fragment.Output.of(foreign.table(), column.index(), joined).named(name);
        }
        Rows rows = ((Relation.Derived) column.relation().origin()).rows();
        return new Fragment.Output(
                name,
                type,
                output(home, name, rows.fields().get(column.index()).value(), false)
                        .origin(),
                null,
                joined);
    }
}
