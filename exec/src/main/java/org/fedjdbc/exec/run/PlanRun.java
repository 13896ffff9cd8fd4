package org.fedjdbc.exec.run;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.remote.FetchTally;
import org.fedjdbc.exec.remote.Need;
import org.fedjdbc.exec.remote.RemoteCursor;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.RowReader;
import org.fedjdbc.exec.spi.Shipment;
import org.fedjdbc.exec.spi.StagingArea;
import org.fedjdbc.exec.value.MemoryBudget;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.Lookup;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** One run of a plan: its lookups and keys, its fragments, and their shipping into the home. */
public final class PlanRun implements AutoCloseable {

    private final Session session;
    private final Request request;
    private final Execution execution;
    private final Plan plan;
    private final Bindings bindings;

    private final KeyExchange keys;
    private final Fetcher fetcher;
    private final MemoryBudget budget = MemoryBudget.forStatement();
    private final List<RowBuffer> thinned = new ArrayList<>();
    private Map<Slot, Sql> scratch = Map.of();
    private @Nullable StagingArea staging;

    public PlanRun(Session session, Request request, List<Arguments.Given> arguments, Plan plan) throws SQLException {
        this.session = session;
        this.request = request;
        this.execution = request.execution();
        this.plan = plan;
        this.bindings = new Bindings(arguments);
        this.keys = new KeyExchange(new Prober(session, request, sql -> withScratchTables(bindings.fill(sql))));
        this.fetcher = new Fetcher(session, request, plan, bindings, keys, budget);
    }

    public void nameScratchTables(Map<Slot, Sql> names) {
        scratch = names;
    }

    private Sql withScratchTables(Sql sql) {
        return sql.fill(slot -> slot instanceof WritePlan.Scratch ? requireNonNull(scratch.get(slot)) : Sql.slot(slot));
    }

    /** Does for the rows that a write locked what guards do for shipped ones. */
    public void recheck(Fragment locked) throws SQLException {
        HomeDialect home = request.statement().home();
        for (Sql missed : fetched(locked).orElseThrow().keys().guards) {
            Sql query = missed.then(home.phrases().limit(1) + home.asWritesSee());
            try (PreparedStatement statement = HomeStatements.run(session, query, request.parameters(), execution)) {
                if (statement.getResultSet().next()) {
                    throw new PlanFailure(PlanFailure.Reason.LOOKUP_STALE);
                }
            }
        }
    }

    public Bindings bindings() {
        return bindings;
    }

    public Optional<Fetched> fetched(Fragment fragment) {
        return Optional.ofNullable(fetcher.fetched().get(fragment));
    }

    /** @param shared whether the statement that this one serves reads the same servers again */
    public void lookUp(List<Slot> prerequisites, boolean shared) throws SQLException {
        for (Fragment fragment : plan.fragments()) {
            RowLock lock = fragment.lock();
            if (lock != null) {
                session.remote(fragment.server())
                        .intend(lock.patience() == Query.Wait.NOWAIT ? Need.LOCK_AT_ONCE : Need.LOCK);
            } else if (session.transaction().isOpen() && isRemembered(fragment)) {
                // In place of a table lock, the server remembers what was read until the transaction ends.
                session.remote(fragment.server()).intend(Need.LOCK);
            }
        }
        if (!shared && anyLookup(prerequisites, Lookup::needsSnapshot) && renewsSnapshots()) {
            throw new PlanFailure(PlanFailure.Reason.LOOKUP_UNFIT);
        }
        if (shared || anyLookup(prerequisites, Lookup::readsForeign)) {
            fetcher.shareSnapshots();
        }
        for (Slot slot : prerequisites) {
            keys.expect(slot);
            if (slot instanceof Lookup lookup) {
                Object value = PlanFailure.inAdvance(session, execution, () -> value(lookup))
                        .orElse(null);
                if (value != null
                        && !(Values.isPortable(value)
                                && lookup.demands().stream().allMatch(demand -> demand.test(value)))) {
                    throw new PlanFailure(PlanFailure.Reason.LOOKUP_UNFIT);
                }
                bindings.put(lookup, value);
            }
        }
    }

    private static boolean anyLookup(List<Slot> slots, Predicate<Lookup> test) {
        return slots.stream().anyMatch(slot -> slot instanceof Lookup lookup && test.test(lookup));
    }

    /** Whether a lookup and a fragment might read one server at two snapshots. */
    private boolean renewsSnapshots() throws SQLException {
        List<Table> tables = request.statement().mentioned();
        for (Server server : request.statement().servers()) {
            if (tables.stream().filter(table -> table.server().equals(server)).count() > 1
                    && session.remote(server).renewsSnapshots()) {
                return true;
            }
        }
        return false;
    }

    private boolean isRemembered(Fragment fragment) throws SQLException {
        Remote server = session.remote(fragment.server()).remote();
        return fragment.tables().stream().anyMatch(table -> server.remembersReadsOf(table.declaration()));
    }

