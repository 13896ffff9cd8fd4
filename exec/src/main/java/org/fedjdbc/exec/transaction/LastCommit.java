package org.fedjdbc.exec.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.Fact;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.recovery.Branch;
import org.fedjdbc.exec.recovery.Coordinator;
import org.fedjdbc.exec.recovery.DecisionKeeper;
import org.fedjdbc.exec.recovery.LastDecisions;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.exec.spi.TwoPhase;
import org.fedjdbc.exec.spi.Xa;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The part in an {@link AtomicCommit} of one server that cannot prepare. The transaction that records the decision at home is
 * prepared instead of committed, and follows the server's commit, which leaves a row of its own for recovery to go by.
 */
final class LastCommit {
    private record TableOn(Server server) implements Fact<LastDecisions> {}

    private record KeeperObstacle() implements Fact<Optional<String>> {}

    private static final Logger LOG = LoggerFactory.getLogger(LastCommit.class);
    private static final Duration POOLER_WAIT = Duration.ofSeconds(1);

    private final HomeSession session;
    private final Coordinator coordinator;
    private final RemoteSession server;
    private final Branch branch;
    private final LastDecisions table;
    private final DecisionKeeper keeper;
    private final TwoPhase product;
    private final boolean inSession;
    private boolean finished;
    private boolean left;

    /** @param inSession whether the application's own transaction records the decision */
    LastCommit(HomeSession session, RemoteSession server, Branch branch, boolean inSession) throws SQLException {
        this.session = session;
        this.coordinator = session.coordinator();
        this.server = server;
        this.branch = branch.atHome();
        this.table = table(session, server);
        this.keeper = coordinator.lease().keeper();
        this.product = keeper.store().twoPhase(inSession && session.isPooled());
        this.inSession = inSession;
    }

    /** The one of these that would commit last. */
    static Optional<RemoteSession> among(List<RemoteSession> writers) {
        return writers.stream()
                .filter(writer -> writer.remote().lastResource().isPresent())
                .findFirst();
    }

    /** Throws if the server could not commit last. */
    static void require(HomeSession session, RemoteSession server, boolean inSession) throws SQLException {
        Optional<String> obstacle = obstacle(session, inSession);
        if (obstacle.isPresent()) {
            session.factCache().forget();
            throw refusal(server, obstacle.get());
        }
        table(session, server);
    }

    private static Optional<String> obstacle(HomeSession session, boolean inSession) throws SQLException {
        if (inSession && !session.transaction().branch().canPrepare()) {
            return Optional.of(
                    "the home can only if the transaction begins as XA. Make the write to the server its first statement, or set fed.home_xa=always");
        } else if (inSession && !new Marks(session).areVisible()) {
            return Optional.of("recovery could not finish what the home prepares under SET ROLE. Reset the role");
        }
        DecisionKeeper keeper = session.coordinator().lease().keeper();
        return session.factCache()
                .fact(
                        new KeeperObstacle(),
                        () -> session.isPooled()
                                ? keeper.obstacleToPreparing(session.connection())
                                : keeper.use(keeper::obstacleToPreparing))
                .map(remedy -> "%s cannot until you %s".formatted(keeper, remedy));
    }

    private static SQLException refusal(RemoteSession server, String obstacle) {
        return Coordinator.refusal(
                "server \"%s\" does not prepare transactions, and %s".formatted(server.server(), obstacle));
    }

    private static LastDecisions table(HomeSession session, RemoteSession server) throws SQLException {
        return session.factCache().fact(new TableOn(server.server()), () -> {
            try (Link link = session.coordinator().linkTo(server.server())) {
                return link.use(
                        session.commitTimeout(),
                        connection -> LastDecisions.open(connection, server.server(), link.remote()));
            }
        });
    }

    /** Writes the server's row, before anything is prepared, and returns the names of its place. */
    List<String> record() throws SQLException {
        awaitAnnouncement();
        try {
            server.participant().seal(connection -> table.record(connection, branch.transaction()));
        } catch (RemoteFailure e) {
            // The table may have been dropped.
            session.factCache().forget();
            throw e;
        }
        return List.of(table.place());
    }

