package org.fedjdbc.rewrite.place;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.cost.Costs;
import org.fedjdbc.rewrite.cost.Estimates;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.EqualColumns;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.PredicateInference;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Restriction;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.physical.KeySource;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Writes the queries that ask the home for the keys of its own tables. */
final class KeyProbes {
    /**
     * One way to ask.
     *
     * @param cost in microseconds
     * @param filtered whether it asks more than that the key is not NULL
     */
    record Choice(KeySource.Probe probe, double rows, double cost, boolean filtered) {}

    /** A condition, as the home is given it and as it is estimated. */
    private record Test(Sql text, Scalar meaning) {}

    /** The most keys of an earlier fragment that a probe is narrowed by. */
    private static final int MAX_FED_KEYS = 5000;

    private static final double MICROSECONDS_TO_WAIT_FOR = 1e6;

    private final Binding binding;
    private final Estimates estimates;
    private final Placed placed;
    private final Node plan;
    private final Map<Relation, PredicateInference.Input> inputs = new HashMap<>();
    private final Map<List<Object>, List<Choice>> known = new HashMap<>();
    private final Map<Relation, Set<Relation>> peers = new HashMap<>();
    private final Map<Relation, List<List<Scalar.ColumnRef>>> links = new HashMap<>();

    KeyProbes(Node plan, Binding binding, Estimates estimates, Placed placed) {
        this.plan = plan;
        this.binding = binding;
        this.estimates = estimates;
        this.placed = placed;
    }

    /** From the key's own table, and from that with the home tables that narrow it. None unless the home can give the same values in a statement of its own. */
    List<Choice> of(List<Scalar> key) {
        Relation relation = tableOf(key).orElse(null);
        if (relation == null) {
            return List.of();
        }
        List<List<Scalar.ColumnRef>> feeds = peers.computeIfAbsent(relation, this::joinedPeers).stream()
                .flatMap(table -> links.computeIfAbsent(table, this::links).stream())
                .filter(this::isFed)
                .toList();
        return known.computeIfAbsent(
                List.of(key, feeds),
                unknown -> Stream.of(Set.of(relation), narrowingPeers(relation, feeds))
                        .distinct()
                        .map(tables -> choice(key, List.of(), tables, tests(relation, tables), feeds))
                        .toList());
    }

    /** For the key, these other columns and a checksum of them, from the rows that pass {@code conditions}. */
    Optional<Choice> withColumns(Scalar.ColumnRef key, List<Scalar.ColumnRef> others, List<Condition> conditions) {
        List<Scalar> values = Lists.concat(List.of(key), others);
        return tableOf(values)
                .flatMap(relation -> binding.home()
                        .checksum(values.stream()
                                .map(value -> requireNonNull(text(value)))
                                .toList())
                        .map(checksum -> choice(
                                values,
                                List.of(checksum),
                                Set.of(relation),
                                conditions.stream()
                                        .map(condition ->
                                                new Test(copy(requireNonNull(condition.span())), condition.test()))
                                        .toList(),
                                List.of())));
    }

    private Optional<Relation> tableOf(List<Scalar> key) {
        Set<Relation> used = Trees.freeRelations(key.get(0));
        // An outer join may give the key's columns NULLs that no probe sees. An instant has no exact text form on every
        // home.
        return used.stream()
                .findFirst()
                .filter(relation -> used.size() == 1
                        && isProbeable(relation)
                        && key.stream()
                                .allMatch(part -> text(part) != null
                                        && isRepeatable(part)
                                        && Trees.isNullWith(part, used)
                                        && part.kind() != Kind.INSTANT)
                        && inputOf(relation).isPresent());
    }

    private Optional<PredicateInference.Input> inputOf(Relation relation) {
        if (!inputs.containsKey(relation)) {
            plan.descendants().stream()
                    .flatMap(node ->
                            node instanceof Project select && select.relations().contains(relation)
                                    ? PredicateInference.inputsOf(select).stream()
                                    : Stream.empty())
                    .forEach(input -> input.node().asRelation().ifPresent(own -> inputs.putIfAbsent(own, input)));
        }
        return Optional.ofNullable(inputs.get(relation));
    }

    private List<Restriction> restrictions(Relation relation) {
        return inputOf(relation).orElseThrow().restrictions();
    }

