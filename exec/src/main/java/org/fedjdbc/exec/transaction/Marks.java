package org.fedjdbc.exec.transaction;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.Fact;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.coordination.CommitMarks;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.recovery.DecisionTable;
import org.fedjdbc.exec.recovery.Mark;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** One session's ways to look at the {@link CommitMarks}. */
final class Marks {
    /** A pooler may have no connection to spare until this very transaction ends. */
    private static final Duration POOLER_WAIT = Duration.ofSeconds(1);

    private record HasOwnRights(Object settings) implements Fact<Boolean> {}

    private final HomeSession session;
    private final CommitMarks shared;
    private final PreparedBranches branches;
    private final boolean atHome;
    private final boolean visible;

    Marks(HomeSession session) throws SQLException {
        this.session = session;
        this.shared = session.coordination().marks();
        this.branches = new PreparedBranches(session);
        this.atHome = session.coordinator().isAtHome();
        this.visible = atHome
                && session.factCache()
                        .fact(
                                new HasOwnRights(session.settings()),
                                () -> session.home().hasOwnRights(session.connection()));
    }

    static RemoteFailure overtaken() {
        return new RemoteFailure(
                Fault.CONFLICT,
                "Could not serialize access, because a commit over several databases may have come between the reads of two of them.",
                null,
                true);
    }

    boolean areAtHome() {
        return atHome;
    }

    /** Whether the session itself may read them. */
    boolean areVisible() {
        return visible;
    }

    /** On MySQL, a query would disturb an open result, and what the session says of its last statement. */
    boolean areReadInSession() {
        return visible && session.home().errorsAbortTransaction();
    }

    Set<Mark> now() throws SQLException {
        return areReadInSession() && !session.transaction().isRepeatable() ? inSession() : aside();
    }

    Set<Mark> inSession() throws SQLException {
        return shared.read(session.connection());
    }

    /** Like {@link #inSession}. Nothing if that has not taken the transaction's snapshot. */
    Optional<Set<Mark>> takingSnapshot() throws SQLException {
        if (areReadInSession()) {
            return Optional.of(inSession());
        }
        if (!visible) {
            Jdbc.execute(
                    session.connection(),
                    session.factCache()
                            .tables()
                            .home()
                            .phrases()
                            .select(Sql.text("1"))
                            .toString());
            return Optional.of(aside());
        }
        // Under LOCK TABLES, the session may read no other.
        Set<Mark> marks = new HashSet<>();
        List<DecisionTable> tables = shared.tables();
        boolean read = !tables.isEmpty()
                && Jdbc.attempt(
                        "read the marks", () -> marks.addAll(tables.get(0).marks(session.connection())));
        return read ? Optional.of(marks) : Optional.empty();
    }

    /** For a SERIALIZABLE transaction on a home that locks what it reads. */
    Set<Mark> locking() throws SQLException {
        try {
            return inSession();
        } catch (SQLException e) {
            if (session.home().classify(e) != Fault.OTHER) {
                throw e;
            }
            // Under LOCK TABLES, the session may read no other.
            return aside();
        }
    }

    Set<Mark> aside() throws SQLException {
        if (!atHome) {
            // The statement may not need the server that keeps them, and nothing is decided while that is down.
            Set<Mark> marks = new HashSet<>();
            Jdbc.attempt("read the marks", () -> marks.addAll(shared.readAside()));
            return marks;
        } else if (!session.isPooled()) {
            return shared.readAside();
        }
        CompletableFuture<Set<Mark>> reading = new CompletableFuture<>();
        Future<?> timer = Background.after(POOLER_WAIT, () -> reading.complete(Set.of(Mark.of("unknown"))));
        Background.workers().execute(() -> Jdbc.attempt("read the marks", () -> reading.complete(shared.readAside())));
        Set<Mark> marks = reading.join();
        timer.cancel(false);
        return marks;
    }

    Optional<Set<Mark>> likely(List<RemoteSession> servers) {
        return shared.likely(serversOf(servers));
    }

    private static Set<Server> serversOf(List<RemoteSession> servers) {
        return servers.stream().map(RemoteSession::server).collect(Collectors.toSet());
    }

    void noteCurrent() {
        shared.noteCurrent();
    }

    /** Queries that have a row if there are other marks than these. */
    List<Sql> others(Set<Mark> marks) {
        Sql known = Sql.join(
                ", ",
                Stream.concat(Stream.of(""), marks.stream().map(Mark::text))
                        .map(text -> Sql.slot(new Bound(text, SqlType.of(Kind.TEXT))))
                        .toList());
        return shared.tables().stream()
                .map(table -> Sql.text(table.marksQuery()).then(Sql.format(" AND servers NOT IN ({0})", known)))
                .toList();
    }

    /** Waits until the servers have finished these commits, and returns them. */
    Set<Mark> settle(Set<Mark> marks, List<RemoteSession> servers, Execution execution) throws SQLException {
        for (RemoteSession server : servers) {
            if (server.remote().twoPhase().isPresent() && !shared.isSettled(marks, server.server())) {
                branches.awaitOn(server, transactionsOf(marks), execution);
            }
        }
        shared.noteSettled(marks, serversOf(servers));
        return marks;
    }

    static Set<String> transactionsOf(Set<Mark> marks) {
        return marks.stream().map(Mark::transaction).collect(Collectors.toSet());
    }

    /**
     * A server that commits last shows a commit before its mark is there. So between reading one and looking at the marks, the
     * transactions that are prepared at home must end.
     */
    void awaitLastCommits(Collection<RemoteSession> read, Execution execution) throws SQLException {
        if (read.stream().anyMatch(server -> server.remote().lastResource().isPresent()) && !session.isAborted()) {
            branches.awaitAtHome(Set.copyOf(branches.atHome(true)), true, execution);
        }
    }
}
