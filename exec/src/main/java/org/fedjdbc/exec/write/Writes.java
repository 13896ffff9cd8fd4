package org.fedjdbc.exec.write;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.fedjdbc.exec.cache.Fact;
import org.fedjdbc.exec.home.LastKey;
import org.fedjdbc.exec.remote.Need;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.remote.RemoteUpdate;
import org.fedjdbc.exec.run.Bindings;
import org.fedjdbc.exec.run.HomeStatements;
import org.fedjdbc.exec.run.LiveFacts;
import org.fedjdbc.exec.run.Outcome;
import org.fedjdbc.exec.run.PlanFailure;
import org.fedjdbc.exec.run.PlanRun;
import org.fedjdbc.exec.run.Planning;
import org.fedjdbc.exec.run.Replanner;
import org.fedjdbc.exec.run.Request;
import org.fedjdbc.exec.session.HomeZone;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.exec.spi.StoredCode;
import org.fedjdbc.exec.spi.TableFacts;
import org.fedjdbc.exec.value.Coercion;
import org.fedjdbc.exec.value.MemoryBudget;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Write;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.fedjdbc.rewrite.write.SafeUpdates;
import org.jspecify.annotations.Nullable;

/** Runs one write that names foreign tables, for one set of parameters or for a batch of them. */
public final class Writes implements AutoCloseable {
    private record LabelsOf(SqlType type) implements Fact<Set<String>> {}

    /** A concurrent insert of the same key is seen the next time round. */
    private static final int UPSERT_RETRIES = 3;

    private static final String UNSEEN_CONFLICT =
            "An upsert on a foreign table resolves only conflicts on plain unique keys whose columns all have a value or a declared DEFAULT, compared as they are declared.";

    private static final int BATCH_STATEMENTS = 1000;

    /** MySQL's error code. */
    private static final int UPDATE_WITHOUT_KEY = 1175;

    /** What is set up for the foreign table, once it is known. */
    private record Target(Destination destination, RowWriter writer, List<Integer> wanted, RowBuffer returned) {}

    private final Session session;
    private final Request request;
    private final boolean batch;
    private final List<@Nullable Object[]> pendingRows = new ArrayList<>();
    private final List<Sql> pendingStatements = new ArrayList<>();
    private final List<Long> counts = new ArrayList<>();
    private final IdentityHashMap<SqlType, Consumer<Object>> checks = new IdentityHashMap<>();
    private @Nullable Target target;
    private int pendingEntries;
    private boolean triggersDraw;
    private boolean intoScratch;
    private WritePlan.@Nullable Readback readback;

    public Writes(Session session, Request request, boolean batch) {
        this.session = session;
        this.request = request;
        this.batch = batch;
    }

    /** Runs an INSERT into a temporary table of the driver's own. */
    public static Outcome intoScratch(Session session, Request request) throws SQLException {
        try (Writes writes = new Writes(session, request, false)) {
            writes.intoScratch = true;
            return writes.add(request).orElseThrow();
        }
    }

    /** Returns an outcome only if the home holds it. Anything else is gathered for {@link #finish}. */
    public Optional<Outcome> add(Request entry) throws SQLException {
        Planning planning = new Planning(session, entry);
        List<Arguments.Given> arguments = planning.arguments();
        return Replanner.untilPlanHolds(planning, planning.options(), options -> {
            WritePlan plan = planning.write(options);
            if (plan instanceof WritePlan.Values values) {
                addValues(values, arguments);
            } else if (plan instanceof WritePlan.Direct direct) {
                addDirect(direct, entry, arguments);
            } else if (plan instanceof WritePlan.Streamed streamed) {
                addStreamed(streamed, entry);
            } else if (plan instanceof WritePlan.Staged staged) {
                return staged(staged, entry, arguments);
            } else {
                return Optional.of(atHome(((WritePlan.AtHome) plan).plan(), entry, arguments));
            }
            return Optional.empty();
        });
    }

