package org.fedjdbc.exec.session;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.session.RemoteTransaction.Scope;
import org.fedjdbc.exec.spi.Diagnostics;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.Styles;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** One home connection's dealings with one remote server. Only one thread uses it at a time. */
public final class RemoteSession {
    /** What a step needs of the server's transaction. */
    public enum Need {
        /** A look at the server's catalog. */
        NOTHING,
        READ,
        /** A read whose rows come a few at a time. */
        CURSOR,
        /** One of several reads that must agree. */
        SNAPSHOT,
        /** A read by a write, whose rows must stay as they are. See {@link Execution#locksSources}. */
        SOURCE,
        LOCK,
        /** A lock that is not to be waited for. */
        LOCK_AT_ONCE,
        WRITE,
        /** One of several writes that succeed or fail together. */
        WRITES;

        Need atLeast(Need other) {
            return compareTo(other) >= 0 ? this : other;
        }

        boolean holds() {
            return compareTo(SOURCE) >= 0;
        }
    }

    @FunctionalInterface
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private static final String STATEMENT_SAVEPOINT = "fed_statement";

    private final Server server;
    private final Session session;
    private final Link link;
    private final RemoteIsolation isolation;
    private final RemoteTransaction transaction;
    private final ServerCounters counters;
    private final Participant participant;
    private @Nullable RemoteCursor streaming;
    private boolean inStatementSavepoint;
    private Need intended = Need.NOTHING;

    /** Whether the current statement has used the server. */
    private @Nullable Destination target;

    private boolean inStatement;

    /** Steps under way and open results of routines, all of which need the connection that they began on. */
    private int pins;

    private boolean unrepeatable;

    /** Those that the current statement needs. Most reads give the same rows under any. */
    private @Nullable Styles styles;