    /** It takes a second connection, once in a process's life, and a pooler may have none until this transaction ends. */
    private void awaitAnnouncement() throws SQLException {
        CompletableFuture<?> announced =
                coordinator.lease().announce(branch, server.server(), table).copy();
        try {
            (session.isPooled() ? announced.orTimeout(POOLER_WAIT.toMillis(), TimeUnit.MILLISECONDS) : announced)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SQLException failure
                    ? failure
                    : new RemoteFailure(
                            Fault.CONFLICT, "The home had no second connection to spare for the commit.", null, true);
        }
    }

    /** Starts the transaction that records the decision, on a connection of the process's own. */
    void begin(Connection aside) throws SQLException {
        Optional<Xa> xa = keeper.store().xa();
        if (xa.isPresent()) {
            xa.get().start(aside, branch.toString());
        }
    }

    /**
     * Returns if the server has committed.
     *
     * @param home has the transaction that records the decision
     */
    void decide(Connection home, boolean needsFlush) throws SQLException {
        boolean autoCommit = home.getAutoCommit();
        try {
            prepare(home);
            try {
                if (needsFlush) {
                    keeper.flushIfNeeded();
                }
            } catch (SQLException e) {
                finish(home, false);
                throw e;
            }
            commitServer(home);
        } finally {
            if (!home.isClosed()) {
                Jdbc.attempt("end a transaction", () -> home.setAutoCommit(autoCommit));
            }
        }
    }

    /** If not, the transaction at home is still prepared, or somebody else has finished it. */
    boolean isFinished() {
        return finished;
    }

    /** Whether the server may have committed, and recovery has to finish the home's part. */
    boolean isLeft() {
        return left;
    }

    private void prepare(Connection home) throws SQLException {
        try {
            product.prepare(home, branch.toString());
        } catch (SQLException e) {
            if (keeper.database().classify(e) == Fault.CONNECTION_LOST) {
                // Only the answer may have been lost.
                coordinator.recoverSoon();
            }
            throw "0A000".equals(e.getSQLState())
                    ? refusal(
                            server,
                            "the home cannot prepare one that has used NOTIFY, a cursor WITH HOLD or a temporary table, as some statements on foreign tables do. Fewer of them do if the login may create tables in a schema of its search path. For the rest, the server "
                                    + server.remote().whyNoTwoPhase())
                    : e;
        }
        if (inSession) {
            session.transaction().branch().handOver();
        }
    }

    private void commitServer(Connection home) throws SQLException {
        try {
            server.participant().conclude(server.remote().lastResource().orElseThrow()::commitDurably);
        } catch (SQLException e) {
            Optional<Boolean> committed = askServer();
            if (committed.isEmpty()) {
                leave(home);
                throw e;
            } else if (!committed.get()) {
                finish(home, false);
                // If the home's part was gone, recovery may have committed it and then pruned the row.
                throw finished && e instanceof RemoteFailure failure && failure.fault() == Fault.CONNECTION_LOST
                        ? new RemoteFailure(
                                Fault.CONNECTION_LOST,
                                "The connection to server \"%s\" was lost during commit. The transaction is rolled back."
                                        .formatted(server.server()),
                                e.getCause(),
                                false)
                        : e;
            }
        }
        finish(home, true);
    }

    /** Nothing if it cannot tell. */
    private Optional<Boolean> askServer() {
        try (Link link = coordinator.linkTo(server.server())) {
            return Optional.of(link.use(
                    session.commitTimeout(), connection -> table.hasCommitted(connection, branch.transaction())));
        } catch (SQLException e) {
            return Optional.empty();
        }
    }

    private void finish(Connection home, boolean commit) {
        finished = Jdbc.attempt("finish a branch", () -> product.finish(home, branch.toString(), commit));
        if (!finished) {
            leave(home);
        }
    }

    private void leave(Connection home) {
        LOG.warn(
                "A transaction that server {} decides may still be prepared on {}. Recovery will finish it.",
                server.server(),
                keeper);
        if (keeper.store().xa().isPresent()) {
            // The session could do nothing else, and recovery can reach the branch only once that is gone.
            Jdbc.attempt("close a connection", home::close);
        }
        left = true;
        coordinator.recoverSoon();
    }
}
