package org.fedjdbc.exec.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.Fact;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.coordination.CommitGate;
import org.fedjdbc.exec.coordination.CommitMarks;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.recovery.Branch;
import org.fedjdbc.exec.recovery.Coordinator;
import org.fedjdbc.exec.recovery.Heartbeat;
import org.fedjdbc.exec.recovery.Lease;
import org.fedjdbc.exec.recovery.Mark;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.TwoPhase;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits several databases as one: the servers prepare, and then the commit of a decision row decides. See also {@link LastCommit}. */
final class AtomicCommit {
    private record TwoPhaseObstacle(Server server) implements Fact<Optional<String>> {}

    private static final Logger LOG = LoggerFactory.getLogger(AtomicCommit.class);

    private record Prepared(RemoteSession server, String branch) {}

    @FunctionalInterface
    interface Check {
        void run(Mark written) throws SQLException;
    }

    private final HomeSession session;
    private final Coordinator coordinator;
    private final List<RemoteSession> branches;

    /** Those that prepare. */
    private final List<RemoteSession> servers;

    private final @Nullable LastCommit last;
    /** Whether the application's own transaction records the decision. */
    private final boolean inSession;

    private final String transaction;
    private final Mark mark;
    private final CommitMarks marks;
    private final List<Prepared> prepared = new ArrayList<>();

    /** Set while a step is under way whose failure leaves its outcome open. */
    private boolean preparing;

    private boolean deciding;
    private boolean left;

    /** @param withHome whether the home's own transaction may have written, or may refuse to commit */
    AtomicCommit(HomeSession session, List<RemoteSession> branches, boolean withHome) throws SQLException {
        this.session = session;
        this.coordinator = session.coordinator();
        this.branches = branches;
        Branch branch = Branch.parse(branches.get(0).transaction().id())
                .orElseThrow(
                        () -> Coordinator.refusal("the statement began on the server as one that writes only there"));
        RemoteSession decider = LastCommit.among(branches).orElse(null);
        this.servers = branches.stream().filter(server -> server != decider).toList();
        this.transaction = branch.transaction();
        // Not every transaction of the application can be prepared, so it is left out of that where it can be.
        this.inSession = coordinator.isAtHome()
                && (decider == null
                        || withHome
                        || session.isPooled()
                        || session.transaction().branch().isNamed());
        if (decider != null) {
            LastCommit.require(session, decider, inSession);
        }
        this.last = decider == null ? null : new LastCommit(session, decider, branch, inSession);
        HomeTransaction home = session.transaction();
        this.marks = session.coordination().marks();
        this.mark = marks.next(transaction, home.isRepeatable() ? home.history().start() : System.nanoTime());
    }

    static boolean isWanted(HomeSession session) {
        return session.federation().settings().is(Setting.COMMIT, "atomic");
    }

    /** Throws if there are several writers and they could not commit together. Returns whether there are several. */
    static boolean require(HomeSession session, List<RemoteSession> writers, boolean withHome, Execution execution)
            throws SQLException {
        if (!isWanted(session) || writers.size() + (withHome ? 1 : 0) < 2) {
            return false;
        }
        if (withHome && !session.coordinator().isAtHome()) {
            throw Coordinator.refusal("a DuckDB file cannot take part in that");
        }
        RemoteSession decider = LastCommit.among(writers).orElse(null);
        for (RemoteSession writer : writers) {
            Optional<String> obstacle = writer == decider ? Optional.empty() : obstacle(session, writer, execution);
            if (obstacle.isPresent()) {
                // The remedy should take effect as soon as it is applied.
                session.factCache().forget();
                throw Coordinator.refusal("server \"%s\" %s".formatted(writer.server(), obstacle.get()));
            }
        }
        session.coordinator().lease();
        if (decider != null) {
            LastCommit.require(session, decider, withHome);
        }
        return true;
    }

    static boolean canPrepare(HomeSession session, RemoteSession server, Execution execution) throws SQLException {
        return !server.transaction().id().isEmpty()
                && obstacle(session, server, execution).isEmpty();
    }

    private static Optional<String> obstacle(HomeSession session, RemoteSession server, Execution execution)
            throws SQLException {
        TwoPhase product = server.remote().twoPhase().orElse(null);
        return product == null
                ? Optional.of(server.remote().whyNoTwoPhase())
                : session.factCache()
                        .fact(new TwoPhaseObstacle(server.server()), () -> server.inspect(execution, product::obstacle))
                        .map(remedy -> "cannot prepare transactions until you " + remedy);
    }