    RemoteSession(Server server, Session session) throws SQLException {
        this.server = server;
        this.session = session;
        this.link = new Link(server, session.federation().pools(session.login()), session.borrower());
        this.isolation = new RemoteIsolation(server, link.remote(), session);
        this.transaction = new RemoteTransaction(link, session.federation().settings());
        this.counters = ServerCounters.acquire(session.federation().source().name(), server);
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

    Session session() {
        return session;
    }

    RemoteTransaction transaction() {
        return transaction;
    }

    Participant participant() {
        return participant;
    }

    Link link() {
        return link;
    }

    public <T> T inspect(Execution execution, Work<T> work) throws SQLException {
        return perform(execution, Need.NOTHING, work, result -> null, 0);
    }

    /**
     * Does one step on the server, with whatever reconnecting and replaying it takes.
     *
     * @param again gives the way to do the step once more and compare
     * @param bytes what keeping that costs
     */
    <T> T perform(Execution execution, Need need, Work<T> work, Function<T, Journal.@Nullable Entry> again, long bytes)
            throws SQLException {
        setStreamAside();
        Need whole = need == Need.NOTHING
                ? need
                : need.atLeast(intended).atLeast(execution.locksSources() ? Need.SOURCE : need);
        pin();
        try {

            T result = link.working(() -> persist(execution, whole, in(styles, work), bytes));
            Journal.Entry entry = again.apply(result);
            if (entry != null) {
                transaction.record(in(styles, entry::repeat)::run, bytes);
                if (execution.locksSources() && !need.holds() && guard() == Remote.Guard.NONE) {
                    transaction.unguarded().add(entry);
                }
            }
            return result;
        } finally {
            pins--;
            if (need == Need.NOTHING) {
                restIfIdle(execution);
            }
        }
    }

    /** Has the rest of the statement run in the home session's styles, as a plain table's triggers or a plain view would. */
    public void followHome() throws SQLException {
        styles = session.styles();
    }

    public boolean hasHomesZone() throws SQLException {
        return remote().hasZone(session.styles());
    }

    /** @param subject what depends on the zone */
    public void requireHomesZone(String subject) throws SQLException {
        if (!hasHomesZone()) {
            throw SqlState.UNSUPPORTED.exception(
                    "%s may depend on the session's time zone, and server \"%s\" cannot be set to %s. Set the session to another zone."
                            .formatted(subject, server, session.styles().offset()));
        }
    }

    <T> Work<T> in(@Nullable Styles wanted, Work<T> work) {
        return wanted == null
                ? work
                : connection -> {
                    link.borrowed().orElseThrow(Link::lost).setStyles(wanted);
                    return work.run(connection);
                };
    }

    private <T> T persist(Execution execution, Need need, Work<T> work, long bytes) throws SQLException {
        Backoff backoff = new Backoff(session.federation().settings());
        for (boolean replaying = false; ; ) {
            if (!replaying) {
                // A replay that is due has to be made, or the transaction given up.
                execution.check(session.home());
            }
            boolean heldNothing = transaction.scope() == Scope.NONE;
            boolean mayStartOver = heldNothing;
            try {
                Connection connection = replaying || heldNothing
                        ? link.connection(patience(execution), execution::isStopped)
                                .jdbc()
                        : link.held(patience(execution));
                if (replaying && !transaction.replay(connection, isolation::writesPastSnapshot)) {
                    throw overtaken();
                }
                replaying = false;
                RemoteConnection borrowed = link.borrowed().orElseThrow(Link::lost);
                borrowed.limitLockWaits(session.lockTimeout());
                if (heldNothing && styles != null) {
                    // Set before the transaction, they outlast it, and need not be set for the next one.
                    borrowed.setStyles(styles);
                }
                if (need == Need.NOTHING) {
                    return heldNothing && remote().isBehindPooler()
                            ? inOwnTransaction(connection, work)
                            : work.run(connection);
                }
                if (unrepeatable
                        && heldNothing
                        && link.isReused()
                        && !remote().isAlive(connection, patience(execution))) {
                    throw Link.lost();
                }
                enter(connection, need);
                if (unrepeatable) {
                    mayStartOver = false;
                    transaction.forbidReplay();
                }
                return work.run(connection);
            } catch (SQLException e) {
                Fault fault =
                        e instanceof RemoteFailure || isOurs(e) || execution.isStopped() ? null : remote().classify(e);
                boolean lost = fault == Fault.CONNECTION_LOST && !isSilence(e);
                if (lost && mayStartOver && link.isReused()) {
                    link.dropStale();
                    abandon();
                    counters.retried();
                } else if (transaction.scope() == Scope.HOME
                        && (fault == Fault.CONFLICT || (lost && !transaction.holdsLocks()))
                        && backoff.pause()) {
                    replaying = true;
                    counters.retried();
                    if (lost) {
                        link.dropStale();
                    }
                } else {
                    if (fault != null && need != Need.NOTHING) {
                        transaction.record(connection -> failsAgain(work, connection, fault), bytes);
                    }
                    throw replaying && transaction.scope() == Scope.HOME
                            ? lose(
                                    execution.isStopped() ? Fault.CANCELLED : Fault.CONFLICT,
                                    "The transaction could not be replayed on server \"%s\".".formatted(server),
                                    e)
                            : failure(e, execution);
                }
            }
        }
    }

    private <T> T inOwnTransaction(Connection connection, Work<T> work) throws SQLException {
        transaction.begin(connection, Scope.STATEMENT, "", Connection.TRANSACTION_READ_COMMITTED, false);
        try {
            T result = work.run(connection);
            finish(connection, true);
            return result;
        } finally {
            if (transaction.scope() != Scope.NONE && !Jdbc.attempt("roll back", () -> finish(connection, false))) {
                link.distrust();
                transaction.forget();
            }
        }
    }

    private Duration patience(Execution execution) {
        return Execution.shorter(execution.timeout(), session.networkTimeout());
    }

    private static boolean isSilence(@Nullable Throwable error) {
        return error != null && (error instanceof SocketTimeoutException || isSilence(error.getCause()));
    }

    private static boolean isOurs(SQLException error) {
        return String.valueOf(error.getSQLState()).startsWith("HV");
    }

    private boolean failsAgain(Work<?> work, Connection connection, Fault fault) throws SQLException {
        try {
            work.run(connection);
            return false;
        } catch (SQLException e) {
            if (remote().classify(e) == Fault.CONFLICT) {
                throw e;
            }
            return remote().classify(e) == fault;
        }
    }

    SQLException failure(SQLException error, Execution execution) {
        if (error instanceof RemoteFailure || isOurs(error)) {
            return execution.isStopped() ? execution.error(session.home(), error) : error;
        }
        if (isSilence(error) && !execution.timeout().isZero()) {
            execution.timeOut();
        }
        Fault fault = remote().classify(error);
        boolean held = transaction.scope() == Scope.HOME;
        if (execution.isStopped()) {
            // A cancel that is still on its way must not hit the next statement.
            link.distrust();
            boolean gone = fault == Fault.CONNECTION_LOST || !held;
            if (gone && held && transaction.holdsLocks()) {
                return lose(
                        Fault.CANCELLED,
                        "The statement was cancelled, and server \"%s\" did not answer.".formatted(server),
                        error);
            } else if (gone && !held) {
                abandon();
            }
            return execution.error(session.home(), error);
        }
        String message = (fault == Fault.CONNECTION_LOST
                        ? "The connection to server \"%s\" was lost: %s"
                        : "Server \"%s\" reports: %s")
                .formatted(server, error.getMessage());
        if (fault == Fault.CONNECTION_LOST || (held && fault == Fault.CONFLICT)) {
            return lose(fault, message, error);
        }
        if (held
                && fault == Fault.LOCK_UNAVAILABLE
                && intended != Need.LOCK_AT_ONCE
                && !session.usesHomesLockTimeout()) {
            // Nobody can see a deadlock that runs through two databases, so every lock that the transaction holds must
            // go.
            return lose(
                    Fault.CONFLICT,
                    "A lock on server \"%s\" was not granted within fed.lock_timeout_ms.".formatted(server),
                    error);
        }
        if (fault == Fault.OTHER) {
            session.federation().forget();
        } else if (fault == Fault.CONFLICT) {
            counters.retried();
        } else if (fault == Fault.LOCK_UNAVAILABLE && intended == Need.LOCK_AT_ONCE) {
            fault = Fault.LOCKED;
        }
        // A foreign key's error is about the table that refers, and not the one that is referred to.
        return new RemoteFailure(
                fault, message, diagnose(error, fault.isViolation() && fault != Fault.HAS_CHILDREN), error, false);
    }

    /** @param ofTarget whether an error that names no table is about the one that was last written */
    private Diagnostics diagnose(SQLException error, boolean ofTarget) {
        if (!remote().classify(error).concernsRows()) {
            return Diagnostics.NONE;
        }
        Diagnostics reported = remote().diagnose(error).with(Diagnostics.Item.SERVER, server.toString());
        return target == null ? reported : reported.inNamesOf(target, ofTarget);
    }

    /** After {@link Session#beforeWrite}, so that errors can name the table as it is declared. */
    public void noteTarget(@Nullable Destination table) {
        target = table;
    }

    RemoteFailure overtaken() {
        return lose(
                Fault.CONFLICT,
                "The transaction lost a conflict on server \"%s\", and what it had seen there has changed."
                        .formatted(server),
                null);
    }

    boolean isInStatement() {
        return inStatement;
    }

    public boolean hasUncommittedWrites() {
        return transaction.isWritten();
    }

    /** Whether a read that starts now must be at a level above READ COMMITTED. */
    public boolean needsRepeatableReads() throws SQLException {
        return isolation.level(false) > Connection.TRANSACTION_READ_COMMITTED;
    }

    private Remote.Guard guard() {
        return transaction.isolation() > Connection.TRANSACTION_READ_COMMITTED ? remote().guard() : Remote.Guard.NONE;
    }

    /** The statement is about to update or delete rows of this table. */
    public void noteChange(Table table) {
        transaction.unguarded().noteChange(table);
    }

    /** The statement's work on this server could not be undone, so no step of it may run twice. */
    public void forbidRepeating() {
        unrepeatable = true;
    }

    RemoteFailure lose(Fault fault, String message, @Nullable SQLException cause) {
        boolean held = transaction.scope() == Scope.HOME;
        abandon();
        return new RemoteFailure(fault, held ? message + " The transaction is rolled back." : message, cause, held);
    }

    /** Drops the connection, which rolls back whatever it held. */
    void abandon() {
        link.drop();
        transaction.forget();
        inStatementSavepoint = false;
    }

    private void enter(Connection connection, Need need) throws SQLException {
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
            throw overtaken();
        }
        boolean readLocks = remote().guard() == Remote.Guard.LOCKS
                && (need == Need.SOURCE || transaction.isolation() == Connection.TRANSACTION_SERIALIZABLE);
        if (readLocks || need.compareTo(Need.LOCK) >= 0) {
            transaction.noteLock();
        }
        boolean errorMustNotSpread =
                remote().errorsAbortTransaction() && !session.home().errorsAbortTransaction();
        if (transaction.scope() == Scope.HOME && !inStatementSavepoint && (errorMustNotSpread || need == Need.WRITES)) {
            transaction.setSavepoint(connection, STATEMENT_SAVEPOINT);
            inStatementSavepoint = true;
        }
        if (need.compareTo(Need.WRITE) >= 0) {
            transaction.noteWrite();
        }
    }

