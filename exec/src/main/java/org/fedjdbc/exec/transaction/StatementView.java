package org.fedjdbc.exec.transaction;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.coordination.CommitGate;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.recovery.Mark;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.remote.RemoteTransaction.Scope;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.exec.transaction.Footprint.Effect;
import org.fedjdbc.rewrite.sql.Sql;

/**
 * Has one statement that reads several databases see all of each atomic commit, or none. It starts from settled marks, and
 * runs again if they are no longer the same after its last read. From the second time it holds back commits: until each
 * database has its snapshot, or else until the home has the last query.
 */
final class StatementView {
    /** A commit has overtaken the attempt. */
    private static final class Overtaken extends SQLException {
        private static final long serialVersionUID = 1;
    }

    /** For taking the snapshots, and for the home to start on a query. */
    private static final Duration MOMENT = Duration.ofMillis(20);

    /** From this attempt on, a write keeps its locks on its server, so that it does not queue for them again and again. */
    private static final int STUBBORN = 3;

    private final HomeSession session;
    private final HomeTransaction home;
    private final Marks marks;
    private final Footprint footprint;
    private final List<RemoteSession> servers;
    private final Snapshots.Names names;
    private final Execution execution;

    /** Whether the statement takes the snapshot of the application's transaction. */
    private final boolean opens;

    /** Whether the transaction can then be started anew. */
    private final boolean blank;

    private final List<RemoteSession> newcomers;
    private int attempt;
    private long started;
    private final long firstStarted = System.nanoTime();
    private Duration took = Duration.ZERO;
    private CommitGate.Hold hold = new CommitGate.Hold();
    private Set<Mark> expected = Set.of();
    private boolean pinned;
    private boolean confirmed;
    private boolean guarded;
    private boolean mayHaveWritten;

    /** @param servers those that it reads, and on which it has no snapshot yet */
    StatementView(
            HomeSession session,
            Footprint footprint,
            List<RemoteSession> servers,
            Snapshots.Names names,
            Execution execution,
            boolean opens)
            throws SQLException {
        this.session = session;
        this.home = session.transaction();
        this.marks = new Marks(session);
        this.footprint = footprint;
        this.servers = servers;
        this.names = names;
        this.execution = execution;
        this.opens = opens;
        this.blank = opens && (!marks.areAtHome() || home.isBlank());
        this.newcomers = servers.stream()
                .filter(server -> server.transaction().scope() == Scope.NONE)
                .toList();
    }

    /** The marks of the commits that the statement has seen. */
    Set<Mark> seen() {
        return expected;
    }

    /** @param all the sessions that it may use */
    <T> T run(Collection<RemoteSession> all, Jdbc.Work<T> work, Snapshots.Discard<T> discard) throws SQLException {
        for (; ; attempt++) {
            try {
                start();
                return isUndoneBySavepoint()
                        ? home.ofStatement().attempt(() -> checked(all, work, discard), this::mayBeOvertaken)
                        : checked(all, work, discard);
            } catch (SQLException e) {
                hold.close();
                boolean doomed = session.isAborted();
                if (!(e instanceof Overtaken)
                        && !(mayBeOvertaken(e)
                                && isRepeatable(all)
                                && !(doomed ? marks.aside() : marksAfterReading()).equals(expected))) {
                    throw e;
                } else if (doomed || (opens && !blank) || isHopeless()) {
                    throw Marks.overtaken();
                }
                took = Duration.ofNanos(System.nanoTime() - started);
                undo(all);
                execution.check(session.home());
            } finally {
                hold.close();
            }
        }
    }

    /** Each further attempt would hold up the commits for longer. */
    private boolean isHopeless() {
        Settings settings = session.federation().settings();
        Duration limit = settings.duration(Setting.LOCK_TIMEOUT);
        return attempt >= Math.max(STUBBORN, settings.number(Setting.RETRY_ATTEMPTS))
                || (attempt > STUBBORN && !limit.isZero() && System.nanoTime() - firstStarted > limit.toNanos());
    }

    /** Half a commit can also break a constraint, or make a division fail. */
    private boolean mayBeOvertaken(SQLException error) {
        boolean ofRows = error instanceof RemoteFailure failure
                ? failure.fault().concernsRows() && !footprint.written().isEmpty()
                : session.home().classify(error).concernsRows();
        return error instanceof Overtaken || (ofRows && !pinned && (guarded || !confirmed));
    }