    /** The pairs of columns that written conditions equate. */
    private List<List<Scalar.ColumnRef>> joins(Relation relation) {
        return restrictions(relation).stream()
                .filter(restriction -> binding.spanOf(restriction.test()).isPresent())
                .flatMap(restriction -> Trees.equated(restriction.test()).stream())
                .toList();
    }

    /** The relation, and the home tables that are joined to it directly or through one another. */
    private Set<Relation> joinedPeers(Relation relation) {
        List<Relation> candidates = inputOf(relation).orElseThrow().peers();
        List<List<Relation>> pairs = joins(relation).stream()
                .map(pair -> pair.stream().map(Scalar.ColumnRef::relation).toList())
                .filter(pair -> pair.stream()
                        .allMatch(each -> candidates.contains(each) && each.origin() instanceof Relation.Local))
                .toList();
        Set<Relation> tables = new LinkedHashSet<>(List.of(relation));
        for (int size = 0; size < tables.size(); ) {
            size = tables.size();
            pairs.stream().filter(pair -> !Collections.disjoint(pair, tables)).forEach(tables::addAll);
        }
        return tables;
    }

    /** Without the peers at the ends of the join that have no filter. */
    private Set<Relation> narrowingPeers(Relation relation, List<List<Scalar.ColumnRef>> feeds) {
        Set<Relation> tables = new LinkedHashSet<>(requireNonNull(peers.get(relation)));
        List<List<Scalar.ColumnRef>> joins = joins(relation);
        List<Relation> idle = tables.stream()
                .filter(table -> table != relation
                        && tests(relation, Set.of(table)).isEmpty()
                        && feeds.stream().noneMatch(feed -> feed.get(0).relation() == table))
                .toList();
        for (int size = 0; size != tables.size(); ) {
            size = tables.size();
            idle.stream()
                    .filter(table -> joins.stream()
                                    .filter(pair -> pair.get(0).relation() == table
                                            || pair.get(1).relation() == table)
                                    .flatMap(List::stream)
                                    .map(Scalar.ColumnRef::relation)
                                    .filter(tables::contains)
                                    .distinct()
                                    .count()
                            <= 2)
                    .forEach(tables::remove);
        }
        return tables;
    }

    /** Each column of a home table that must equal one of a foreign table, with that one. */
    private List<List<Scalar.ColumnRef>> links(Relation table) {
        List<Scalar> tests = Restriction.tests(restrictions(table));
        EqualColumns equal = new EqualColumns(tests);
        return tests.stream()
                .flatMap(test -> Trees.equated(test).stream())
                .flatMap(List::stream)
                .distinct()
                .filter(own -> own.relation() == table && KeyFlow.isPlain(own.type()) && text(own) != null)
                .flatMap(own -> equal.of(own).stream()
                        .filter(other -> other.relation().homeTable().isEmpty() && KeyFlow.agrees(other, own))
                        .map(other -> List.of(own, other)))
                .toList();
    }

    private boolean isFed(List<Scalar.ColumnRef> link) {
        return supply(link)
                .filter(supply -> supply.source().narrowed() && supply.keys() <= MAX_FED_KEYS)
                .isPresent();
    }

    private Optional<Placed.Supply> supply(List<Scalar.ColumnRef> link) {
        return placed.supply(List.of(link.get(1)), Placed.patience(MICROSECONDS_TO_WAIT_FOR));
    }

    /** What the conditions that reach a relation ask of these tables. */
    private List<Test> tests(Relation relation, Set<Relation> tables) {
        return restrictions(relation).stream()
                .flatMap(restriction -> about(
                        restriction.test(),
                        Optional.ofNullable(restriction.condition().span())
                                .or(() -> binding.spanOf(restriction.test())),
                        tables)
                        .stream())
                .toList();
    }

    /** The test itself, or one that it implies. */
    private Optional<Test> about(Scalar test, Optional<Span> span, Set<Relation> tables) {
        Set<Relation> used = Trees.freeRelations(test);
        if (span.isPresent() && !used.isEmpty() && tables.containsAll(used) && isRepeatable(test)) {
            return Optional.of(new Test(copy(span.get()), test));
        }
        if (!(test instanceof Scalar.Call logic && (logic.op() == Op.AND || logic.op() == Op.OR))) {
            return Optional.empty();
        }
        List<Test> parts = logic.parts().stream()
                .flatMap(part -> about(part, binding.spanOf(part), tables).stream())
                .toList();
        return parts.size() < (logic.op() == Op.AND ? 1 : logic.parts().size())
                ? Optional.empty()
                : Optional.of(new Test(
                        Sql.join(
                                " " + logic.op() + " ",
                                parts.stream()
                                        .map(part -> Sql.format("({0})", part.text()))
                                        .toList()),
                        new Scalar.Call(
                                logic.op(), parts.stream().map(Test::meaning).toList(), SqlType.BOOLEAN)));
    }