    private Optional<Object> value(Lookup lookup) throws SQLException {
        List<Fragment.Output> column = List.of(Fragment.Output.of("value", lookup.type()));
        Sql query = lookup.query().then(request.statement().home().unlimited());
        try (Outcome outcome = lookup.readsForeign()
                ? Reads.run(session, request.nested(query, session), true)
                : Outcome.AtHome.of(HomeStatements.run(session, query, request.parameters(), execution))) {
            RowSource rows = outcome instanceof Outcome.AtHome home
                    ? new RowReader(home.requireRows(), column, session.home(), session.home())
                    : ((Outcome.Streamed) outcome).rows()::next;
            return Optional.ofNullable(requireNonNull(rows.next())[0]);
        }
    }

    public void fetch() throws SQLException {
        fetcher.fetchAll();
    }

    RemoteCursor stream(Fragment fragment) throws SQLException {
        return fetcher.stream(fragment);
    }

    FetchTally tally() {
        return fetcher.tally();
    }

    /** Ships what the home's text needs, and returns that text. Each use of a fragment gets a relation of its own. */
    public Sql ship(Sql home) throws SQLException {
        return ship(home, List.of());
    }

    /** The same, when nothing is read after that text. */
    public Sql shipLast(Sql home) throws SQLException {
        return ship(home, session.snapshots().beforeLastRead());
    }

    private Sql ship(Sql home, List<Sql> moreGuards) throws SQLException {
        boolean reopened = home.slots().contains(Plan.Reopened.MARK);
        IdentityHashMap<Slot, Deque<Sql>> fillings = new IdentityHashMap<>();
        for (Slot slot : home.slots()) {
            Sql filling;
            if (slot instanceof Fragment fragment) {

                List<Sql> guards = Stream.concat(
                                fetched(fragment).orElseThrow().keys().guards.stream(), moreGuards.stream())
                        .flatMap(missed -> request.statement().home().failIfAny(missed).stream())
                        .toList();
                filling = session.home()
                        .ship(
                                new Shipment(
                                        fragment.outputs(),
                                        rowsToShip(fragment),
                                        guards,
                                        reopened ? Shipment.Use.REOPENED : Shipment.Use.QUERIED,
                                        plan.computedKinds(),
                                        fragment.use(),
                                        fetched(fragment).orElseThrow().keys().homeShare),
                                staging());
            } else if (slot instanceof Plan.EmptyTable empty) {
                List<Fragment.Output> columns = empty.table().fields().stream()
                        .map(field -> Fragment.Output.of(field.name(), field.type()))
                        .toList();
                filling = session.home()
                        .ship(
                                Shipment.of(
                                        columns,
                                        RowBuffer.of(columns.size(), List.of()),
                                        reopened ? Shipment.Use.REOPENED : Shipment.Use.QUERIED),
                                staging());
            } else if (slot instanceof Plan.Reopened) {
                filling = Sql.EMPTY;
            } else {
                continue;
            }
            fillings.computeIfAbsent(slot, first -> new ArrayDeque<>()).add(filling);
        }
        return withScratchTables(home)
                .fill(slot -> fillings.containsKey(slot) ? fillings.get(slot).remove() : Sql.slot(slot));
    }

    private RowBuffer rowsToShip(Fragment fragment) throws SQLException {
        RowBuffer all = fetched(fragment).orElseThrow().rows();
        Predicate<@Nullable Object[]> needless = keys.mergedRowsOf(fragment).orElse(null);
        if (needless == null) {
            return all;
        }
        RowBuffer needed = new RowBuffer(fragment.outputs().size(), budget);
        thinned.add(needed);
        RowSource rows = all.read();
        for (Object[] row = rows.next(); row != null; row = rows.next()) {
            if (!needless.test(row)) {
                needed.add(row);
            }
        }
        return needed;
    }

    StagingArea staging() throws SQLException {
        if (staging == null) {
            staging = session.atHome().temporaryTables().newStagingArea(execution);
        }
        return staging;
    }

    /** Runs the home's statement, whose guards fail it if the fetched rows are no longer all that it needs. */
    public boolean execute(PreparedStatement statement) throws SQLException {
        try {
            return HomeStatements.execute(statement, session, execution);
        } catch (SQLException e) {
            throw isGuarded() && session.home().isGuardFailure(e)
                    ? new PlanFailure(PlanFailure.Reason.LOOKUP_STALE)
                    : e;
        }
    }

    private boolean isGuarded() {
        return fetcher.fetched().values().stream()
                .anyMatch(rows -> !rows.keys().guards.isEmpty());
    }

    /** Leaves the temporary tables to the caller, for a result that is still being read from them. */
    Runnable handOverCleanup() {
        StagingArea used = staging;
        staging = null;
        return used == null
                ? () -> {}
                : () -> session.atHome().temporaryTables().clear(used);
    }

    @Override
    public void close() throws SQLException {
        handOverCleanup().run();
        fetcher.close();
        for (RowBuffer rows : thinned) {
            rows.close();
        }
    }
}
