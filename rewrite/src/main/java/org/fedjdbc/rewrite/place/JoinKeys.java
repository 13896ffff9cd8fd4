package org.fedjdbc.rewrite.place;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.cost.Costs;
import org.fedjdbc.rewrite.cost.Estimates;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeySource;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Chooses the keys for a fetch, from earlier fragments and from the home, where they save more than they cost. */
final class JoinKeys {
    /** Fetching this few rows costs less than asking for keys. */
    private static final int TINY = 16;

    /** So many keys cost next to nothing, and so are sent whatever the estimates say. */
    private static final int SHORT_LIST = 1000;

    /** Keys that let more than this share of the rows pass are not worth a wait. */
    private static final double USEFUL = 0.75;

    /** What a filtered probe is taken to leave. If it leaves much more, it has met its limit early and has cost little. */
    private static final double HOPED_FOR = 0.1;

    private static final int MAX_HOPED_KEYS = 20_000;

    private static final Duration AS_LONG_AS_IT_TAKES = Duration.ofDays(1);

    /** Columns of a fetch, and the values that they are matched with. */
    private record Key(List<Scalar.ColumnRef> columns, List<Scalar> sources) {
        static Key of(List<Fetch.KeyMatch> matches) {
            return new Key(
                    matches.stream().map(Fetch.KeyMatch::column).toList(),
                    matches.stream().map(Fetch.KeyMatch::source).toList());
        }

        List<SqlType> types() {
            return sources.stream().map(Scalar::type).toList();
        }
    }

    /**
     * @param hoped the share of rows that is left if the keys are few enough to be sent
     * @param cost in microseconds
     */
    private record Offer(KeyFlow flow, double hoped, double cost) {}

    /**
     * @param cost of all its rows, in microseconds
     * @param locks whether its rows are locked, and so keep others waiting
     * @param asksHome whether keys are taken from the home too, and not only from other fragments
     */
    private record Taker(double inputRows, double cost, boolean locks, boolean asksHome, int longestList) {
        Duration patience() {
            return locks ? AS_LONG_AS_IT_TAKES : Placed.patience(cost);
        }

        /** Of a small table too little is known to pass keys up. */
        boolean isSmall() {
            return inputRows < Estimates.FEW_ROWS;
        }
    }

    private final KeyProbes probes;
    private final Placed placed;
    private final Estimates estimates;

    /** Whether the home locks the rows that it reads to guard a write's keys. */
    private final boolean guardsLock;

    JoinKeys(KeyProbes probes, Placed placed, Estimates estimates, HomeDialect home) {
        this.probes = probes;
        this.placed = placed;
        this.estimates = estimates;
        this.guardsLock = !home.asWritesSee().isEmpty();
    }

    boolean mayLockTooMuch(Fetch fetch) {
        return fetch.lock() != null && fetch.takesKeys() && !estimates.isSingle(fetch.query());
    }

    List<KeyFlow> flows(Fetch fetch, double rows, RemoteDialect dialect) {
        Project query = fetch.query();
        boolean locks = mayLockTooMuch(fetch);
        boolean large = fetch.takesKeys()
                && (rows > TINY || (query.has(Aggregation.class) && estimates.inputRows(query) > Estimates.FEW_ROWS));
        if (!large && !locks) {
            return List.of();
        }
        boolean homeSparesLocks = locks && !guardsLock;
        double inputRows = query.has(Aggregation.class) ? Math.max(rows, estimates.inputRows(query)) : rows;
        Taker taker = new Taker(
                inputRows,
                rows * new Costs(estimates).fetchedRow(query)
                        + (inputRows - rows) * Costs.GROUPED_ROW
                        + (homeSparesLocks ? Costs.NEEDLESS_LOCKS : 0),
                locks,
                large || homeSparesLocks,
                KeyFlow.longestList(dialect, 2 * fetch.matches().size()));
        List<Offer> offers = new ArrayList<>();
        for (List<Fetch.KeyMatch> together : bySource(fetch, dialect)) {
            offers.addAll(together.size() > 1 ? offers(Key.of(together), taker) : offers(together.get(0), taker));
        }
        offers.sort(Comparator.comparingDouble(offer -> offer.cost() + offer.hoped() * taker.cost()));
        List<KeyFlow> flows = new ArrayList<>();
        for (Offer offer : offers) {
            KeyFlow flow = offer.flow();
            double before = KeyFlow.share(flows.stream()
                    .filter(other -> other.columns().equals(flow.columns()))
                    .toList());
            double saved = taker.cost() * KeyFlow.share(flows) * (1 - offer.hoped() / before);
            if ((offer.cost() == 0 || saved > offer.cost())
                    && flows.stream().allMatch(other -> canStandBeside(flow, other))) {
                flows.add(flow);
            }
        }
        return flows;
    }

