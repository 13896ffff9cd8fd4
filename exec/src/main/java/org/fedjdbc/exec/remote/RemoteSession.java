package org.fedjdbc.exec.remote;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.metrics.ServerCounters;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.remote.RemoteTransaction.Scope;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.Styles;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Destination;
import org.jspecify.annotations.Nullable;

/** One home connection's dealings with one remote server. Only one thread uses it at a time. */
public final class RemoteSession {
    private final Server server;
    private final HomeSession session;
    private final Link link;
    private final RemoteIsolation isolation;
    private final RemoteTransaction transaction;
    private final ServerCounters counters;
    private final RemoteErrors errors;
    private final Enlistment enlistment;
    private final StepRunner steps;
    private final Participant participant;
    private @Nullable RemoteCursor streaming;

    /** Steps under way and open results of routines, all of which need the connection that they began on. */
    private int pins;

    RemoteSession(Server server, HomeSession session) throws SQLException {
        this.server = server;
        this.session = session;
        this.link = new Link(server, session.federation().pools(session.login()), session.borrower());
        this.isolation = new RemoteIsolation(server, link.remote(), session);
        this.transaction = new RemoteTransaction(link, session.federation().settings());
        this.counters = link.counters();
        counters.acquire();
        this.errors = new RemoteErrors(session, link, transaction, counters);
        this.enlistment = new Enlistment(session, link, transaction, isolation, errors);
        this.steps = new StepRunner(this, isolation, enlistment);
        this.participant = new Participant(this, isolation);
    }

    public ServerCounters counters() {
        return counters;
    }

    public Server server() {
        return server;
    }

    /** See {@link Link#remote}. */
    public Remote remote() {
        return link.remote();
    }

    HomeSession session() {
        return session;
    }

    public RemoteTransaction transaction() {
        return transaction;
    }

    public Participant participant() {
        return participant;
    }

    public Link link() {
        return link;
    }

    RemoteErrors errors() {
        return errors;
    }

    public boolean isInStatement() {
        return enlistment.isInStatement();
    }

    /** Says what the current statement will come to need, so that its first step starts the right transaction. */
    public void intend(Need need) {
        enlistment.intend(need);
    }

    /** The statement may have to start over, even after a single write that has succeeded. */
    public void keepUndoable() {
        enlistment.keepUndoable();
    }

    /** The statement's work on this server could not be undone, so no step of it may run twice. */
    public void forbidRepeating() {
        steps.forbidRepeating();
    }

    /** Has the rest of the statement run in the home session's styles, as a plain table's triggers or a plain view would. */
    public void followHome() throws SQLException {
        steps.use(session.styles());
    }

    SQLException failure(SQLException error, Execution execution) {
        return errors.failure(error, enlistment.intended(), execution);
    }

    public <T> Jdbc.OnConnection<T> in(Styles wanted, Jdbc.OnConnection<T> work) {
        return steps.in(wanted, work);
    }

    public <T> T inspect(Execution execution, Jdbc.OnConnection<T> work) throws SQLException {
        return perform(execution, Need.NOTHING, work, result -> null, 0);
    }

    /**
     * Does one step on the server, with whatever reconnecting and replaying it takes.
     *
     * @param again gives the way to do the step once more and compare
     * @param bytes what keeping that costs
     */
    <T> T perform(
            Execution execution,
            Need need,
            Jdbc.OnConnection<T> work,
            Function<T, Journal.@Nullable Entry> again,
            long bytes)
            throws SQLException {
        setStreamAside();
        pin();
        try {
            return steps.run(execution, need, work, again, bytes);
        } catch (SQLException e) {
            counters.failed();
            throw e;
        } finally {
            pins--;
            if (need == Need.NOTHING) {
                restIfIdle(execution);
            }
        }
    }

    /** Runs a write whose use of the snapshot is known. */
    <T> T writing(LevelFallback.Use use, Jdbc.Work<T> step) throws SQLException {
        return steps.writing(use, step);
    }

    /** So that errors can name the table as it is declared. */
    public void noteTarget(@Nullable Destination table) {
        errors.noteTarget(table);
    }

    public boolean hasUncommittedWrites() {
        return transaction.isWritten();
    }

    /** Whether a read that starts now must be at a level above READ COMMITTED. */
    public boolean needsRepeatableReads() throws SQLException {
        return isolation.level(false) > Connection.TRANSACTION_READ_COMMITTED;
    }

    /** Whether each read sees the newest rows, and locks them. */
    public boolean locksReads(Execution execution) throws SQLException {
        return (link.remote().guard() == Remote.Guard.LOCKS && execution.locksSources())
                || (session.transaction().isOpen() && link.remote().locksEveryRead(isolation.level(false)));
    }