    private Outcome atHome(Plan plan, Request entry, List<Arguments.Given> arguments) throws SQLException {
        String text = entry.statement().source().text();
        if (session.home().decisionStore().isPresent()
                && entry.statement().write().isPresent()
                && plan.fragments().stream().anyMatch(fragment -> fragment.lock() != null)) {
            // The home must not commit unless the locks have held.
            session.transaction().ofStatement().begin();
        }
        // A scratch table need not commit together with anything.
        return session.passThrough(
                text,
                intoScratch ? List.of() : session.commands(text),
                () -> Replanner.guarded(session, List.of(plan), () -> {
                    try (PlanRun run = new PlanRun(session, entry, arguments, plan)) {
                        run.lookUp(plan.prerequisites(), false);
                        run.fetch();
                        Sql sql = intoScratch
                                ? run.ship(requireNonNull(plan.home()))
                                : run.shipLast(requireNonNull(plan.home()));
                        PreparedStatement statement = HomeStatements.bind(
                                entry.keys().prepare(session.connection(), sql.toString()),
                                session,
                                sql,
                                entry.parameters());
                        return new Outcome.AtHome(
                                statement, run.execute(statement) ? statement.getResultSet() : null, null, () -> {});
                    }
                }));
    }

    /** @param trusted see {@link WritePlan.Staged#trusted}; null unless the home's statement returns the rows */
    private Target target(
            Destination destination,
            WritePlan.@Nullable Readback returning,
            @Nullable List<Integer> trusted,
            boolean severalSteps)
            throws SQLException {
        if (target == null
                && session.home().forbidsUnfilteredChanges()
                && request.statement().write().orElse(null) instanceof Write.Change change) {
            requireSafe(change, destination);
        }
        session.transaction().encloseHomeWrites(request.statement());
        RemoteSession remote = session.remote(destination.table().server());
        if (!(request.statement().write().orElse(null) instanceof Write.Insert insert) || insert.resolvesConflicts()) {
            remote.noteChange(destination.table());
        }
        if (!destination.remote().transactional()) {
            remote.forbidRepeating();
        }
        session.global()
                .beforeRemoteWrite(
                        destination.table().server(), batch || severalSteps || returning != null, request.execution());
        remote.noteTarget(destination);
        if (target == null) {
            readback = returning;
            List<Integer> wanted = trusted != null
                    ? trusted
                    : returning != null
                            ? destination.ownColumns()
                            : request.keys().columns(destination, request.statement());
            HomeZone.require(
                    session,
                    destination.table().server(),
                    () -> new StoredCode(
                            StoredCode.Use.WRITE,
                            TableFacts.unquoted(destination.remote().name())),
                    () -> "A default or trigger of foreign table \"%s\"".formatted(destination.table()),
                    request.execution());
            triggersDraw = LiveFacts.triggersDraw(session, request, destination);
            RowBuffer returned = new RowBuffer(wanted.size(), MemoryBudget.forStatement());
            target = new Target(
                    destination,
                    new RowWriter(session, destination, request.execution(), wanted, returned),
                    wanted,
                    returned);
        }
        return target;
    }

    private void requireSafe(Write.Change change, Destination destination) throws SQLException {
        Source source = request.statement().source();
        List<Integer> keyed = Stream.concat(
                        destination.remote().uniqueKeys().stream(),
                        Stream.of(destination.table().declaredKey()))
                .flatMap(key -> key.stream().limit(1))
                .toList();
        if (new SafeUpdates(source, change, destination, keyed).allows()) {
            return;
        }
        RemoteSession remote = session.remote(destination.table().server());
        List<String> names = remote.inspect(
                request.execution(),
                connection -> remote.remote()
                        .indexedColumns(connection, destination.remote().name()));
        List<Integer> indexed = destination.remote().columns().keySet().stream()
                .filter(column -> keyed.contains(column)
                        || TableFacts.unquoted(destination.actual(column).name()).stream()
                                .anyMatch(names::contains))
                .toList();
        if (!new SafeUpdates(source, change, destination, indexed).allows()) {
            throw Fault.exception(
                    "You are using safe update mode, so a change to foreign table \"%s\" needs a WHERE that compares an indexed column with a value, or a WHERE and a LIMIT."
                            .formatted(destination.table()),
                    "HY000",
                    UPDATE_WITHOUT_KEY,
                    null);
        }
    }

