package org.fedjdbc.rewrite.split;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Decides in which order pieces are fetched, and whose keys each one is sent. */
final class JoinKeys {
    /** Fetching this few rows costs less than asking for keys. */
    private static final int TINY = 16;

    static final int MAX_KEYS = 20_000;

    /** @param peers the relations that it is inner-joined with */
    private record HomeRelation(List<Relation> peers, List<Restriction> restrictions) {}

    /** @param share the part of the rows that is guessed to pass */
    record Flow(ColumnRef column, KeyFilter.KeySource source, SqlType type, int limit, double share) {}

    private final Binding binding;
    private final Map<Relation, HomeRelation> homeRelations = new HashMap<>();

    JoinKeys(Binding binding) {
        this.binding = binding;
    }

    void noteHomeRelation(Relation relation, List<Relation> peers, List<Restriction> restrictions) {
        homeRelations.put(relation, new HomeRelation(peers, restrictions));
    }

    /** The pieces, smallest first. Keys flow only forwards, so no two pieces wait for each other. */
    Map<Piece, List<Flow>> order(List<Piece> pieces, boolean sendKeys) {
        Map<Piece, List<Flow>> ordered = new LinkedHashMap<>();
        Map<Piece, Double> sizes = new LinkedHashMap<>();
        pieces.forEach(piece -> sizes.put(piece, Estimates.rows(piece)));
        Map<Piece.Link, Optional<KeyFilter.Probe>> probes = new HashMap<>();
        while (!sizes.isEmpty()) {
            List<Piece> earlier = List.copyOf(ordered.keySet());
            Map<Piece, List<Flow>> flows = new HashMap<>();
            sizes.forEach((piece, rows) ->
                    flows.put(piece, sendKeys && rows > TINY ? flows(piece, rows, earlier, probes) : List.of()));
            Piece next = Collections.min(
                            sizes.entrySet(),
                            Comparator.comparingDouble(size -> requireNonNull(flows.get(size.getKey())).stream()
                                    .mapToDouble(Flow::share)
                                    .reduce(size.getValue(), (rows, share) -> rows * share)))
                    .getKey();
            ordered.put(next, requireNonNull(flows.get(next)));
            sizes.remove(next);
        }
        return ordered;
    }

    private List<Flow> flows(
            Piece piece, double rows, List<Piece> earlier, Map<Piece.Link, Optional<KeyFilter.Probe>> probes) {
        int limit = (int) Math.min(
                Math.max(100, rows / 2),
                Math.min(MAX_KEYS, piece.target.dialect().maxValues() / 2 / Math.max(1, piece.links.size())));
        // A slow source is not waited for much longer than fetching everything would take.
        Duration patience = Duration.ofMillis(500 + (long) (rows / 200));
        List<Flow> flows = new ArrayList<>();
        for (Piece.Link link : piece.links) {
            Scalar source = link.source();
            for (boolean found = false; source != null && !found; source = origin(source)) {
                for (Piece other : source instanceof ColumnRef column && agrees(column, link.column())
                        ? earlier
                        : List.<Piece>of()) {
                    Scalar output = other.outputFor((ColumnRef) source).orElse(null);
                    if (output != null) {
                        int position = List.copyOf(other.outputs.keySet()).indexOf(output);
                        flows.add(new Flow(
                                link.column(),
                                new KeyFilter.Fetched(earlier.indexOf(other) + 1, position, patience),
                                source.type(),
                                limit,
                                0.2));
                        found = true;
                    }
                }
                Scalar key = source;
                KeyFilter.Probe probe = found || !agrees(key, link.column())
                        ? null
                        : probes.computeIfAbsent(new Piece.Link(link.column(), key), absent -> probe(key))
                                .orElse(null);
                if (probe != null) {
                    flows.add(new Flow(link.column(), probe, key.type(), limit, probe.isFiltered() ? 0.05 : 0.5));
                    found = true;
                }
            }
        }
        return flows;
    }

    private static boolean agrees(Scalar source, ColumnRef column) {
        return (source.kind().isExactNumber() && column.kind().isExactNumber())
                || (source.kind() == column.kind()
                        && Objects.equals(
                                source.type().collation(), column.type().collation()));
    }

    /** Where a derived table's column comes from. It has no values that its origin lacks. */
    private static @Nullable Scalar origin(Scalar scalar) {
        return scalar instanceof ColumnRef column
                        && column.index() >= 0
                        && column.relation().origin() instanceof Relation.Derived derived
                        && derived.rows() instanceof Rows.Block block
                ? block.fields().get(column.index()).value()
                : null;
    }

    private Optional<KeyFilter.Probe> probe(Scalar key) {
        Set<Relation> used = Trees.freeRelations(key);
        Relation relation = used.size() == 1 ? used.iterator().next() : null;
        HomeRelation context = relation == null ? null : homeRelations.get(relation);
        Sql text = text(key);
        // An outer join may give the key's columns NULLs that no probe sees. An instant has no exact text form on every
        // home.
        if (relation == null
                || context == null
                || text == null
                || !isProbeable(relation)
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
                Sql.format("FROM {0} WHERE {1}", from, Sql.join(" AND ", conditions))));
    }

    /** The relation and the home tables that are joined to it, if any of those has a filter of its own. */
    private static Set<Relation> filteringPeers(
            Relation relation, List<Relation> peers, List<Restriction> restrictions) {
        Set<Relation> tables = new LinkedHashSet<>(List.of(relation));
        for (int size = 0; size < tables.size(); ) {
            size = tables.size();
            restrictions.stream()
                    .flatMap(restriction -> Trees.equated(restriction.test()).stream())
                    .map(pair -> pair.stream().map(ColumnRef::relation).toList())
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
            Scalar query = new Scalar.Subquery(Scalar.Subquery.Form.EXISTS, List.of(), derived.rows(), SqlType.BOOLEAN);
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
                        .flatMap(subquery -> Trees.queries(subquery.rows()).stream())
                        .noneMatch(query -> query.ordering().isPaged());
    }

    private @Nullable Sql text(Scalar key) {
        HomeDialect home = binding.home();
        if (key instanceof ColumnRef column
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