    /** @param checksums none if all the values are parts of the key */
    private Choice choice(
            List<Scalar> values,
            List<Sql> checksums,
            Set<Relation> tables,
            List<Test> written,
            List<List<Scalar.ColumnRef>> feeds) {
        List<Sql> texts =
                values.stream().map(value -> requireNonNull(text(value))).toList();
        List<Test> tests = Lists.concat(
                written,
                feeds.stream()
                        .filter(feed -> tables.contains(feed.get(0).relation()))
                        .map(this::fed)
                        .toList());
        List<Sql> conditions = Lists.concat(
                texts.stream()
                        .limit(checksums.isEmpty() ? texts.size() : 1)
                        .map(part -> Sql.format("({0}) IS NOT NULL", part))
                        .toList(),
                tests.stream().map(test -> Sql.format("({0})", test.text())).toList());
        Sql from = Sql.join(
                ", ", tables.stream().map(table -> copy(table.syntax().span())).toList());
        List<Scalar> meanings = tests.stream().map(Test::meaning).toList();
        return new Choice(
                new KeySource.Probe(
                        Lists.concat(texts, checksums),
                        Lists.concat(
                                values.stream().map(Scalar::type).toList(),
                                Collections.nCopies(checksums.size(), SqlType.BIGINT)),
                        Sql.format("FROM {0} WHERE {1}", from, Sql.join(" AND ", conditions))),
                estimates.rows(tables.stream().map(FromNode::of).toList(), meanings),
                new Costs(estimates).join(tables, meanings),
                !tests.isEmpty() || tables.stream().anyMatch(table -> table.origin() instanceof Relation.Derived));
    }

    private Test fed(List<Scalar.ColumnRef> link) {
        Scalar.ColumnRef column = link.get(0);
        Placed.Supply supply = supply(link).orElseThrow();
        Sql name = requireNonNull(text(column));
        List<SqlType> types = List.of(column.type());
        HomeDialect home = binding.home();
        return new Test(
                Sql.slot(new KeyFilter(
                        List.of(supply.source()),
                        name.toString(),
                        types,
                        4 * MAX_FED_KEYS,
                        0,
                        null,
                        keys -> Optional.of(home.in(List.of(name), keys, types)))),
                new Scalar.Call(
                        Op.IN,
                        Lists.concat(
                                List.of(column),
                                Collections.nCopies((int) supply.keys(), new Scalar.Constant(null, column.type()))),
                        SqlType.BOOLEAN));
    }

    private static boolean isProbeable(Relation relation) {
        if (relation.origin() instanceof Relation.Derived derived && !derived.shared()) {
            Scalar query = Scalar.Subquery.exists(derived.query());
            return Trees.freeColumns(query).isEmpty()
                    && isRepeatable(query)
                    && Trees.nodes(query).stream().noneMatch(Scalar.Window.class::isInstance);
        }
        return relation.origin() instanceof Relation.Local;
    }

    /** Whether the home gives the same result for its text in a statement of its own. */
    static boolean isRepeatable(Scalar scalar) {
        return Trees.isStable(scalar)
                && Trees.relations(scalar).stream().allMatch(relation -> relation.origin() instanceof Relation.Local)
                && Trees.subqueries(List.of(scalar)).stream()
                        .flatMap(subquery -> Trees.queries(subquery.query()).stream())
                        .noneMatch(QueryNode::isPaged);
    }

    private @Nullable Sql text(Scalar key) {
        HomeDialect home = binding.home();
        if (key instanceof Scalar.ColumnRef column
                && column.index() >= 0
                && column.relation().name() != null
                && column.relation().attributes().get(column.index()).name() != null) {
            String name = requireNonNull(
                    column.relation().attributes().get(column.index()).name());
            return Sql.text(
                    home.quote(home.stored(requireNonNull(column.relation().name()))) + "." + home.quote(name));
        }
        return binding.spanOf(key).map(this::copy).orElse(null);
    }

    private Sql copy(Span span) {
        return Sql.copy(binding.source(), span);
    }
}
