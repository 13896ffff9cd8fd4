package org.fedjdbc.exec.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.recovery.Branch;
import org.fedjdbc.exec.recovery.HomeBranches;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.exec.spi.TwoPhase;

/** Lists the transactions that a database has prepared, and waits for them to end. */
final class PreparedBranches {
    /** A branch that is still prepared after this long may have lost its client. */
    private static final Duration STRANDED = Duration.ofMillis(200);

    private final HomeSession session;

    PreparedBranches(HomeSession session) {
        this.session = session;
    }

    List<String> on(RemoteSession server, Execution execution) throws SQLException {
        return server.inspect(execution, connection -> prepared(server, connection));
    }

    void awaitOn(RemoteSession server, Set<String> transactions, Execution execution) throws SQLException {
        await(
                transactions,
                () -> on(server, execution),
                "Server \"%s\" has yet to finish a transaction that the other databases have committed."
                        .formatted(server.server()),
                execution);
    }

    /** @param mayTakeSnapshot whether a query in the session does no harm */
    List<String> atHome(boolean mayTakeSnapshot) throws SQLException {
        HomeBranches home = session.coordinator().homeBranches().orElseThrow();
        List<Branch> branches = new ArrayList<>();
        if (mayTakeSnapshot
                && session.coordinator().isAtHome()
                && session.home().errorsAbortTransaction()) {
            branches.addAll(home.listed(session.connection()));
        } else {
            // A login that may not list them cannot tell.
            Jdbc.attempt("list branches", () -> branches.addAll(home.listedAside()));
        }
        return branches.stream().map(Branch::transaction).toList();
    }

    void awaitAtHome(Set<String> transactions, boolean mayTakeSnapshot, Execution execution) throws SQLException {
        await(
                transactions,
                () -> atHome(mayTakeSnapshot),
                "The home has yet to finish a transaction that a server may have committed.",
                execution);
    }

    private void await(
            Set<String> transactions, Jdbc.Work<List<String>> prepared, String complaint, Execution execution)
            throws SQLException {
        long start = System.nanoTime();
        boolean recovering = false;
        while (!transactions.isEmpty() && !Collections.disjoint(transactions, prepared.run())) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (!session.lockTimeout().isZero() && waited.compareTo(session.lockTimeout()) > 0) {
                throw new RemoteFailure(Fault.LOCK_UNAVAILABLE, complaint + " Run fed recover.", null, false);
            } else if (!recovering && waited.compareTo(STRANDED) > 0) {
                recovering = true;
                session.coordinator().recoverSoon();
            }
            execution.check(session.home());
            LockSupport.parkNanos(Math.min(waited.toNanos() / 2, STRANDED.toNanos()));
        }
    }

    /** A login that may not list them cannot tell. */
    private List<String> prepared(RemoteSession server, Connection connection) throws SQLException {
        TwoPhase product = server.remote().twoPhase().orElseThrow();
        try {
            product.search(connection, session.federation().catalog().tablesOn(server.server()));
            return Branch.preparedOn(product, connection).stream()
                    .map(Branch::transaction)
                    .toList();
        } catch (SQLException e) {
            if (server.remote().classify(e) == Fault.CONNECTION_LOST
                    || server.remote().classify(e) == Fault.CANCELLED) {
                throw e;
            }
            return List.of();
        }
    }
}
