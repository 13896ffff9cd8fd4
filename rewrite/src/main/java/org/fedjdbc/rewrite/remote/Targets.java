package org.fedjdbc.rewrite.remote;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Lookup;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;

/** The servers of one plan. They share the values that the home evaluates first. */
public final class Targets {
    private final Binding binding;
    private final boolean mayLookUp;
    private final Set<QueryNode> fetchedOnce;
    private final IdentityHashMap<Scalar.Evaluated, Slot> lookups = new IdentityHashMap<>();

    public Targets(Binding binding, PlannerOptions options) {
        this(binding, options, Set.of());
    }

    /** See {@link Target#fetchedOnce}. */
    public Targets(Binding binding, PlannerOptions options, Set<QueryNode> fetchedOnce) {
        this.fetchedOnce = fetchedOnce;
        this.binding = binding;
        this.mayLookUp = options.lookups();
    }

    public Target of(Server server) {
        return new Target(
                server,
                binding.facts(),
                binding.arguments(),
                evaluated ->
                        mayLookUp ? Optional.of(lookups.computeIfAbsent(evaluated, this::lookup)) : Optional.empty(),
                fetchedOnce);
    }

    private Slot lookup(Scalar.Evaluated evaluated) {
        List<Relation.Origin> origins =
                Trees.relations(evaluated).stream().map(Relation::origin).toList();
        HomeDialect home = binding.home();
        Sql expression = evaluated.expression();
        UnaryOperator<Sql> changed = value -> Sql.format(
                "SELECT 1 FROM (" + home.phrases().select("1 AS fed_one") + ") fed_one WHERE NOT ({0})",
                home.notDistinct(expression, value));
        return new Lookup(
                home.phrases().select(home.transport(expression, evaluated.type())),
                evaluated.type(),
                binding.arguments().demandsOn(evaluated),
                foreignRows(evaluated),
                origins.stream().anyMatch(Relation.Local.class::isInstance) ? changed : null);
    }

    private static Lookup.ForeignRows foreignRows(Scalar value) {
        List<Relation> foreign = Trees.relations(value).stream()
                .filter(relation -> relation.foreignTable().isPresent())
                .toList();
        if (foreign.isEmpty()) {
            return Lookup.ForeignRows.NONE;
        }
        Set<Relation> locked = Trees.subqueries(List.of(value)).stream()
                .flatMap(subquery -> Trees.queries(subquery.query()).stream())
                .flatMap(query -> query instanceof Project select ? select.find(Lock.class).stream() : Stream.empty())
                .flatMap(lock -> lock.request().relations().stream())
                .collect(Collectors.toSet());
        return locked.containsAll(foreign) ? Lookup.ForeignRows.LOCKED : Lookup.ForeignRows.UNLOCKED;
    }
}