    /** Starts the transaction that the step needs, if it needs one. */
    private void begin(Connection connection, Need need) throws SQLException {
        Transaction home = session.transaction();
        boolean needsOne = (need == Need.CURSOR && remote().streamsOnlyInTransaction()) || remote().isBehindPooler();
        if (!home.isOpen()
                && (isolation.followsHome() || remote().isolatesEachQuery())
                && (need == Need.READ || need == Need.CURSOR)
                && !needsOne) {
            return;
        }
        int level = isolation.level(need.holds());
        if (need == Need.SOURCE && remote().guard() == Remote.Guard.LOCKS) {
            // Below that level, the gaps between the rows would stay open.
            level = Math.max(level, Connection.TRANSACTION_REPEATABLE_READ);
        }
        if (home.isOpen() && (level > Connection.TRANSACTION_READ_COMMITTED || need.holds())) {
            boolean readOnly = isolation.isReadOnly();
            transaction.begin(connection, Scope.HOME, readOnly ? "" : home.newBranch(), level, readOnly);
            for (String savepoint : home.savepoints()) {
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

    /**
     * Commits or undoes what only the statement held. For a result that still streams, that waits until it ends.
     *
     * @param tables those that the statement names
     */
    void endStatement(boolean succeeded, List<Table> tables, Execution execution) throws SQLException {
        boolean used = inStatement;
        inStatement = false;
        intended = Need.NOTHING;
        styles = null;
        unrepeatable = false;
        transaction.unguarded().statementEnded(tables);
        try {
            if (used && (streaming == null || !succeeded)) {
                release(succeeded, execution);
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
    void restIfIdle() {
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

    private void release(boolean succeeded, Execution execution) throws SQLException {
        boolean written = transaction.isWritten();
        Duration patience = Execution.shorter(execution.timeout(), session.commitTimeout());
        try {
            if (transaction.scope() == Scope.STATEMENT) {
                finish(link.held(patience), succeeded);
            } else if (inStatementSavepoint) {
                inStatementSavepoint = false;
                Connection connection = link.held(patience);
                if (!succeeded) {
                    transaction.rollbackTo(connection, STATEMENT_SAVEPOINT);
                }
                transaction.release(connection, STATEMENT_SAVEPOINT);
            }
        } catch (SQLException e) {
            RemoteFailure failure = succeeded && transaction.scope() == Scope.STATEMENT
                    ? commitFailure(e)
                    : lose(remote().classify(e), "Server \"%s\" reports: %s".formatted(server, e.getMessage()), e);
            if ((written && succeeded) || failure.endsTransaction()) {
                throw failure;
            }
        }
    }

    void finish(Connection connection, boolean commit) throws SQLException {
        if (commit) {
            remote().commit(connection, transaction.id());
        } else {
            remote().rollback(connection, transaction.id());
        }
        transaction.forget();
    }

    RemoteFailure commitFailure(SQLException error) {
        Fault fault = remote().classify(error);
        abandon();
        return new RemoteFailure(
                fault,
                (fault == Fault.CONNECTION_LOST
                                ? "The connection to server \"%s\" was lost during commit, so it is not known whether the changes were made: %s"
                                : "Server \"%s\" could not commit: %s")
                        .formatted(server, error.getMessage()),
                diagnose(error, false),
                error,
                false);
    }

    void noteStream(RemoteCursor cursor) {
        streaming = cursor;
    }

    void streamEnded(RemoteCursor cursor, boolean succeeded, Execution execution) throws SQLException {
        if (streaming == cursor) {
            streaming = null;
            if (!inStatement) {
                release(succeeded, execution);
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

    /** Says what the current statement will come to need, so that its first step starts the right transaction. */
    public void intend(Need need) {
        intended = intended.atLeast(need);
        if (need == Need.LOCK) {
            transaction.unguarded().noteLockingRead();
        }
    }

    /** Ends the connection in an orderly way if it can, so that the server knows at once. */
    void disconnect() {
        link.disconnect();
        transaction.forget();
    }
}
