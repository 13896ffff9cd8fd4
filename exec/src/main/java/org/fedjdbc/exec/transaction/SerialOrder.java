package org.fedjdbc.exec.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.recovery.Mark;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.remote.RemoteSessions;
import org.fedjdbc.exec.spi.Jdbc;
import org.jspecify.annotations.Nullable;

/**
 * Keeps SERIALIZABLE transactions over several databases in one order. Each database sees only the conflicts in its own rows, so
 * the marks stand at home for all the servers' rows: who reads a server reads the marks, and who writes one leaves a mark.
 * PostgreSQL then finds the cycles by itself. MySQL orders by locks, and there a transaction fails if the marks have changed.
 */
final class SerialOrder {
    private final HomeSession session;
    private final HomeTransaction home;
    private final RemoteSessions remotes;

    /** Whether a server may have shown rows that are newer than the home's snapshot. */
    private boolean mayBeAhead;

    /** On a home that locks: the marks when a server first took a snapshot, and the statement in which it did. */
    private @Nullable Set<Mark> seen;

    private int seenIn;

    SerialOrder(HomeSession session, RemoteSessions remotes) {
        this.session = session;
        this.home = session.transaction();
        this.remotes = remotes;
    }

    boolean applies() throws SQLException {
        return home.isOpen()
                && home.isolation() == Connection.TRANSACTION_SERIALIZABLE
                && session.coordinator().isAtHome();
    }

    void noteSeen(Set<Mark> marks) {
        if (seen == null) {
            seen = marks;
            seenIn = home.history().statements() + 1;
        }
    }

    /**
     * Runs a statement after the home has taken the transaction's snapshot. Under REPEATABLE READ, a server's may be a later one.
     *
     * @param fresh the servers that have none yet
     */
    <T> T late(
            Footprint footprint,
            List<RemoteSession> fresh,
            Execution execution,
            Jdbc.Work<T> work,
            Snapshots.Discard<T> discard)
            throws SQLException {
        if (!applies() || !new Marks(session).areVisible()) {
            return work.run();
        }
        List<RemoteSession> unlocked = new ArrayList<>();
        for (RemoteSession server : fresh) {
            if (!server.locksReads(execution)) {
                unlocked.add(server);
            }
        }
        if (!unlocked.isEmpty()) {
            Marks marks = new Marks(session);
            marks.settle(marks.inSession(), unlocked, execution);
        }
        T result = work.run();
        discard.unless(result, () -> {
            mayBeAhead |= !fresh.isEmpty();
            for (Server server : footprint.read().keySet()) {
                mayBeAhead |= remotes.of(server).transaction().wasReplayed();
            }
            requireInStep(execution);
        });
        return result;
    }

    private void requireInStep(Execution execution) throws SQLException {
        if (mayBeAhead && home.history().spansDatabases()) {
            Marks marks = new Marks(session);
            marks.awaitLastCommits(remotes.all(), execution);
            if (!marks.inSession().equals(marks.aside())) {
                throw Marks.overtaken();
            }
            mayBeAhead = false;
        }
    }

    /** Whether the commit must leave a mark if it has written a server, though nothing else. */
    boolean needsMark() throws SQLException {
        return home.history().spansDatabases()
                && applies()
                && session.coordinator().keeper().isPresent()
                && new Marks(session).areVisible();
    }

    /** @param own the mark that the commit has just written */
    void beforeCommit(Optional<Mark> own, boolean writes) throws SQLException {
        if (!needsMark()) {
            return;
        }
        requireInStep(new Execution(Duration.ZERO));
        Marks marks = new Marks(session);
        if (writes && marks.areReadInSession() && Commit.canRecordDecisions(session)) {
            // The table may not have been there when the servers were read.
            session.coordinator().lease().table().marks(session.connection());
        }
        Set<Mark> before = seen;
        // What a single statement has read held at one moment.
        if (before != null && (writes || home.history().statements() > seenIn)) {
            Predicate<Mark> others =
                    mark -> own.filter(mine -> mine.id().equals(mark.id())).isEmpty();
            Set<Mark> now = marks.locking();
            if (!now.stream()
                    .filter(others)
                    .collect(Collectors.toSet())
                    .equals(before.stream().filter(others).collect(Collectors.toSet()))) {
                throw Marks.overtaken();
            }
        }
    }

    void clear() {
        mayBeAhead = false;
        seen = null;
    }
}
