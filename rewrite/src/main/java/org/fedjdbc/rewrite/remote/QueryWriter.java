package org.fedjdbc.rewrite.remote;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.AsOf;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Distinct;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.Limit;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.OneRow;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.KeyGroups;
import org.fedjdbc.rewrite.sql.KeySet;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Collation.Use;
import org.jspecify.annotations.Nullable;

/** Prints one statement that {@link Shippability} has admitted. */
public final class QueryWriter {
    /** What a fragment has beside its query. */
    public sealed interface Added {}

    /** @param column the one whose keys it tests, if that is all that it does */
    public record AddedTest(Sql condition, @Nullable ColumnRef column) implements Added {}

    /** A join that follows all others, and what is then grouped by in place of a column. */
    public record AddedJoin(Sql join, ColumnRef column, Sql key) implements Added {}

    private final Target target;
    private final RemoteDialect dialect;
    private final Names names;
    private final ScalarWriter scalars;

    /** The WITH queries that the statement declares, each with its name. */
    private final Map<QueryNode, String> declared = new HashMap<>();

    public QueryWriter(Target target) {
        this(target, new Names());
    }

    QueryWriter(Target target, Names names) {
        this.names = names;
        this.target = target;
        this.dialect = target.dialect();
        this.scalars = new ScalarWriter(target, names, this);
    }

    /** @param added asked for while the tables' names are in force */
    public Sql fragment(Project rows, Supplier<List<Added>> added) {
        Select select = Select.fetched(rows);
        List<Sql> with = new ArrayList<>();
        for (QueryNode shared :
                dialect.can(RemoteDialect.Ability.SHARED_WITH) ? Trees.sharedQueries(rows) : List.<QueryNode>of()) {
            Sql body = names.inside(true, () -> select(Select.of(shared, false)));
            declared.put(shared, "fed_with_" + names.fresh());
            with.add(Sql.format(declared.get(shared) + " AS ({0})", body));
        }
        return Sql.ifGiven("WITH {0} ", with.isEmpty() ? null : Sql.join(", ", with))
                .then(block((Project) select.rows(), select.purpose(), added));
    }

    /**
     * Prepares an IN test for values that are known only when the plan runs, if any such test can be sent.
     *
     * @param exact if not, the test may accept more rows
     * @return gives nothing for values that cannot be sent
     */
    public Optional<Function<List<?>, Optional<Sql>>> deferredIn(Scalar subject, boolean exact) {
        Names now = names.snapshot();
        DeferredIn in = new DeferredIn(target, now.scope(), subject, exact);
        return in.obstacle().isPresent()
                ? Optional.empty()
                : Optional.of(values -> values.isEmpty()
                        ? Optional.of(Sql.text("(1 = 0)"))
                        : in.test(values).map(new QueryWriter(in.target(), now)::condition));
    }

    /** The same for keys of one or several columns. The test may accept more rows. */
    public Optional<Function<KeySet, Optional<Sql>>> deferredKeys(List<ColumnRef> key) {
        Names now = names.snapshot();
        List<DeferredIn> parts = key.stream()
                .map(column -> new DeferredIn(target, now.scope(), column, false))
                .toList();
        return parts.get(0).obstacle().isPresent()
                ? Optional.empty()
                : Optional.of(keys -> new KeyTests(parts, now).of(keys));
    }

    /** Lets the server group by a key that is looked up for a column, in a table that is made when the plan runs. */
    public AddedJoin groupedByKey(ColumnRef column, Function<BiFunction<long[], long[], Sql>, KeyGroups> groups) {
        String alias = names.fresh();
        Sql own = scalars.write(scalars.operands().value(column));
        RemoteDialect server = dialect;
        KeyGroups join = groups.apply((keys, standIns) ->
                Sql.format(" LEFT JOIN {0} " + alias + " ON " + alias + ".k = {1}", server.pairs(keys, standIns), own));
        return new AddedJoin(
                Sql.slot(join),
                column,
                Sql.slot(new KeyGroups.Key(join, Sql.format("COALESCE(" + alias + ".g, {0})", own), own)));
    }

    /** The name of a column that is tested. */
    public String nameOf(ColumnRef column) {
        target.computeWith(column);
        return scalars.name(column).toString();
    }

