package org.fedjdbc.rewrite.place;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.PredicateInference;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Restriction;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.type.Kind;
import org.jspecify.annotations.Nullable;

/** Writes the queries that ask the home for the keys of its own tables. */
final class KeyProbes {
    private final Node plan;
    private final Binding binding;
    private final Map<Scalar, Optional<KeyFilter.Probe>> probes = new HashMap<>();

    KeyProbes(Node plan, Binding binding) {
        this.plan = plan;
        this.binding = binding;
    }

    /** Nothing unless the home can give the same values of the key in a statement of its own. */
    Optional<KeyFilter.Probe> of(Scalar key) {
        return probes.computeIfAbsent(key, this::probe);
    }

    private Optional<PredicateInference.Input> inputOf(Relation relation) {
        return plan.descendants().stream()
                .flatMap(node ->
                        node instanceof Project select && select.relations().contains(relation)
                                ? PredicateInference.inputsOf(select).stream()
                                : Stream.empty())
                .filter(input -> input.node().asRelation().equals(Optional.of(relation)))
                .findFirst();
    }

    private Optional<KeyFilter.Probe> probe(Scalar key) {
        Set<Relation> used = Trees.freeRelations(key);
        Relation relation = used.size() == 1 ? used.iterator().next() : null;
        PredicateInference.Input context = relation == null || !isProbeable(relation)
                ? null
                : inputOf(relation).orElse(null);
        Sql text = text(key);
        // An outer join may give the key's columns NULLs that no probe sees.
        // An instant has no exact text form on every home.
        if (relation == null
                || context == null
                || text == null
                || !isRepeatable(key)
                || !Trees.isNullWith(key, used)
                || key.kind() == Kind.INSTANT) {
            return Optional.empty();
        }
        List<Restriction> usable = context.restrictions().stream()
                .filter(restriction -> restriction.condition().span() != null && isRepeatable(restriction.test()))
                .toList();
        Set<Relation> tables = filteringPeers(relation, context.peers(), usable);
        List<Sql> conditions = new ArrayList<>(List.of(Sql.format("({0}) IS NOT NULL", text)));
        usable.stream()
                .filter(restriction -> tables.containsAll(Trees.freeRelations(restriction.test())))
                .forEach(restriction -> conditions.add(Sql.format(
                        "({0})", copy(requireNonNull(restriction.condition().span())))));
        Sql from = Sql.join(
                ", ", tables.stream().map(table -> copy(table.syntax().span())).toList());
        return Optional.of(new KeyFilter.Probe(
                text,
                binding.home().transport(text, key.type()),
                Sql.format("FROM {0} WHERE {1}", from, Sql.join(" AND ", conditions)),
                conditions.size() > 1));
    }

    /** The relation and the home tables that are joined to it, if any of those has a filter of its own. */
    private static Set<Relation> filteringPeers(
            Relation relation, List<Relation> peers, List<Restriction> restrictions) {
        Set<Relation> tables = new LinkedHashSet<>(List.of(relation));
        for (int size = 0; size < tables.size(); ) {
            size = tables.size();
            restrictions.stream()
                    .flatMap(restriction -> Trees.equated(restriction.test()).stream())
                    .map(pair -> pair.stream().map(Scalar.ColumnRef::relation).toList())
                    .filter(pair -> !Collections.disjoint(pair, tables)
                            && pair.stream()
                                    .allMatch(each -> peers.contains(each) && each.origin() instanceof Relation.Local))
                    .forEach(tables::addAll);
        }
        boolean filtered = restrictions.stream()
                .map(restriction -> Trees.freeRelations(restriction.test()))
                .anyMatch(used -> used.size() == 1 && tables.containsAll(used) && !used.contains(relation));
        return filtered ? tables : Set.of(relation);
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
    private static boolean isRepeatable(Scalar scalar) {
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
