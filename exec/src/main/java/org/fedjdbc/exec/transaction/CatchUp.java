package org.fedjdbc.exec.transaction;

import java.sql.SQLException;
import java.util.List;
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

    /** The server of the last statement, if that used nothing else. */
    private @Nullable Server current;

    /** When the last statement ended, and the last that used more than {@link #current}, by {@link System#nanoTime}. */
    private long ended = System.nanoTime();

    private long endedElsewhere;

    public CatchUp(HomeSession session) {
        this.session = session;
    }

    /** @param alone the statement's server, if it used nothing else */
    void noteStatement(@Nullable Server alone) {
        if (alone == null || !alone.equals(current)) {
            current = alone;
            endedElsewhere = ended;
        }
        ended = System.nanoTime();
    }

    /** Runs a statement whose reads of these servers are not checked against the marks. */
    <T> T run(List<RemoteSession> servers, Execution execution, Jdbc.Work<T> work, Snapshots.Discard<T> discard)
            throws SQLException {
        for (RemoteSession server : servers) {
            if (isCommitting(server, server.server().equals(current) ? endedElsewhere : ended)
                    && server.remote().twoPhase().isPresent()) {
                Marks marks = new Marks(session);
                marks.settle(marks.now(), List.of(server), execution);
            }
        }
        T result = work.run();
        for (RemoteSession server : servers) {
            // The home's own statements wait for nothing, so what a server has shown first must reach the home now.
            if (isCommitting(server, System.nanoTime())
                    && server.remote().lastResource().isPresent()) {
                discard.unless(result, () -> new Marks(session).awaitLastCommits(List.of(server), execution));
            }
        }
        return result;
    }

    /** In this order, since a commit reports a branch that it leaves before it ends. */
    private boolean isCommitting(RemoteSession server, long begunBy) throws SQLException {
        return CommitsUnderWay.anyBegunBy(begunBy, server)
                || session.coordinator().hasLeftBranch();
    }
}
