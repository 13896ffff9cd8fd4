package org.fedjdbc.exec.transaction;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.remote.RemoteSessions;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Keeps in step what a session's statements see of the databases, as far as the isolation level asks for that. */
public final class Snapshots {
    @FunctionalInterface
    public interface Discard<T> {
        void discard(T result) throws SQLException;

        /** Frees the result if the check fails. */
        default void unless(T result, Jdbc.Action check) throws SQLException {
            try {
                check.run();
            } catch (SQLException | RuntimeException e) {
                Jdbc.attempt("close a result", () -> discard(result));
                throw e;
            }
        }
    }

    /** Gives a table's quoted name on its server. */
    @FunctionalInterface
    public interface Names {
        String of(Table table) throws SQLException;
    }

    /** A query, and what is to be done with its result. */
    public record Trailer(String query, Jdbc.RowMapper<?> check) {}

    private final HomeSession session;
    private final HomeTransaction home;
    private final RemoteSessions remotes;
    private final SerialOrder serial;
    private final CatchUp catchUp;
    private final LockedReads lockedReads;
    private boolean inStatement;
    private @Nullable StatementView view;

    public Snapshots(HomeSession session, RemoteSessions remotes, GlobalTransaction transaction, CatchUp catchUp) {
        this.session = session;
        this.home = session.transaction();
        this.remotes = remotes;
        this.serial = transaction.serialOrder();
        this.catchUp = catchUp;
        this.lockedReads = transaction.lockedReads();
    }

    /** If not, the statement is to be run {@link #plainly}. */
    public boolean apply() throws SQLException {
        return !inStatement && session.coordinator().keeper().isPresent();
    }

    /** Whether a statement that uses nothing but one server can be run {@link #alone}. */
    public boolean spareOneServer() throws SQLException {
        return !serial.applies();
    }

    public <T> T alone(Server server, boolean changes, Execution execution, Jdbc.Work<T> work, Discard<T> discard)
            throws SQLException {
        try {
            return caughtUp(List.of(remotes.of(server)), changes, execution, work, discard);
        } finally {
            catchUp.noteStatement(server);
        }
    }

    private <T> T caughtUp(
            List<RemoteSession> servers, boolean changes, Execution execution, Jdbc.Work<T> work, Discard<T> discard)
            throws SQLException {
        catchUp.before(servers, execution);
        T result = plainly(work);
        discard.unless(result, () -> catchUp.after(servers, changes, execution));
        return result;
    }

    /** The steps inside a statement are covered by what is done for that. */
    public <T> T plainly(Jdbc.Work<T> work) throws SQLException {
        boolean outer = inStatement;
        inStatement = true;
        try {
            return work.run();
        } finally {
            inStatement = outer;
        }
    }

    public <T> T run(Footprint footprint, Names names, Execution execution, Jdbc.Work<T> work, Discard<T> discard)
            throws SQLException {
        try {
            List<RemoteSession> fresh = new ArrayList<>();
            for (Server server : footprint.read().keySet()) {
                if (!remotes.of(server).hasSnapshot(execution)) {
                    fresh.add(remotes.of(server));
                }
            }
            // A write's constraints look at the newest rows.
            for (Server server : footprint.written()) {
                if (!fresh.contains(remotes.of(server))) {
                    catchUp.before(List.of(remotes.of(server)), execution);
                }
            }
            boolean mixed = lockedReads.mayPassSnapshot(footprint, fresh, execution);
            T result = inStep(footprint, fresh, names, execution, work, discard);
            if (mixed) {
                discard.unless(result, () -> lockedReads.requireInStep(fresh, execution));
            }
            return result;
        } finally {
            catchUp.noteStatement(null);
        }
    }

    private <T> T inStep(
            Footprint footprint,
            List<RemoteSession> fresh,
            Names names,
            Execution execution,
            Jdbc.Work<T> work,
            Discard<T> discard)
            throws SQLException {
        boolean allLock = true;
        for (RemoteSession server : fresh) {
            allLock &= server.locksReads(execution);
        }
        boolean atHome = session.coordinator().isAtHome();
        boolean spans = fresh.size() + (footprint.readsHome() && atHome ? 1 : 0) > 1;
        boolean repeatable = home.isOpen() && home.isRepeatable();
        boolean homeLocks =
                repeatable && session.home().locksSources() && (serial.applies() || execution.locksSources());
        boolean opens = repeatable && !homeLocks;
        Jdbc.Work<T> unchecked = () -> caughtUp(fresh, footprint.changes(), execution, work, discard);
        if (opens && atHome && (home.history().hasSnapshot() || (serial.applies() && allLock && !spans))) {
            return serial.late(footprint, fresh, execution, unchecked, discard);
        } else if (fresh.isEmpty() || (homeLocks && allLock) || !(spans || serial.applies())) {
            return unchecked.run();
        }
        for (Server server : footprint.written()) {
            remotes.of(server).keepUndoable();
        }
        StatementView current = new StatementView(session, footprint, fresh, names, execution, opens);
        view = current;
        try {
            T result = plainly(() -> current.run(remotes.all(), work, discard));
            if (homeLocks) {
                serial.noteSeen(current.seen());
            } else if (opens) {
                lockedReads.noteSnapshot(current.seen());
            }
            return result;
        } finally {
            view = null;
        }
    }

    /** The servers have been read, and the home's query is all that is left. Returns queries for which that must fail if they have a row. */
    public List<Sql> beforeLastRead() throws SQLException {
        return view == null ? List.of() : view.beforeLastRead();
    }

    /** What may follow that query in the same request, to save a round trip afterwards. */
    public Optional<Trailer> trailer() throws SQLException {
        return view == null ? Optional.empty() : view.trailer();
    }

    /** A write has read all that it needs, and has yet to change anything. */
    public void afterLastRead() throws SQLException {
        if (view != null) {
            view.afterLastRead();
        }
    }

    public void beforeReplanning() throws SQLException {
        if (view != null) {
            view.beforeReplanning();
        }
    }

    /** Whether the plan is to ask the home for no keys or values. */
    public boolean wantsPlainReads() {
        return view != null && view.wantsPlainReads();
    }
}
