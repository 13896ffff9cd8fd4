package org.fedjdbc.exec.remote;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.remote.RemoteTransaction.Scope;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.RemoteFailure;

/** Gives each step of a statement the transaction that it needs on a server, and ends what only the statement held. */
final class Enlistment {
    private final HomeSession session;
    private final Link link;
    private final RemoteTransaction transaction;
    private final RemoteIsolation isolation;
    private final RemoteErrors errors;
    private Need intended = Need.NOTHING;

    /** Whether the current statement has used the server. */
    private boolean inStatement;

    private boolean undoable;

    Enlistment(
            HomeSession session,
            Link link,
            RemoteTransaction transaction,
            RemoteIsolation isolation,
            RemoteErrors errors) {
        this.session = session;
        this.link = link;
        this.transaction = transaction;
        this.isolation = isolation;
        this.errors = errors;
    }

    void intend(Need need) {
        intended = intended.atLeast(need);
        if (need == Need.LOCK) {
            transaction.unguarded().noteLockingRead();
        }
    }

    void keepUndoable() {
        undoable = true;
    }

    Need intended() {
        return intended;
    }

    boolean isInStatement() {
        return inStatement;
    }

    void statementEnded() {
        inStatement = false;
        undoable = false;
        intended = Need.NOTHING;
    }

    void enter(Connection connection, Need need) throws SQLException {
        inStatement = true;
        if (transaction.scope() == Scope.NONE) {
            begin(connection, need);
        }
        if (transaction.scope() == Scope.NONE) {
            return;
        }
        if (need.holds()) {
            transaction.noteHold();
        } else if (transaction.hasLostSnapshot()) {
            throw errors.overtaken();
        }
        boolean readLocks = (need == Need.SOURCE && link.remote().guard() == Remote.Guard.LOCKS)
                || link.remote().locksEveryRead(transaction.isolation());
        if (readLocks || need.compareTo(Need.LOCK) >= 0) {
            transaction.noteLock();
        }
        if (transaction.holdsLocks() && session.transaction().history().spansDatabases()) {
            transaction.identify();
        }
        if (need.compareTo(Need.LOCK) >= 0) {
            transaction.beforeChange(connection);
        }
        boolean errorMustNotSpread =
                link.remote().errorsAbortTransaction() && !session.home().errorsAbortTransaction();
        if (transaction.scope() == Scope.HOME
                && !transaction.isInStatementSavepoint()
                && (errorMustNotSpread || need == Need.WRITES || (undoable && need == Need.WRITE))) {
            transaction.setStatementSavepoint(connection);
        }
        if (need.compareTo(Need.WRITE) >= 0) {
            transaction.noteWrite();
        }
    }

    /** Starts the transaction that the step needs, if it needs one. */
    private void begin(Connection connection, Need need) throws SQLException {
        HomeTransaction home = session.transaction();
        boolean needsOne = (need == Need.CURSOR && link.remote().streamsOnlyInTransaction())
                || link.remote().isBehindPooler();
        if (!home.isOpen()
                && (isolation.followsHome() || link.remote().isolatesEachQuery())
                && (need == Need.READ || need == Need.CURSOR)
                && !needsOne) {
            return;
        }
        int level = isolation.level(need.holds());
        if (need == Need.SOURCE && link.remote().guard() == Remote.Guard.LOCKS) {
            // Below that level, the gaps between the rows would stay open.
            level = Math.max(level, Connection.TRANSACTION_REPEATABLE_READ);
        }
        if (home.isOpen() && (level > Connection.TRANSACTION_READ_COMMITTED || need.holds())) {
            boolean readOnly = isolation.isReadOnly();
            link.remote().refuseChangedRows(connection, isolation.refusesChangedRows());
            transaction.begin(connection, Scope.HOME, readOnly ? "" : home.newBranch(), level, readOnly);
            for (String savepoint : home.savepoints().names()) {
                transaction.setSavepoint(connection, savepoint);
            }
        } else if (need.holds()) {
            // The statement may write at home too.
            boolean mayPrepare = home.ofStatement().isOpen();
            transaction.begin(connection, Scope.STATEMENT, mayPrepare ? home.newBranch() : "", level, false);
        } else if (need == Need.SNAPSHOT || needsOne || level > Connection.TRANSACTION_READ_COMMITTED) {
            // Under READ COMMITTED nothing outlasts a statement's reads, so they can have a snapshot of their own.
            transaction.begin(
                    connection, Scope.STATEMENT, "", Math.max(level, Connection.TRANSACTION_REPEATABLE_READ), true);
        }
    }

    /** Commits or undoes what only the statement held. */
    void release(boolean succeeded, Execution execution) throws SQLException {
        boolean written = transaction.isWritten();
        Duration patience = Execution.shorter(execution.timeout(), session.commitTimeout());
        try {
            if (transaction.scope() == Scope.STATEMENT) {
                transaction.finish(link.held(patience), succeeded);
            } else if (transaction.isInStatementSavepoint()) {
                transaction.endStatementSavepoint(succeeded, patience);
            }
        } catch (SQLException e) {
            RemoteFailure failure = succeeded && transaction.scope() == Scope.STATEMENT
                    ? errors.commitFailure(e)
                    : errors.lose(
                            link.remote().classify(e),
                            "Server \"%s\" reports: %s".formatted(link.server(), e.getMessage()),
                            e);
            if ((written && succeeded) || failure.endsTransaction()) {
                throw failure;
            }
        }
    }
}
