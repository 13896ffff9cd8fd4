package org.fedjdbc.exec.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.recovery.Mark;
import org.fedjdbc.exec.remote.RemoteSession;
import org.jspecify.annotations.Nullable;

/**
 * Under REPEATABLE READ, a server that locks what it reads has no snapshot. It shows the newest of the rows that were not read before. So
 * a statement that also reads a snapshot would see part of each commit since then, and fails if there has been one.
 */
final class LockedReads {
    private final HomeSession session;
    private final HomeTransaction home;

    /** As of the transaction's snapshots. */
    private @Nullable Set<Mark> seen;

    LockedReads(HomeSession session) {
        this.session = session;
        this.home = session.transaction();
    }

    void noteSnapshot(Set<Mark> marks) {
        if (seen == null) {
            seen = marks;
        }
    }

    /**
     * Whether a statement that is about to run reads both an earlier snapshot and servers that have none.
     *
     * @param fresh those servers
     */
    boolean mayPassSnapshot(Footprint footprint, List<RemoteSession> fresh, Execution execution) throws SQLException {
        if (fresh.isEmpty()
                || !home.isOpen()
                || home.isolation() != Connection.TRANSACTION_REPEATABLE_READ
                || execution.locksSources()) {
            return false;
        }
        return fresh.size() < footprint.read().size()
                || (footprint.readsHome()
                        && session.coordinator().isAtHome()
                        && home.history().hasSnapshot());
    }

    /** After that statement, when it is known which of them lock. */
    void requireInStep(List<RemoteSession> fresh, Execution execution) throws SQLException {
        List<RemoteSession> locking = new ArrayList<>();
        for (RemoteSession server : fresh) {
            if (server.isInStatement() && server.locksReads(execution)) {
                locking.add(server);
            }
        }
        if (!locking.isEmpty()) {
            Marks marks = new Marks(session);
            marks.awaitLastCommits(locking, execution);
            Set<Mark> now = marks.aside();
            noteSnapshot(marks.areReadInSession() ? marks.inSession() : now);
            if (!now.equals(seen)) {
                throw Marks.overtaken();
            }
        }
    }

    void clear() {
        seen = null;
    }
}