    private void addValues(WritePlan.Values plan, List<Arguments.Given> arguments) throws SQLException {
        Bindings bindings = new Bindings(arguments);
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (List<Optional<Slot>> cells : plan.rows()) {
            @Nullable Object[] row = new Object[cells.size()];
            for (int i = 0; i < row.length; i++) {
                row[i] = cells.get(i).isEmpty()
                        ? RowWriter.SERVER_DEFAULT
                        : declared((WritePlan.Assigned) cells.get(i).get(), bindings);
            }
            rows.add(row);
        }
        target(
                plan.destination(),
                plan.readback(),
                null,
                rows.size() > 1 || request.keys().wanted());
        flushStatements();
        pendingRows.addAll(rows);
        pendingEntries++;
        counts.add((long) rows.size());
    }

    /** The value in its column's declared type. If that would change it, the home must do the converting. */
    private @Nullable Object declared(WritePlan.Assigned cell, Bindings bindings) throws SQLException {
        SqlType type = cell.destination().field(cell.column()).type();
        Object given = bindings.original(cell.value());
        try {
            Object value = given == null || type.kind().isExactNumber() || type.is(Kind.ENUM)
                    ? given
                    : Values.convert(given, type.kind()).orElseThrow(() -> new Unfit("it needs converting"));
            Object stored = new Coercion(type, null).apply(value);
            Optional.ofNullable(stored).ifPresent(checks.computeIfAbsent(type, session.home()::valueCheck));
            if (stored != null
                    && type.is(Kind.ENUM)
                    && cell.destination().home().has(Trait.NAMED_ENUMS)) {
                Unfit.unless(
                        session.factCache()
                                .fact(new LabelsOf(type), () -> session.home().labels(session.connection(), type))
                                .contains(stored.toString()),
                        "it is not one of its labels");
            }
            return stored;
        } catch (Unfit e) {
            throw new PlanFailure(PlanFailure.Reason.VALUE_UNSTORABLE);
        }
    }

    private void addDirect(WritePlan.Direct plan, Request entry, List<Arguments.Given> arguments) throws SQLException {
        Target known = target(plan.destination(), null, null, plan.reportsKey());
        flushRows();
        List<Slot> prerequisites = Plan.prerequisites(List.of(plan.sql()));
        Sql sql = Replanner.guarded(session, Replanner.asksHome(prerequisites), () -> {
            try (PlanRun run = new PlanRun(session, entry, arguments, Plan.of(null, List.of()))) {
                if (!prerequisites.isEmpty()) {
                    flushStatements();
                }
                run.lookUp(prerequisites, false);
                IdentityHashMap<Slot, Sql> assigned = new IdentityHashMap<>();
                for (Slot slot : plan.sql().slots()) {
                    if (slot instanceof WritePlan.Assigned cell) {
                        assigned.put(
                                slot,
                                Sql.slot(storeIfEverAssigned(
                                        known.writer(), declared(cell, run.bindings()), cell.column())));
                    }
                }
                return run.bindings()
                        .requireSendable(plan.sql().fill(slot -> assigned.getOrDefault(slot, Sql.slot(slot))));
            }
        });
        if (plan.generatesKeys()) {
            session.atHome().lastKey().note(new LastKey.Drawn(null));
        }
        if (plan.reportsKey()) {
            flushStatements();
            counts.add(known.writer().insertQueried(sql));
            return;
        }
        if (pendingStatements.size() == BATCH_STATEMENTS
                || (!pendingStatements.isEmpty()
                        && !pendingStatements.get(0).toString().equals(sql.toString()))) {
            flushStatements();
        }
        pendingStatements.add(sql);
    }

    private void addStreamed(WritePlan.Streamed plan, Request entry) throws SQLException {
        Destination destination = plan.destination();
        RowWriter writer = target(destination, null, null, true).writer();
        flushRows();
        flushStatements();
        session.transaction().ofStatement().begin();
        try (HomeCursor source = new HomeCursor(session, entry, plan.query(), destination.outputs(plan.columns()))) {
            int[] columns = plan.columns().stream().mapToInt(Integer::intValue).toArray();
            counts.add(writer.insert(() -> {
                Object[] values = source.next();
                if (values == null) {
                    return null;
                }
                @Nullable Object[] row = new Object[destination.width()];
                Arrays.fill(row, RowWriter.SERVER_DEFAULT);
                for (int i = 0; i < columns.length; i++) {
                    row[columns[i]] = values[i];
                }
                return row;
            }));
        }
    }

