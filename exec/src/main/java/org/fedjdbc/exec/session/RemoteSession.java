package org.fedjdbc.exec.session;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.session.RemoteTransaction.Scope;
import org.fedjdbc.exec.vendor.Fault;
import org.fedjdbc.exec.vendor.Jdbc;
import org.fedjdbc.exec.vendor.Remote;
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
            return compareTo(LOCK) >= 0;
        }
    }

    @FunctionalInterface
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    /** How long a server is waited for when giving it up would lose nothing. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final String STATEMENT_SAVEPOINT = "fed_statement";

    private final Server server;
    private final Session session;
    private final Link link;
    private final Remote remote;
    private final RemoteTransaction transaction;
    private final ServerCounters counters;
    private @Nullable RemoteCursor streaming;
    private boolean inStatementSavepoint;
    private Need intended = Need.NOTHING;

    /** Whether the current statement has used the server. */
    private boolean inStatement;

    RemoteSession(Server server, Session session) throws SQLException {
        this.server = server;
        this.session = session;
        this.link = new Link(server, session.federation(), session.login());
        this.remote = link.remote();
        this.transaction = new RemoteTransaction(link, session.federation().settings());
        this.counters = ServerCounters.acquire(session.federation().source().name(), server);
    }

    public ServerCounters counters() {
        return counters;
    }

    public Server server() {
        return server;
    }

    public Remote remote() {
        return remote;
    }

    Session session() {
        return session;
    }

    RemoteTransaction transaction() {
        return transaction;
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
        Backoff backoff = new Backoff(session.federation().settings());
        for (boolean replaying = false; ; ) {
            if (!replaying) {
                // A replay that is due has to be made, or the transaction given up.
                execution.check(session.home());
            }
            boolean mayBeStale = link.isOpen() && transaction.scope() == Scope.NONE;
            try {
                Connection connection = connection(execution);
                if (replaying && !transaction.replay(connection, this::writesPastSnapshot)) {
                    throw overtaken();
                }
                replaying = false;
                enter(connection, need == Need.NOTHING ? need : need.atLeast(intended));
                T result = work.run(connection);
                Optional.ofNullable(again.apply(result)).ifPresent(entry -> transaction.record(entry, bytes));
                return result;
            } catch (SQLException e) {
                Fault fault =
                        e instanceof RemoteFailure || isOurs(e) || execution.isStopped() ? null : remote.classify(e);
                boolean lost = fault == Fault.CONNECTION_LOST && !isSilence(e);
                if (lost && mayBeStale) {
                    abandon();
                    counters.retried();
                } else if (transaction.scope() == Scope.HOME
                        && (fault == Fault.CONFLICT || (lost && !transaction.isWritten()))
                        && backoff.pause()) {
                    replaying = true;
                    counters.retried();
                    if (lost) {
                        link.drop();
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

    private Connection connection(Execution execution) throws SQLException {
        return link.connection(Execution.shorter(execution.timeout(), session.networkTimeout()), execution::isStopped);
    }

    private Connection connectionBetweenStatements() throws SQLException {
        return link.connection(
                Execution.shorter(session.networkTimeout(), transaction.isWritten() ? Duration.ZERO : PATIENCE));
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
            if (remote.classify(e) == Fault.CONFLICT) {
                throw e;
            }
            return remote.classify(e) == fault;
        }
    }

    SQLException failure(SQLException error, Execution execution) {
        if (error instanceof RemoteFailure || isOurs(error)) {
            return execution.isStopped() ? execution.error(session.home(), error) : error;
        }
        if (isSilence(error) && !execution.timeout().isZero()) {
            execution.timeOut();
        }
        Fault fault = remote.classify(error);
        boolean held = transaction.scope() == Scope.HOME;
        if (execution.isStopped()) {
            // A cancel that is still on its way must not hit the next statement.
            boolean gone = fault == Fault.CONNECTION_LOST || !held;
            if (gone && held && transaction.isWritten()) {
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
                .formatted(server, inHomesWords(error));
        if (fault == Fault.CONNECTION_LOST || (held && fault == Fault.CONFLICT)) {
            return lose(fault, message, error);
        }
        if (held && fault == Fault.LOCK_UNAVAILABLE && intended != Need.LOCK_AT_ONCE) {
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
        }
        return new RemoteFailure(fault, message, error, false);
    }

    /** The server's message, which then also names a violated constraint as the home would. */
    private String inHomesWords(SQLException error) {
        String message = String.valueOf(error.getMessage());
        return remote.culprit(error)
                .map(culprit -> session.home().blaming(message, remote.classify(error), culprit))
                .orElse(message);
    }

    private RemoteFailure overtaken() {
        return lose(
                Fault.CONFLICT,
                "The transaction lost a conflict on server \"%s\", and what it had seen there has changed."
                        .formatted(server),
                null);
    }

    /**
     * Under MySQL's REPEATABLE READ a write takes the newest row, where other servers report a conflict. Optimistic
     * locking counts on that. The transaction can then go on with a newer snapshot, for as long as it reads no more.
     */
    private boolean writesPastSnapshot() throws SQLException {
        return isolationOption().equals("home")
                && session.transaction().isolation() == Connection.TRANSACTION_REPEATABLE_READ
                && session.home().writesPastSnapshot(session.connection());
    }

    public boolean hasUncommittedWrites() {
        return transaction.isWritten();
    }

    /** Whether a read that starts now must be at a level above READ COMMITTED. */
    public boolean needsRepeatableReads() throws SQLException {
        Transaction home = session.transaction();
        return isolationOption().equals("home")
                ? home.isOpen() && home.isolation() > Connection.TRANSACTION_READ_COMMITTED
                : !isolationOption().equals("read_committed");
    }

    private String isolationOption() {
        return server.options().choice("isolation_level").orElse(remote.defaultIsolation());
    }

    private RemoteFailure lose(Fault fault, String message, @Nullable SQLException cause) {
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
        if (need == Need.NOTHING) {
            return;
        }
        inStatement = true;
        Transaction home = session.transaction();
        if (transaction.scope() == Scope.NONE) {
            String option = isolationOption();
            boolean needsCursor = need == Need.CURSOR && remote.streamsOnlyInTransaction();
            if (!home.isOpen()
                    && (option.equals("home") || remote.isolatesEachQuery())
                    && (need == Need.READ || need == Need.CURSOR)
                    && !needsCursor) {
                return;
            }
            begin(connection, need, option, needsCursor);
        }
        if (need.holds()) {
            transaction.noteHold();
        } else if (transaction.hasLostSnapshot()) {
            throw overtaken();
        }
        boolean errorMustNotSpread =
                remote.errorsAbortTransaction() && !session.home().errorsAbortTransaction();
        if (transaction.scope() == Scope.HOME && !inStatementSavepoint && (errorMustNotSpread || need == Need.WRITES)) {
            transaction.setSavepoint(connection, STATEMENT_SAVEPOINT);
            inStatementSavepoint = true;
        }
        if (need.compareTo(Need.WRITE) >= 0) {
            transaction.noteWrite();
        }
    }

    private void begin(Connection connection, Need need, String option, boolean needsCursor) throws SQLException {
        Transaction home = session.transaction();
        int level = switch (option) {
            case "serializable" -> Connection.TRANSACTION_SERIALIZABLE;
            case "repeatable_read", "read_only" -> Connection.TRANSACTION_REPEATABLE_READ;
            case "read_committed" -> Connection.TRANSACTION_READ_COMMITTED;
            default ->
                home.isOpen() || need.holds()
                        ? Math.max(home.isolation(), Connection.TRANSACTION_READ_COMMITTED)
                        : Connection.TRANSACTION_READ_COMMITTED;
        };
        if (home.isOpen() && (level > Connection.TRANSACTION_READ_COMMITTED || need.holds())) {
            boolean readOnly = option.equals("read_only") || home.isReadOnly();
            transaction.begin(connection, Scope.HOME, readOnly ? "" : home.newBranch(), level, readOnly);
            for (String savepoint : home.savepoints()) {
                transaction.setSavepoint(connection, savepoint);
            }
        } else if (need == Need.SNAPSHOT
                || (!need.holds() && (needsCursor || level > Connection.TRANSACTION_READ_COMMITTED))) {
            // Under READ COMMITTED nothing outlasts a statement's reads, so they can have a snapshot of their own.
            transaction.begin(
                    connection, Scope.STATEMENT, "", Math.max(level, Connection.TRANSACTION_REPEATABLE_READ), true);
        } else if (need.holds()) {
            transaction.begin(connection, Scope.STATEMENT, "", level, false);
        }
    }

    /** Commits or undoes what only the statement held. For a result that still streams, that waits until it ends. */
    void endStatement(boolean succeeded, Execution execution) throws SQLException {
        boolean used = inStatement;
        inStatement = false;
        intended = Need.NOTHING;
        if (used && (streaming == null || !succeeded)) {
            release(succeeded, execution);
        }
        restIfIdle();
    }

    void restIfIdle() {
        if (!inStatement && streaming == null && transaction.scope() == Scope.NONE) {
            link.rest();
        }
    }

    private void release(boolean succeeded, Execution execution) throws SQLException {
        boolean written = transaction.isWritten();
        try {
            if (transaction.scope() == Scope.STATEMENT) {
                finish(connection(execution), succeeded);
            } else if (inStatementSavepoint) {
                inStatementSavepoint = false;
                Connection connection = connection(execution);
                if (!succeeded) {
                    transaction.rollbackTo(connection, STATEMENT_SAVEPOINT);
                }
                transaction.release(connection, STATEMENT_SAVEPOINT);
            }
        } catch (SQLException e) {
            RemoteFailure failure = succeeded && transaction.scope() == Scope.STATEMENT
                    ? commitFailure(e)
                    : lose(remote.classify(e), "Server \"%s\" reports: %s".formatted(server, e.getMessage()), e);
            if ((written && succeeded) || failure.endsTransaction()) {
                throw failure;
            }
        }
    }

    private void finish(Connection connection, boolean commit) throws SQLException {
        if (commit) {
            remote.commit(connection, transaction.id());
        } else {
            remote.rollback(connection, transaction.id());
        }
        transaction.forget();
    }

    private RemoteFailure commitFailure(SQLException error) {
        Fault fault = remote.classify(error);
        abandon();
        return new RemoteFailure(
                fault,
                (fault == Fault.CONNECTION_LOST
                                ? "The connection to server \"%s\" was lost during commit, so it is not known whether the changes were made: %s"
                                : "Server \"%s\" could not commit: %s")
                        .formatted(server, inHomesWords(error)),
                error,
                false);
    }

    /** Ends the transaction by {@code ending}, replaying it if that loses a conflict. A lost connection is never retried. */
    void conclude(RemoteTransaction.Step ending) throws SQLException {
        setStreamAside();
        Backoff backoff = new Backoff(session.federation().settings());
        for (boolean replaying = false; ; replaying = true) {
            try {
                Connection connection = connectionBetweenStatements();
                if (replaying && !transaction.replay(connection, this::writesPastSnapshot)) {
                    throw overtaken();
                }
                ending.run(connection);
                transaction.forget();
                return;
            } catch (RemoteFailure e) {
                throw e;
            } catch (SQLException e) {
                if (remote.classify(e) != Fault.CONFLICT || !backoff.pause()) {
                    throw commitFailure(e);
                }
                counters.retried();
            }
        }
    }

    /** What recovery must have examined before it can be sure that this server's branch is finished. */
    String place() throws SQLException {
        setStreamAside();
        try {
            return remote.twoPhase()
                    .orElseThrow()
                    .place(connectionBetweenStatements())
                    .orElseGet(link::fingerprint);
        } catch (RemoteFailure e) {
            throw e;
        } catch (SQLException e) {
            throw commitFailure(e);
        }
    }

    void commit() throws SQLException {
        conclude(connection -> remote.commit(connection, transaction.id()));
    }

    void rollback() {
        if (transaction.scope() == Scope.HOME
                && !Jdbc.attempt("roll back", () -> {
                    setStreamAside();
                    finish(link.connection(Execution.shorter(session.networkTimeout(), PATIENCE)), false);
                })) {
            abandon();
        }
    }

    /** A step on savepoints. If it fails, the server's transaction is no longer in step with the home's. */
    void follow(RemoteTransaction.Step step) throws SQLException {
        setStreamAside();
        try {
            if (transaction.scope() == Scope.HOME) {
                step.run(connectionBetweenStatements());
            }
        } catch (SQLException e) {
            throw lose(remote.classify(e), "Server \"%s\" reports: %s".formatted(server, e.getMessage()), e);
        }
    }

    void noteStream(RemoteCursor cursor) {
        streaming = cursor;
    }

    void streamEnded(RemoteCursor cursor, boolean succeeded, Execution execution) throws SQLException {
        if (streaming == cursor) {
            streaming = null;
            if (!inStatement) {
                release(succeeded, execution);
                restIfIdle();
            }
        }
    }

    /** A connection serves one result at a time, so the rest of an open one is fetched and kept for its reader. */
    private void setStreamAside() {
        if (streaming != null) {
            streaming.spool();
        }
    }

    void close() {
        if (streaming != null) {
            streaming.discard();
        }
        link.close();
        counters.release();
    }

    /** Says what the current statement will come to need, so that its first step starts the right transaction. */
    public void intend(Need need) {
        intended = intended.atLeast(need);
    }

    /** Ends the connection in an orderly way if it can, so that the server knows at once. */
    void disconnect() {
        link.close();
        transaction.forget();
    }
}