    private boolean isRepeatable(Collection<RemoteSession> all) {
        return footprint.atHome() != Effect.LASTING_CHANGES
                && (marks.areAtHome() || footprint.atHome() != Effect.CHANGES)
                && all.stream().allMatch(RemoteSession::isRepeatable);
    }

    /** A guard's failure would spoil the transaction too. */
    private boolean isUndoneBySavepoint() {
        return !pinned && marks.areAtHome() && (footprint.atHome() == Effect.CHANGES || mayGuard());
    }

    private void start() throws SQLException {
        pinned = false;
        confirmed = false;
        guarded = false;
        mayHaveWritten = true;
        boolean holds = attempt > 0 || (opens && !blank) || footprint.atHome() == Effect.LASTING_CHANGES;
        boolean pins = opens
                || (holds && footprint.onlyReads() && footprint.oneStep() && !footprint.streams() && !home.isOpen());
        if (blank && marks.areAtHome() && attempt > 0) {
            home.restart();
        } else if (pins && !opens && marks.areAtHome()) {
            home.ofStatement().beginSnapshot();
        }
        if (holds) {
            hold = session.coordination().gate().hold(patience());
        }
        started = System.nanoTime();
        // A write that is run again leaves gaps in its generated keys, so it takes no chances.
        Optional<Set<Mark>> likely = holds || footprint.changes() ? Optional.empty() : marks.likely(servers);
        expected = likely.isPresent() ? likely.get() : marks.settle(current(pins), servers, execution);
        if (pins) {
            pin();
        }
        if (!pinned && footprint.atHome() == Effect.CHANGES && marks.areAtHome()) {
            home.ofStatement().begin();
            if (keepsLocksAtHome() && !home.isOpen()) {
                // MySQL would give up the locks at a savepoint from before the transaction's first read.
                marks.takingSnapshot();
            }
        }
    }

    private boolean keepsLocksAtHome() {
        return attempt > 0
                && footprint.atHome() == Effect.CHANGES
                && session.home().locksSources();
    }

    /** Locking what it reads, it would wait for the commits that it holds back, and then see their part at home. */
    private <T> T withoutLockingSources(Jdbc.Work<T> work) throws SQLException {
        int level = home.isolation();
        session.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        try {
            return work.run();
        } finally {
            session.connection().setTransactionIsolation(level);
        }
    }

    /** A statement that waits for a row may be waiting for one of the commits that it holds back. */
    private Duration patience() throws SQLException {
        Duration needed = took.plus(MOMENT).multipliedBy(2);
        Duration bearable = MOMENT.multipliedBy(1L << Math.min(2 * attempt, 12));
        return footprint.atHome() == Effect.LASTING_CHANGES || (opens && !blank)
                ? needed.plusSeconds(1)
                : footprint.onlyReads() && !(home.isOpen() && home.isolation() == Connection.TRANSACTION_SERIALIZABLE)
                        ? needed
                        : Execution.shorter(needed, bearable);
    }

    /** A snapshot that this takes at home is given up again, unless the transaction cannot start anew. */
    private Set<Mark> current(boolean pins) throws SQLException {
        return pins && marks.areReadInSession() && (blank || !opens) ? marks.inSession() : marks.now();
    }

    /** The home goes last, and the look at the marks is what takes its snapshot. */
    private void pin() throws SQLException {
        boolean all = true;
        for (RemoteSession server : servers) {
            all &= server.takeSnapshot(names.of(requireNonNull(footprint.read().get(server.server()))), execution);
        }
        if ((blank || !opens) && session.home().mayHaveSnapshot(session.connection())) {
            home.restart();
        }
        Optional<Set<Mark>> seen = marks.areAtHome() ? marks.takingSnapshot() : Optional.of(marks.aside());
        if (!seen.orElse(expected).equals(expected)
                || (opens && !blank && !marks.aside().equals(expected))) {
            throw new Overtaken();
        }
        pinned = all && seen.isPresent();
        if (pinned) {
            marks.noteCurrent();
            hold.close();
        }
    }