    /** @param name what to call the table that a statement changes; null for a new alias */
    String declareChanged(Relation relation, @Nullable String name) {
        return names.declare(relation, name != null ? names.reserve(name) : names.fresh());
    }

    /** A value that is assigned to a column. */
    Sql value(Scalar value) {
        return scalars.write(scalars.operands().selected(value, Select.Purpose.STORED));
    }

    Sql condition(Scalar test) {
        return scalars.condition(test);
    }

    private List<Sql> conditions(List<Condition> conditions) {
        return conditions.stream().map(condition -> condition(condition.test())).toList();
    }

    Sql nested(Select select) {
        return names.inside(false, () -> select(select));
    }

    Sql select(Select select) {
        if (!(select.rows() instanceof SetOperation set)) {
            return block((Project) select.rows(), select.purpose(), List::of);
        }
        Optional<Select> probes = new QueryShippability(target).probes(set, names.scope());
        if (probes.isPresent()) {
            return nested(probes.get());
        }
        List<Sql> operands = Select.operands(set, dialect).stream()
                .map(this::nested)
                .map(operand -> dialect.sourceLock().isEmpty() ? operand : Sql.format("({0})", operand))
                .toList();
        return Sql.join(" " + dialect.setOperator(set.operator().name()) + (set.all() ? " ALL " : " "), operands);
    }

    private Sql block(Project block, Select.Purpose purpose, Supplier<List<Added>> added) {
        Map<Scalar, Sql> lookedUp = new HashMap<>();
        SortedLock sorted = new SortedLock(target, block, names.scope());
        String ranks = sorted.needsRanking() ? names.fresh() : null;
        Sql source = source(block, added, lookedUp, tables -> ranks == null ? tables : byRank(sorted, ranks, tables));
        Sql rows = block.has(Aggregation.class) ? grouped(block, source, lookedUp) : source;
        List<Sql> values =
                scalars.write(block.values(), value -> scalars.operands().selected(value, purpose));
        List<Sql> order = ranks == null ? scalars.sortKeys(block.sortKeys()) : List.of(Sql.text(ranks + ".place"));
        Limit limit = block.find(Limit.class).orElse(null);
        return new Sql.Builder()
                .add(dialect.select(new RemoteDialect.Block(
                        block.has(Distinct.class),
                        named(values, "c"),
                        rows,
                        order,
                        limit == null ? null : scalars.count(limit.count()),
                        limit == null ? null : scalars.count(limit.offset()))))
                .add(block.find(Lock.class)
                        .map(Lock::request)
                        .map(lock ->
                                dialect.lock(lock.exclusive(), lock.patience()).apply())
                        .orElseGet(() -> Sql.text(block.from() instanceof OneRow ? "" : dialect.sourceLock())))
                .build();
    }

    /** The table, visited in the order of a subquery that ranks its keys. See {@link SortedLock}. */
    private Sql byRank(SortedLock sorted, String alias, Sql table) {
        Supplier<List<Sql>> key = () -> sorted.key().stream().map(scalars::name).toList();
        Sql ranking = names.inside(true, () -> {
            Sql source = source(sorted.block(), List::of, new HashMap<>(), UnaryOperator.identity());
            return Sql.format(
                    "(SELECT {0}, ROW_NUMBER() OVER (ORDER BY {1}) AS place{2}) " + alias,
                    Sql.join(", ", named(key.get(), "k")),
                    Sql.join(", ", scalars.sortKeys(sorted.block().sortKeys())),
                    source);
        });
        List<Sql> own = key.get();
        List<Sql> matches = IntStream.range(0, own.size())
                .mapToObj(i -> own.get(i).then(" = " + alias + ".k" + (i + 1)))
                .toList();
        return dialect.orderedJoin().apply(ranking, table, Sql.join(" AND ", matches));
    }

