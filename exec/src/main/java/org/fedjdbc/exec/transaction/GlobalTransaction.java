package org.fedjdbc.exec.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.remote.Need;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.remote.RemoteSessions;
import org.fedjdbc.exec.remote.RemoteTransaction;
import org.fedjdbc.exec.remote.RemoteTransaction.Scope;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;

/** The home's transaction together with its branches on the servers, which all end and fail as one. */
public final class GlobalTransaction {
    private final HomeSession session;
    private final HomeTransaction home;
    private final RemoteSessions remotes;
    private final SerialOrder serialOrder;
    private final LockedReads lockedReads;
    private final LockWatch lockWatch;

    public GlobalTransaction(HomeSession session, RemoteSessions remotes) {
        this.session = session;
        this.home = session.transaction();
        this.remotes = remotes;
        this.serialOrder = new SerialOrder(session, remotes);
        this.lockedReads = new LockedReads(session);
        this.lockWatch = new LockWatch(session, remotes);
    }

    SerialOrder serialOrder() {
        return serialOrder;
    }

    LockedReads lockedReads() {
        return lockedReads;
    }

    LockWatch lockWatch() {
        return lockWatch;
    }

    /** The connection is being closed. */
    public void close() {
        lockWatch.transactionEnded();
    }

    /** Whether some server's work waits for the transaction's end. */
    public boolean reachesServers() {
        return !participants().isEmpty();
    }

    List<RemoteSession> writers() {
        List<RemoteSession> writers = participants();
        writers.removeIf(remote -> !remote.transaction().isWritten());
        return writers;
    }

    List<RemoteSession> participants() {
        List<RemoteSession> participants = new ArrayList<>(remotes.all());
        participants.removeIf(remote -> remote.transaction().scope() != Scope.HOME);
        return participants;
    }

    public void beforeHomeWrite() throws SQLException {
        if (!home.writes().isSeen()
                && (home.isOpen() || home.ofStatement().isOpen())
                && !session.federation().hasTransientHome()) {
            reporting(() -> AtomicCommit.require(session, writers(), true, new Execution(Duration.ZERO)));
            home.writes().noteWrite();
            session.borrower().noteHomeWrite();
        }
    }

    /** @param severalSteps whether the statement takes more than one step on the server, which must stand or fall together */
    public void beforeRemoteWrite(Server server, boolean severalSteps, Execution execution) throws SQLException {
        session.requireWritable();
        RemoteSession remote = remotes.of(server);
        if (home.isOpen() && !remote.transaction().isWritten()) {
            AtomicCommit.require(
                    session,
                    Stream.concat(writers().stream(), Stream.of(remote)).toList(),
                    home.writes().isSeen(),
                    execution);
        }
        remote.noteTarget(null);
        remote.followHome();
        remote.intend(severalSteps ? Need.WRITES : Need.WRITE);
    }

    /** @param atHome commits the home's own transaction */
    public void commit(Jdbc.Action atHome) throws SQLException {
        commitAll(() -> {
            home.branch().end(true);
            atHome.run();
        });
    }

    private void commitAll(Jdbc.Action atHome) throws SQLException {
        List<RemoteSession> participants = participants();
        try {
            if (!session.isAborted()) {
                session.temporaryTables().beforeCommit();
            }
            if (participants.isEmpty() || session.isAborted()) {
                atHome.run();
            } else {
                // A deferred constraint may wait for a lock.
                lockWatch.during(() -> Jdbc.checked(() -> {
                    new Commit(session, participants, serialOrder).run(home.writes(), atHome);
                    return participants;
                }));
            }
        } catch (SQLException | RuntimeException e) {
            if (!participants.isEmpty()) {
                Jdbc.attempt("roll back", home::rollBack);
            }
            if (e instanceof RemoteFailure failure) {
                throw failure.asErrorOf(session.home());
            }
            throw e;
        } finally {
            end();
        }
        session.pauseIfOwed();
    }

    public void commitImplicitly() throws SQLException {
        if (home.isOpen()) {
            commit(() -> Jdbc.execute(session.connection(), "COMMIT"));
        }
    }

    public void rollback(Jdbc.Action atHome) throws SQLException {
        try {
            home.branch().end(false);
            atHome.run();
        } finally {
            end();
        }
    }

    void end() {
        participants().forEach(remote -> remote.participant().rollback());
        serialOrder.clear();
        lockedReads.clear();
        lockWatch.transactionEnded();
        home.ended();
        remotes.all().forEach(RemoteSession::restIfIdle);
        session.transactionEnded();
    }

    /** Rolls everything back after one part is lost, and leaves the home as its own deadlock would. */
    private void abort() {
        boolean explicit = home.isExplicit();
        Jdbc.attempt("roll back", () -> rollback(home::rollBack));
        if (explicit
                && session.home().errorsAbortTransaction()
                && Jdbc.attempt("begin", () -> Jdbc.execute(session.connection(), "BEGIN"))) {
            home.noteBegin("");
        }
    }

    /** Reports errors in the home's terms, and gives them the effect on the transaction that the home's own would have. */
    public synchronized <T> T reporting(Jdbc.Work<T> work) throws SQLException {
        try {
            return Jdbc.checked(work);
        } catch (RemoteFailure e) {
            if (e.endsTransaction()) {
                abort();
            }
            throw session.refuse(e.asErrorOf(session.home()));
        } catch (SQLException e) {
            homeFailed(e);
            throw session.hasKnownHome() && session.home().isDriversOwn(e) ? e : session.refuse(e);
        } catch (RuntimeException | Error e) {
            session.failTransaction();
            throw e;
        }
    }

    /** MySQL ends the whole transaction on a deadlock. */
    void homeFailed(SQLException error) {
        if ((!remotes.all().isEmpty() || home.branch().isNamed())
                && !session.home().errorsAbortTransaction()
                && session.home().classify(error) == Fault.CONFLICT) {
            end();
        }
    }

    public void savepointSet(Object key, String name) throws SQLException {
        String remoteName = home.noteSavepoint(key, name);
        everywhere((remote, connection) -> remote.setSavepoint(connection, remoteName));
    }

    public void rolledBackTo(Object key) throws SQLException {
        String name = home.savepoints().rollBackTo(key);
        session.settingsMayHaveReverted();
        everywhere((remote, connection) -> remote.rollbackTo(connection, name));
    }

    public void released(Object key) throws SQLException {
        String name = home.savepoints().release(key);
        everywhere((remote, connection) -> remote.release(connection, name));
    }

    private interface SavepointStep {
        void run(RemoteTransaction remote, Connection connection) throws SQLException;
    }

    private void everywhere(SavepointStep step) throws SQLException {
        for (RemoteSession remote : participants()) {
            reporting(() -> {
                remote.participant().follow(connection -> step.run(remote.transaction(), connection));
                return remote;
            });
        }
    }
}