    /**
     * @param lastCheck runs when all have prepared, and may still stop the commit
     * @param atHome commits the home's transaction, and with it the decision if that is kept there
     * @param optional whether the transaction can do without, should the session be unable to record a decision
     * @return false if it must, and nothing has been done
     */
    boolean run(Check lastCheck, Jdbc.Action atHome, boolean optional) throws SQLException {
        List<List<String>> places = new ArrayList<>();
        for (RemoteSession server : servers) {
            places.add(server.participant().place());
        }
        if (last != null) {
            places.add(last.record());
        }
        Lease lease = coordinator.lease();
        Lease.Term term = lease.extend();
        Jdbc.OnConnection<Connection> record = keeper -> session.waiting(() -> {
            long start = System.nanoTime();
            term.table().record(keeper, places, mark);
            session.owe(CommitGate.courtesy(Duration.ofNanos(System.nanoTime() - start)));
            return keeper;
        });
        boolean recorded = optional && inSession;
        if (recorded && !tryAtHome(session, () -> record.run(session.connection()))) {
            return false;
        }
        CommitsUnderWay.during(
                transaction,
                branches,
                () -> commit(lease, term, recorded ? keeper -> keeper : record, lastCheck, atHome),
                () -> left || (last != null && last.isLeft()));
        return true;
    }

    private void commit(
            Lease lease, Lease.Term term, Jdbc.OnConnection<Connection> record, Check lastCheck, Jdbc.Action atHome)
            throws SQLException {
        try {
            if (inSession) {
                prepare(record.run(session.connection()), lastCheck);
                decideInSession(term, atHome);
            } else {
                lease.keeper().use(keeper -> {
                    keeper.setAutoCommit(false);
                    if (last != null) {
                        last.begin(keeper);
                    }
                    prepare(record.run(keeper), lastCheck);
                    decideAside(keeper, term, atHome);
                    keeper.setAutoCommit(true);
                    return keeper;
                });
            }
        } catch (SQLException | RuntimeException e) {
            Jdbc.attempt("roll back", session.transaction()::rollBack);
            if (deciding) {
                // Only the table knows whether the commit went through.
                finishAsDecided(lease, term);
            } else {
                finish(false);
            }
            throw e;
        }
        if (term.needsFlush() || (last != null && !last.isFinished())) {
            finishAsDecided(lease, term);
        } else {
            finish(true);
        }
    }

    /** Returns false if the session may not write the row. A conflict is the transaction's, and is thrown. */
    static boolean tryAtHome(HomeSession session, Jdbc.Action write) throws SQLException {
        Predicate<SQLException> harmless = error -> session.home().classify(error) != Fault.CONFLICT;
        try {
            return session.transaction()
                    .ofStatement()
                    .attempt(
                            () -> {
                                write.run();
                                return true;
                            },
                            harmless);
        } catch (SQLException e) {
            if (!harmless.test(e)) {
                throw e;
            }
            return false;
        }
    }

    private void decideInSession(Lease.Term term, Jdbc.Action atHome) throws SQLException {
        if (last != null) {
            last.decide(session.connection(), term.needsFlush());
            session.transaction().branch().reopen();
        }
        atHome.run();
    }

    private void decideAside(Connection keeper, Lease.Term term, Jdbc.Action atHome) throws SQLException {
        if (last == null) {
            atHome.run();
            keeper.commit();
        } else {
            last.decide(keeper, term.needsFlush());
            // It has changed nothing, and its locks must outlast the server's commit.
            atHome.run();
        }
    }

    private void prepare(Connection keeper, Check lastCheck) throws SQLException {
        try (Heartbeat heartbeat = new Heartbeat(keeper)) {
            prepareServers();
            lastCheck.run(mark);
        }
        deciding = true;
    }

    private void prepareServers() throws SQLException {
        for (RemoteSession server : servers) {
            String branch = server.transaction().id();
            preparing = true;
            server.participant().conclude(connection -> product(server).prepare(connection, branch));
            preparing = false;
            prepared.add(new Prepared(server, branch));
        }
    }

    private void finishAsDecided(Lease lease, Lease.Term term) {
        if (prepared.isEmpty()) {
            return;
        }
        if (!Jdbc.attempt(
                "read a decision",
                () -> finish(lease.keeper().use(keeper -> term.table().hasCommitted(keeper, transaction))))) {
            // Recovery can reach a branch only once its connection is gone.
            servers.forEach(server -> server.transaction().disconnect());
            prepared.forEach(each -> each.server().counters().leftInDoubt());
            leaveToRecovery();
        }
    }

    private void finish(boolean commit) {
        boolean finished = !preparing;
        for (Prepared each : prepared) {
            RemoteSession server = each.server();
            if (!Jdbc.attempt(
                    "finish a branch",
                    () -> product(server).finish(server.link().held(session.commitTimeout()), each.branch(), commit))) {
                LOG.warn(
                        "The transaction is {}, but server {} has yet to hear of it. Recovery will finish it.",
                        commit ? "committed" : "rolled back",
                        server.server());
                server.counters().leftInDoubt();
                server.transaction().abandon();
                finished = false;
            }
        }
        if (!finished) {
            leaveToRecovery();
        } else if (commit) {
            marks.noteFinished(mark);
        }
    }

    private void leaveToRecovery() {
        left = true;
        coordinator.recoverSoon();
    }

    private static TwoPhase product(RemoteSession server) {
        return server.remote().twoPhase().orElseThrow();
    }
}