    private static List<Sql> named(List<Sql> values, String prefix) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i).then(" AS " + prefix + (i + 1)))
                .toList();
    }

    /**
     * FROM and WHERE.
     *
     * @param lookedUp receives what is grouped by in place of columns
     */
    private Sql source(
            Project block, Supplier<List<Added>> more, Map<Scalar, Sql> lookedUp, UnaryOperator<Sql> aroundTables) {
        names.noteOptional(block.from().optionalRelations());
        Sql from = block.from() instanceof OneRow
                ? Sql.text(dialect.noTable())
                : Sql.text(" FROM ")
                        .then(aroundTables.apply(from(
                                block.from(),
                                block.find(Lock.class).map(Lock::request).orElse(null))));
        List<Sql> where = new ArrayList<>(conditions(block.where()));
        List<AddedTest> added = new ArrayList<>();
        for (Added each : more.get()) {
            if (each instanceof AddedTest test) {
                added.add(test);
                where.add(test.condition());
            } else if (each instanceof AddedJoin join) {
                from = from.then(join.join());
                lookedUp.put(join.column(), join.key());
            }
        }
        return FileScans.narrow(
                new Sql.Builder().add(from).clause(" WHERE ", " AND ", where).build(), block, added, this, names);
    }

    /** Everything from FROM to HAVING. */
    private Sql grouped(Project block, Sql source, Map<Scalar, Sql> lookedUp) {
        Operands operands = scalars.operands();
        List<Scalar> keys = block.groupKeys().stream().distinct().toList();
        boolean computing = operands.needComputing(keys);
        Map<Scalar, Sql> results = new LinkedHashMap<>();
        keys.forEach(key ->
                results.put(key, lookedUp.getOrDefault(key, scalars.write(operands.sorted(key, Use.EQUALITY)))));
        List<Aggregate> aggregates =
                Trees.find(block.results(), Aggregate.class).stream().distinct().toList();
        aggregates.stream()
                .filter(aggregate -> !aggregate.parts().isEmpty())
                .forEach(aggregate -> results.put(aggregate, scalars.write(operands.argument(aggregate))));
        Sql input = source;
        if (computing) {
            String alias = names.fresh();
            List<Sql> inner = new ArrayList<>();
            results.replaceAll((scalar, sql) -> {
                inner.add(sql);
                return Sql.text(alias + ".g" + inner.size());
            });
            input = Sql.format(" FROM (SELECT {0}{1}) " + alias, Sql.join(", ", named(inner, "g")), source);
        }
        for (Aggregate aggregate : aggregates) {
            results.put(
                    aggregate,
                    Sql.format(
                            dialect.function(aggregate.function().spelled().name())
                                    + (aggregate.distinct() ? "(DISTINCT {0})" : "({0})"),
                            results.getOrDefault(aggregate, Sql.text("*"))));
        }
        names.group(block.relations(), results);
        return new Sql.Builder()
                .add(input)
                .clause(
                        " GROUP BY ",
                        ", ",
                        keys.stream()
                                .map(key -> requireNonNull(results.get(key)))
                                .toList())
                .clause(" HAVING ", " AND ", conditions(block.having()))
                .build();
    }

    Sql from(FromNode input) {
        return from(input, null);
    }

    private Sql from(FromNode input, @Nullable RowLock lock) {
        if (input instanceof Join join) {
            return Sql.format(
                    "{0} " + (join.isInner() ? "" : join.type() + " ")
                            + (join.right() instanceof Join ? "JOIN ({1})" : "JOIN {1}") + " ON {2}",
                    from(join.left(), lock),
                    from(join.right(), lock),
                    join.on().isEmpty() ? Sql.text("1 = 1") : Sql.join(" AND ", conditions(join.on())));
        }
        Relation relation = input.asRelation().orElseThrow();
        String alias = names.declare(relation);
        if (relation.origin() instanceof Relation.Foreign foreign) {
            AsOf past = foreign.asOf();
            Sql table = dialect.table(
                    foreign, target.facts().remoteTable(foreign.table()).name(), alias);
            return (lock == null ? table : dialect.locked(table, lock.patience()))
                    .then(past == null ? Sql.EMPTY : dialect.asOf(past.scn()).apply(past.moment()))
                    .then(" " + alias);
        }
        if (declared.containsKey(input.subquery())) {
            return Sql.text(declared.get(input.subquery()) + " " + alias);
        }
        return Sql.format(
                "({0}{1}) " + alias,
                names.inside(true, () -> select(Select.of(input.subquery(), false))),
                Select.needsFence(relation, names.scope(), dialect)
                        ? dialect.paging(Sql.text(Long.toString(Long.MAX_VALUE)), null)
                        : Sql.EMPTY);
    }
}