    /** A value that the column refuses is no error if no row matches, which the home finds out. */
    private static Bound storeIfEverAssigned(RowWriter writer, @Nullable Object value, int column) throws SQLException {
        try {
            return writer.table().store(value, column);
        } catch (RemoteFailure e) {
            throw new PlanFailure(PlanFailure.Reason.VALUE_UNSTORABLE);
        }
    }

    private Optional<Outcome> staged(WritePlan.Staged plan, Request entry, List<Arguments.Given> arguments)
            throws SQLException {
        Target known = target(plan.destination(), plan.readback(), plan.returnsAtHome() ? plan.trusted() : null, true);
        flushRows();
        flushStatements();
        Outcome outcome = Replanner.guarded(
                session,
                Stream.of(plan.proposal(), plan.plan()).filter(Objects::nonNull).toList(),
                () -> {
                    try (StagedWrite write = new StagedWrite(session, entry, arguments, plan)) {
                        return write.run(known.writer(), known.wanted(), known.returned());
                    } catch (RemoteFailure e) {
                        throw plan.proposal() != null && e.fault() == Fault.DUPLICATE_KEY ? unseenConflict(plan, e) : e;
                    }
                });

        if (outcome instanceof Outcome.Changed changed) {
            counts.add(changed.count());
            return Optional.empty();
        }
        return Optional.of(outcome);
    }

    private RemoteFailure unseenConflict(WritePlan.Staged plan, RemoteFailure e) throws SQLException {
        if (request.execution().retries() >= UPSERT_RETRIES) {
            return e.hinting(UNSEEN_CONFLICT);
        }
        session.remote(plan.destination().table().server()).renewSnapshot(request.execution());
        return new RemoteFailure(Fault.CONFLICT, String.valueOf(e.getMessage()), e.getCause(), false);
    }

    private void flushRows() throws SQLException {
        Iterator<@Nullable Object[]> rows = List.copyOf(pendingRows).iterator();
        long sent = pendingRows.size();
        int entries = pendingEntries;
        pendingRows.clear();
        pendingEntries = 0;
        if (rows.hasNext()) {
            long skipped = sent - requireNonNull(target).writer().insert(() -> rows.hasNext() ? rows.next() : null);
            if (skipped > 0) {
                discount(skipped, sent, entries);
            }
        }
    }

    /** A trigger has kept out some of the rows that were sent together. JDBC has a count for when it is not known whose. */
    private void discount(long skipped, long sent, int entries) {
        for (int i = counts.size() - entries; i < counts.size(); i++) {
            counts.set(i, entries == 1 ? sent - skipped : skipped == sent ? 0 : Statement.SUCCESS_NO_INFO);
        }
    }

    private void flushStatements() throws SQLException {
        List<Sql> statements = List.copyOf(pendingStatements);
        pendingStatements.clear();
        if (!statements.isEmpty()) {
            RemoteSession remote =
                    session.remote(requireNonNull(target).destination().table().server());
            LongStream.of(RemoteUpdate.run(remote, Need.WRITE, statements, request.execution()))
                    .forEach(counts::add);
        }
    }

    /** Sends what is still pending, and has the home compute what is to be returned. */
    public Outcome finish() throws SQLException {
        flushRows();
        flushStatements();
        long count = counts.stream().mapToLong(Long::longValue).sum();
        if (target == null || target.wanted().isEmpty()) {
            return new Outcome.Changed(count, null);
        }
        HomeDialect home = target.destination().home();
        WritePlan.Readback list = readback != null
                ? readback
                : new WritePlan.Readback(Sql.text(request.keys().selectList(target.destination())), "fed_keys");
        Outcome.AtHome rows = HomeStatements.show(
                session, target.destination().outputs(target.wanted()), target.returned(), list, request);
        // A driver that has no insert id takes the rows of RETURNING as the generated keys, if those are asked for.
        boolean asKeys = readback == null || (request.keys().wanted() && !home.has(Trait.REPORTS_INSERT_ID));
        return asKeys ? new Outcome.Changed(count, rows) : rows;
    }

    /** After {@link #finish}: the count of each entry. */
    public List<Long> counts() {
        return counts;
    }

    @Override
    public void close() throws SQLException {
        if (triggersDraw) {
            session.atHome().lastKey().note(new LastKey.Drawn(null));
        }
        if (target != null) {
            target.returned().close();
        }
    }
}
