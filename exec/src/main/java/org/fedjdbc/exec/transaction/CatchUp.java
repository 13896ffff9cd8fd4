package org.fedjdbc.exec.transaction;

import java.sql.SQLException;
import java.util.Collection;
import java.util.Set;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.spi.Jdbc;
import org.jspecify.annotations.Nullable;

/**
 * The databases commit one after the other. This keeps a session that has seen a commit in one of them from missing it in the next.
 * A statement on one database must cost nothing more, so only this process's commits are minded, and only while they are under way.
 */
public final class CatchUp {
    private final HomeSession session;
    private final PreparedBranches branches;

    /** The server of the last statement, if that used nothing else. */
    private @Nullable Server current;

    /** When the last statement ended, and the last that used more than {@link #current}, by {@link System#nanoTime}. */
    private long ended = System.nanoTime();

    private long endedElsewhere;

    public CatchUp(HomeSession session) {
        this.session = session;
        this.branches = new PreparedBranches(session);
    }

    /** @param alone the statement's server, if it used nothing else */
    void noteStatement(@Nullable Server alone) {
        if (alone == null || !alone.equals(current)) {
            current = alone;
            endedElsewhere = ended;
        }
        ended = System.nanoTime();
    }

    /** Before a statement uses these servers, unless it has its reads of them checked against the marks. */
    void before(Collection<RemoteSession> servers, Execution execution) throws SQLException {
        for (RemoteSession server : servers) {
            if (server.remote().twoPhase().isPresent()) {
                awaitServer(server, execution);
            }
        }
    }

    private void awaitServer(RemoteSession server, Execution execution) throws SQLException {
        Set<String> unfinished = CommitsUnderWay.unfinished(
                server, server.server().equals(current) ? endedElsewhere : ended, () -> branches.on(server, execution));
        if (!unfinished.isEmpty()) {
            // One that is not decided has been seen nowhere, and may be waiting for this very session.
            unfinished.retainAll(Marks.transactionsOf(new Marks(session).now()));
            branches.awaitOn(server, unfinished, execution);
        }
    }

    /**
     * The home's own statements wait for nothing, so what a server has shown by committing last must reach the home now.
     *
     * @param changed whether the statement has changed anything, and so must not fail any more
     */
    void after(Collection<RemoteSession> servers, boolean changed, Execution execution) throws SQLException {
        for (RemoteSession server : servers) {
            if (server.remote().lastResource().isEmpty()) {
                continue;
            }
            if (changed) {
                Jdbc.attempt("wait for a commit", () -> awaitHome(server, execution));
            } else {
                awaitHome(server, execution);
            }
        }
    }

    private void awaitHome(RemoteSession server, Execution execution) throws SQLException {
        // The transaction's snapshot must not be taken before the commit has arrived.
        boolean mayTakeSnapshot = !session.transaction().isRepeatable()
                || session.transaction().history().hasSnapshot();
        Set<String> unfinished =
                CommitsUnderWay.unfinished(server, System.nanoTime(), () -> branches.atHome(mayTakeSnapshot));
        branches.awaitAtHome(unfinished, mayTakeSnapshot, execution);
    }
}
