package org.fedjdbc.exec.run;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.concurrent.Together;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.remote.Checksums;
import org.fedjdbc.exec.remote.FetchTally;
import org.fedjdbc.exec.remote.Need;
import org.fedjdbc.exec.remote.RemoteCursor;
import org.fedjdbc.exec.remote.RemoteQuery;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.value.MemoryBudget;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.Widths;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.Lookup;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.jspecify.annotations.Nullable;

/** Brings a plan's fragments from their servers, and keeps their rows until the run ends. */
final class Fetcher implements AutoCloseable {
    private final Session session;
    private final Request request;
    private final Execution execution;
    private final Plan plan;
    private final Bindings bindings;
    private final KeyExchange keys;
    private final MemoryBudget budget;
    private final FetchTally tally;
    private final Map<Fragment, Fetched> fetched = new ConcurrentHashMap<>();
    private boolean snapshot;

    Fetcher(Session session, Request request, Plan plan, Bindings bindings, KeyExchange keys, MemoryBudget budget) {
        this.session = session;
        this.request = request;
        this.execution = request.execution();
        this.plan = plan;
        this.bindings = bindings;
        this.keys = keys;
        this.budget = budget;
        this.tally = new FetchTally(session.federation().settings().number(Setting.MAX_FETCHED_ROWS));
    }

    /** Something else in the statement reads the same servers. */
    void shareSnapshots() {
        snapshot = true;
    }

    Map<Fragment, Fetched> fetched() {
        return fetched;
    }

    FetchTally tally() {
        return tally;
    }

    /** Different servers are read at the same time. */
    void fetchAll() throws SQLException {
        fetchFromEachServer();
        if (tally.rows() > LargeFetch.ROWS) {
            execution.onResultEnd(
                    new LargeFetch(request.statement().source(), tally.rows(), plan.notes())::logIfWasted);
        }
    }

    private void fetchFromEachServer() throws SQLException {
        Map<RemoteSession, List<Fragment>> byServer = new LinkedHashMap<>();
        for (Fragment fragment : plan.fragments()) {
            byServer.computeIfAbsent(session.remote(fragment.server()), remote -> new ArrayList<>())
                    .add(fragment);
        }
        if (byServer.size() <= 1) {
            for (RemoteSession remote : byServer.keySet()) {
                fetch(plan.fragments(), remote, true);
            }
            return;
        }
        List<Jdbc.Action> tasks = new ArrayList<>(List.of(() -> {
            for (Fragment fragment : plan.fragments()) {
                probeFor(fragment);
            }
        }));
        byServer.forEach((remote, fragments) -> tasks.add(() -> fetch(fragments, remote, false)));
        boolean inTransaction = session.transaction().isOpen();
        if (inTransaction) {
            session.transaction().settle();
        }
        Together.run(tasks, () -> {
            keys.giveUp();
            // A cancel could end a remote transaction that must go on.
            execution.abandon(!inTransaction);
        });
    }

    private void probeFor(Fragment fragment) throws SQLException {
        PlanFailure.inAdvance(session, execution, () -> {
            keys.probeFor(fragment);
            return fragment;
        });
    }

    /** @param probes whether this thread also asks the home for their keys */
    private void fetch(List<Fragment> fragments, RemoteSession remote, boolean probes) throws SQLException {
        List<Fragment> unlocked = fragments.size() > 1
                        && remote.remote().mostCombinedQueries() > 1
                        && remote.renewsSnapshots()
                ? fragments.stream().filter(fragment -> fragment.lock() == null).toList()
                : List.of();
        for (Fragment fragment : fragments) {
            if (probes) {
                probeFor(fragment);
            }
            if (unlocked.size() < 2
                    || fragment.lock() != null
                    || !keys.suppliedBy(fragment).isEmpty()) {
                fetch(fragment, remote, fragments.size() > 1);
            }
        }
        if (unlocked.size() > 1) {
            for (List<Fragment> group :
                    CombinedQuery.groups(unlocked, remote.remote().mostCombinedQueries())) {
                fetchTogether(group, remote);
            }
        }
    }

    /** Those that have been fetched for their keys come again, and must be unchanged. */
    private void fetchTogether(List<Fragment> fragments, RemoteSession remote) throws SQLException {
        long start = System.nanoTime();
        List<RemoteQuery> queries = new ArrayList<>();
        List<Fetched> results = new ArrayList<>();
        long[] differences = new long[fragments.size()];
        boolean[] known = new boolean[fragments.size()];
        for (int i = 0; i < fragments.size(); i++) {
            Fragment fragment = fragments.get(i);
            SentKeys sent = new SentKeys();
            queries.add(query(fragment, true, 0, sent));
            known[i] = fetched.containsKey(fragment);
            results.add(fetched.computeIfAbsent(
                    fragment,
                    absent -> new Fetched(
                            new RowBuffer(fragment.outputs().size(), budget),
                            queries.get(queries.size() - 1).sql(),
                            Duration.ZERO,
                            sent)));
            differences[i] = known[i] ? Checksums.of(results.get(i).rows().read()) : 0;
        }
        CombinedQuery combined = new CombinedQuery(queries);
        RemoteDialect dialect = remote.remote().assumedDialect();
        RemoteQuery whole = combined.whole(dialect);
        if (whole.sql().slots().size() > dialect.maxValues()) {
            throw new PlanFailure(
                    keys.isEmpty() ? PlanFailure.Reason.VALUE_UNSENDABLE : PlanFailure.Reason.LOOKUP_UNFIT);
        }
        try (RemoteCursor cursor = RemoteCursor.open(remote, whole, execution)) {
            for (List<@Nullable Object[]> rows = cursor.next(); !rows.isEmpty(); rows = cursor.next()) {
                tally.add(rows.size());
                for (Object[] row : rows) {
                    int part = combined.partOf(row);
                    Object[] own = combined.ownColumns(row).orElse(null);
                    if (own != null && known[part]) {
                        differences[part] -= Checksums.of(own);
                    } else if (own != null) {
                        results.get(part).rows().add(own);
                    }
                }
            }
        }
        if (LongStream.of(differences).anyMatch(difference -> difference != 0)) {
            throw new PlanFailure(PlanFailure.Reason.LOOKUP_STALE);
        }
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        fragments.forEach(fragment -> fetched.computeIfPresent(
                fragment, (same, got) -> new Fetched(got.rows(), got.sent(), time, got.keys())));
    }