    private <T> T checked(Collection<RemoteSession> all, Jdbc.Work<T> work, Snapshots.Discard<T> discard)
            throws SQLException {
        boolean lasting = footprint.atHome() == Effect.LASTING_CHANGES && !expected.isEmpty();
        T result = lasting && session.home().locksSources() && !home.isOpen() && !footprint.streams()
                ? withoutLockingSources(work)
                : work.run();
        if (!pinned && !confirmed && isRepeatable(all) && hasReadSeveral()) {
            discard.unless(result, this::confirm);
        }
        return result;
    }

    /** Keys may have ruled a server out. */
    private boolean hasReadSeveral() {
        long read = servers.stream().filter(RemoteSession::isInStatement).count();
        return read + (opens || footprint.readsHome() ? 1 : 0) > 1;
    }

    private void confirm() throws SQLException {
        confirm(marksAfterReading());
    }

    private Set<Mark> marksAfterReading() throws SQLException {
        marks.awaitLastCommits(servers, execution);
        return marks.now();
    }

    private void confirm(Set<Mark> now) throws SQLException {
        if (!now.equals(expected)) {
            throw new Overtaken();
        }
        marks.noteCurrent();
        confirmed = true;
        hold.close();
    }

    /** Where a write locks what it reads, a guard would lock the marks. */
    private boolean mayGuard() {
        return marks.areVisible()
                && (attempt > 0 || footprint.atHome() == Effect.CHANGES)
                && footprint.oneStep()
                && footprint.readsHome()
                && footprint.written().isEmpty()
                && (footprint.onlyReads() || !session.home().locksSources());
    }

    /** See {@link Snapshots#beforeLastRead}. */
    List<Sql> beforeLastRead() throws SQLException {
        if (pinned || !footprint.oneStep()) {
            return List.of();
        } else if (!footprint.readsHome() || !marks.areAtHome()) {
            afterLastRead();
            return List.of();
        } else if (footprint.atHome() == Effect.LASTING_CHANGES) {
            // This is the last chance to start over. From here on only the gate keeps commits away.
            if (!marksAfterReading().equals(expected)) {
                throw new Overtaken();
            }
            return List.of();
        }
        // A guard or a trailer may be the last look at the marks.
        marks.awaitLastCommits(servers, execution);
        List<Sql> guards = mayGuard() && !home.isRepeatable() && !opens ? marks.others(expected) : List.of();
        if (!guards.isEmpty()) {
            guarded = true;
            confirmed = true;
            hold.closeWithin(MOMENT.plusNanos((System.nanoTime() - started) / 2)
                    .multipliedBy(Math.max(1, attempt))
                    .dividedBy(2));
        }
        return guards;
    }

    /** See {@link Snapshots#trailer}. */
    Optional<Snapshots.Trailer> trailer() throws SQLException {
        if (pinned
                || confirmed
                || !footprint.oneStep()
                || !footprint.onlyReads()
                || !marks.areReadInSession()
                || home.isRepeatable()) {
            return Optional.empty();
        }
        return session.coordination()
                .marks()
                .look()
                .map(look -> new Snapshots.Trailer(look.query(), rows -> {
                    Optional<Set<Mark>> now = look.answer().map(rows);
                    if (now.isPresent()) {
                        confirm(now.get());
                    }
                    return now;
                }));
    }

    void afterLastRead() throws SQLException {
        if (!pinned && footprint.oneStep()) {
            mayHaveWritten = false;
            confirm();
            mayHaveWritten = true;
        }
    }

    void beforeReplanning() throws SQLException {
        if (guarded && !marks.now().equals(expected)) {
            throw new Overtaken();
        }
        confirmed = false;
    }

    /** A write that goes to its server in one piece could be checked only afterwards, and undoing it would give up its locks. */
    boolean wantsPlainReads() {
        return attempt >= STUBBORN && !footprint.written().isEmpty();
    }

    private void undo(Collection<RemoteSession> all) throws SQLException {
        for (RemoteSession server : all) {
            boolean written = mayHaveWritten && footprint.written().contains(server.server());
            if (newcomers.contains(server)
                    && server.transaction().scope() == Scope.HOME
                    && (opens || server.hasSnapshot(execution))) {
                server.participant().rollback();
            } else if (server.isInStatement()
                    && (written || !server.transaction().holdsLocks() || !server.renewsSnapshots())) {
                server.undoStatement(execution);
            }
        }
        if (!keepsLocksAtHome()) {
            home.ofStatement().rollBack();
        }
    }
}