    /** Lists for the same columns are intersected, which needs keys of one kind. Two lists on one column of an index would multiply. */
    private static boolean canStandBeside(KeyFlow flow, KeyFlow other) {
        return Collections.disjoint(flow.columns(), other.columns())
                || (flow.columns().equals(other.columns())
                        && flow.source() instanceof KeySource.Fetched
                        && IntStream.range(0, flow.types().size())
                                .allMatch(i -> KeyFlow.isPlain(flow.types().get(i))
                                        && flow.types().get(i).kind()
                                                == other.types().get(i).kind()));
    }

    /** The matches, with those together that make up one key of several columns. */
    private Collection<List<Fetch.KeyMatch>> bySource(Fetch fetch, RemoteDialect dialect) {
        Map<Object, List<Fetch.KeyMatch>> keys = new LinkedHashMap<>();
        for (Fetch.KeyMatch match : fetch.matches()) {
            Object source = match;
            if (dialect.can(RemoteDialect.Ability.ROW_LISTS)
                    && match.source() instanceof Scalar.ColumnRef column
                    && (KeyFlow.isPlain(column.type()) || column.kind() == Kind.TEXT)
                    && column.kind() == match.column().kind()
                    && KeyFlow.agrees(column, match.column())) {
                source = placed.holding(column)
                        .<Object>map(Fragment::number)
                        .orElse(column.relation().homeTable().isPresent() ? column.relation() : match);
            }
            List<Fetch.KeyMatch> parts = keys.computeIfAbsent(source, first -> new ArrayList<>());
            if (parts.stream().noneMatch(part -> part.column().equals(match.column()))) {
                parts.add(match);
            }
        }
        return keys.values();
    }

    /** A subquery's column can get its keys from where it gets its values. */
    private List<Offer> offers(Fetch.KeyMatch match, Taker taker) {
        return Stream.iterate(
                        match.source(),
                        Objects::nonNull,
                        source -> Trees.definition(source).orElse(null))
                .filter(source -> KeyFlow.agrees(source, match.column()))
                .map(source -> offers(new Key(List.of(match.column()), List.of(source)), taker))
                .filter(offers -> !offers.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private List<Offer> offers(Key key, Taker taker) {
        Optional<Placed.Supply> supply = placed.supply(key.sources(), taker.patience());
        List<KeyProbes.Choice> choices = supply.isPresent() || !taker.asksHome() ? List.of() : probes.of(key.sources());
        if (supply.isEmpty() && choices.isEmpty()) {
            return List.of();
        }
        double domain = estimates.groups(
                key.columns(),
                key.columns().stream()
                        .mapToDouble(column -> estimates.rows(column.relation()))
                        .max()
                        .orElseThrow());
        int limit = (int) Math.min(
                taker.longestList(),
                Math.min(
                        Math.max(100, Math.max(taker.inputRows() / 2, taker.cost() / Costs.KEY)),
                        Math.max(SHORT_LIST, USEFUL * domain)));
        List<Offer> offers = new ArrayList<>();
        // A whole table that has as many keys as the fetch's has the same ones.
        boolean counted = estimates.distinct(key.sources().get(0)).isPresent();
        DoublePredicate useful = keys ->
                !counted || (keys <= Math.max(limit, SHORT_LIST) && (keys < USEFUL * domain || taker.isSmall()));
        supply.filter(keys -> keys.source().narrowed() || useful.test(keys.keys()))
                .ifPresent(keys -> {
                    double share = Math.min(USEFUL, keys.keys() / domain);
                    offers.add(new Offer(
                            new KeyFlow(key.columns(), keys.source(), key.types(), limit, domain, share), share, 0));
                });
        for (KeyProbes.Choice choice : choices) {
            double keys = estimates.groups(key.sources(), choice.rows());
            double share = Math.min(USEFUL, keys / domain);
            int most =
                    (int) Math.min(limit, Math.max(MAX_HOPED_KEYS, choice.filtered() && keys > limit ? 0 : 2 * keys));
            if (choice.filtered() || useful.test(keys)) {
                // The home reads its tables for the keys, and again to guard them.
                offers.add(new Offer(
                        new KeyFlow(key.columns(), choice.probe(), key.types(), most, domain, share),
                        choice.filtered() ? Math.min(share, HOPED_FOR) : share,
                        2 * choice.cost()));
            }
        }
        return offers;
    }
}