    /** Whether an earlier statement has fixed what the transaction sees here. */
    public boolean hasSnapshot(Execution execution) throws SQLException {
        return transaction.scope() == Scope.HOME
                && transaction.isolation() > Connection.TRANSACTION_READ_COMMITTED
                && !locksReads(execution);
    }

    /** Whether the statement's queries here would each get a snapshot of their own, having to run in a transaction that writes. */
    public boolean renewsSnapshots() throws SQLException {
        return transaction.scope() == Scope.NONE
                ? enlistment.intended().holds() && isolation.level(true) == Connection.TRANSACTION_READ_COMMITTED
                : transaction.isolation() == Connection.TRANSACTION_READ_COMMITTED;
    }

    /** Whether the driver itself must find out if a row that it locks has changed since the snapshot. */
    public boolean missesChangedRows() throws SQLException {
        return transaction.hasRead() && link.remote().writesPastSnapshot() && isolation.refusesChangedRows();
    }

    /** Has the transaction lose a conflict unless its snapshot shows the rows that it has just locked. */
    public void requireInSnapshot(RemoteQuery unlocked, long checksum, Execution execution) throws SQLException {
        perform(
                execution,
                Need.READ,
                connection -> {
                    try (RemoteResult rows = new RemoteResult(this, connection, unlocked, execution)) {
                        if (Checksums.of(rows) != checksum) {
                            throw new SQLException(
                                    "A row has changed since the transaction's snapshot.", Fault.CONFLICT.state());
                        }
                        return checksum;
                    }
                },
                same -> null,
                0);
    }

    /** Fixes now what the statement will see here, if that can be done. */
    public boolean takeSnapshot(String quotedTable, Execution execution) throws SQLException {
        if (locksReads(execution)) {
            return false;
        }
        return perform(
                execution,
                Need.SNAPSHOT,
                connection -> transaction.isolation() > Connection.TRANSACTION_READ_COMMITTED
                        && link.remote().takeSnapshot(connection, quotedTable),
                taken -> null,
                0);
    }

    /** See {@link #forbidRepeating}. */
    public boolean isRepeatable() {
        return steps.isRepeatable();
    }

    /** Undoes the statement's work so far, for it to start over. */
    public void undoStatement(Execution execution) throws SQLException {
        boolean marked = transaction.isInStatementSavepoint();
        enlistment.release(false, execution);
        if (marked) {
            transaction.forgetStatement();
        }
    }

    /** Undoes the statement's work, and goes on with a snapshot that shows what others have committed since. */
    public void renewSnapshot(Execution execution) throws SQLException {
        if (transaction.isInStatementSavepoint() && hasSnapshot(execution)) {
            undoStatement(execution);
            participant.replay();
        }
    }

    /** The statement is about to update or delete rows of this table. */
    public void noteChange(Table table) {
        transaction.unguarded().noteChange(table);
    }

    /**
     * Commits or undoes what only the statement held. For a result that still streams, that waits until it ends.
     *
     * @param tables those that the statement names
     */
    public void endStatement(boolean succeeded, List<Table> tables, Execution execution) throws SQLException {
        boolean used = enlistment.isInStatement();
        enlistment.statementEnded();
        steps.statementEnded();
        transaction.unguarded().statementEnded(tables);
        try {
            if (used && (streaming == null || !succeeded)) {
                enlistment.release(succeeded, execution);
            }
        } finally {
            restIfIdle(execution);
        }
    }

    private void restIfIdle(Execution execution) {
        if (execution.isStopped()) {
            link.distrust();
        }
        restIfIdle();
    }

    /** Lets others have the connection, if nothing here needs it. */
    public void restIfIdle() {
        if (pins == 0 && streaming == null && transaction.scope() == Scope.NONE) {
            link.giveBack();
        }
    }

    /** Keeps the connection until {@link #unpin}. */
    void pin() {
        pins++;
    }

    public void unpin() {
        pins--;
        restIfIdle();
    }

    void noteStream(RemoteCursor cursor) {
        streaming = cursor;
    }

    void streamEnded(RemoteCursor cursor, boolean succeeded, Execution execution) throws SQLException {
        if (streaming == cursor) {
            streaming = null;
            if (!enlistment.isInStatement()) {
                enlistment.release(succeeded, execution);
            }
            restIfIdle(execution);
        }
    }

    /** A connection serves one result at a time, so the rest of an open one is fetched and kept for its reader. */
    void setStreamAside() {
        if (streaming != null) {
            streaming.spool();
        }
    }

    void close() {
        if (streaming != null) {
            streaming.discard();
        }
        restIfIdle();
        link.close();
        counters.release();
    }
}