    private void fetch(Fragment fragment, RemoteSession remote, boolean severalOnServer) throws SQLException {
        SentKeys sent = new SentKeys();
        RemoteQuery query = query(fragment, severalOnServer, 0, sent);
        List<KeyCollector<?>> takers = keys.suppliedBy(fragment);
        long start = System.nanoTime();
        RowBuffer buffer = new RowBuffer(fragment.outputs().size(), budget);
        fetched.put(fragment, new Fetched(buffer, query.sql(), Duration.ZERO, sent));
        Project block = fragment.fetch().query();
        if (sent.outOfBounds
                && !(block.has(Aggregation.class) && block.groupKeys().isEmpty())) {
            takers.forEach(KeyCollector::complete);
            return;
        }
        try (RemoteCursor cursor = RemoteCursor.open(remote, query, execution)) {
            for (List<@Nullable Object[]> rows = cursor.next(); !rows.isEmpty(); rows = cursor.next()) {
                tally.add(rows.size());
                for (Object[] row : rows) {
                    buffer.add(row);
                    for (KeyCollector<?> taker : takers) {
                        taker.addFetched(row);
                    }
                }
            }
        }
        RowLock lock = fragment.lock();
        if (lock != null && lock.patience() != Query.Wait.SKIP_LOCKED && remote.missesChangedRows()) {
            String clause = new LiveFacts(session, request)
                    .dialect(fragment.server())
                    .lock(lock.exclusive(), lock.patience())
                    .apply()
                    .toString();
            remote.requireInSnapshot(
                    query.with(query.sql().withoutEnd(clause)), Checksums.of(buffer.read()), execution);
        }
        takers.forEach(KeyCollector::complete);
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        fetched.put(fragment, new Fetched(buffer, query.sql(), time, sent));
    }

    RemoteCursor stream(Fragment fragment) throws SQLException {
        RemoteQuery query = query(fragment, false, request.maxRows(), new SentKeys());

        fetched.put(fragment, new Fetched(new RowBuffer(0, budget), query.sql(), Duration.ZERO, new SentKeys()));
        return RemoteCursor.open(session.remote(fragment.server()), query, execution);
    }

    private RemoteQuery query(Fragment fragment, boolean severalOnServer, long maxRows, SentKeys sent)
            throws SQLException {
        // A slot comes twice if it also rules out files.
        IdentityHashMap<Slot, Sql> filled = new IdentityHashMap<>(2);

        Sql sql = keys.isEmpty() && !bindings.hasLookups()
                ? fragment.sql()
                : fragment.sql()
                        .fill(each -> filled.computeIfAbsent(each, slot -> {
                            if (slot instanceof Lookup lookup && lookup.changed() != null) {
                                sent.guards.add(bindings.fill(lookup.changed().apply(Sql.slot(lookup))));
                            }
                            return keys.fill(slot, sent);
                        }));
        boolean atOnce = fitsOneReply(fragment);
        Need need = snapshot || severalOnServer ? Need.SNAPSHOT : atOnce ? Need.READ : Need.CURSOR;
        return new RemoteQuery(
                bindings.requireSendable(sql),
                fragment.outputs(),
                need,
                atOnce ? 0 : fetchSize(fragment),
                maxRows,
                fragment.isLikelyFew());
    }

    /** Rows that are few by a limit may yet be too wide. */
    private boolean fitsOneReply(Fragment fragment) {
        // The application's own driver would take them all at once too.
        boolean wantedAtOnce = plan.home() == null && request.fetchSize() == 0;
        return fragment.size() == Fragment.Size.SINGLE
                || (fragment.few() && (wantedAtOnce || !Widths.mayBeWide(fragment.outputs())));
    }

    private int fetchSize(Fragment fragment) throws SQLException {
        Remote remote = session.remote(fragment.server()).remote();
        return fragment.tables().stream()
                .mapToInt(table -> table.declaration()
                        .options()
                        .number("fetch_size")
                        .or(() -> table.server().options().number("fetch_size"))
                        .filter(size -> size > 0)
                        .orElseGet(() -> remote.fetchSize(table.declaration())))
                .min()
                .orElse(1);
    }

    @Override
    public void close() throws SQLException {
        for (Fetched rows : fetched.values()) {
            rows.rows().close();
        }
    }
}
