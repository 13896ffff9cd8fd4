package org.fedjdbc.cli.gateway;

import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.TypedValue;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** One client's connection and its statements. Its requests are served one at a time. */
final class Client {
    @FunctionalInterface
    interface Start<T> {
        T run(ClientStatement statement) throws SQLException;
    }

    private final ConfinedHome.Lease lease;
    private final Duration queryTimeout;
    private final boolean ownDriver;
    private final ClientSettings settings;
    private final SessionZone zone;
    private final Receipts receipts;
    private final ReentrantLock turn = new ReentrantLock();
    private final Condition handshakeEnded = turn.newCondition();
    private final Map<Integer, ClientStatement> statements = new ConcurrentHashMap<>();
    private int nextId;
    private long lastUsed = System.nanoTime();
    private volatile boolean closed;

    /** The one result that may still be arriving from the database. */
    private @Nullable PagedResult streaming;

    /** At most one at a time, since the client does not say which statement a new id is for. */
    private @Nullable Handshake handshake;

    private int lastIdBeforeHandshake;

    /** @param clientZone null unless the client is FedJDBC's own driver */
    Client(String id, ConfinedHome.Lease lease, @Nullable ZoneId clientZone, Duration queryTimeout)
            throws SQLException {
        this.lease = lease;
        this.queryTimeout = queryTimeout;
        this.ownDriver = clientZone != null;
        this.settings = new ClientSettings(lease.connection(), lease.kind());
        this.zone = new SessionZone(lease.connection(), lease.kind());
        this.receipts = new Receipts(id);
        if (clientZone != null) {
            zone.set(clientZone);
        }
    }

    boolean hasOwnDriver() {
        return ownDriver;
    }

    ClientSettings settings() {
        return settings;
    }

    SessionZone zone() {
        return zone;
    }

    Receipts receipts() {
        return receipts;
    }

    Set<Integer> statementIds() {
        return statements.keySet();
    }

    static SQLException gone() {
        return new SQLException(
                "The connection is closed, or was idle for too long. What it had not committed is rolled back.",
                "08003");
    }

    <T> T alone(Jdbc.Work<T> work) throws SQLException {
        turn.lock();
        try {
            if (closed) {
                throw gone();
            }
            return work.run();
        } finally {
            lastUsed = System.nanoTime();
            turn.unlock();
        }
    }

    /** No request can begin while the action runs. */
    void ifIdleFor(Duration limit, Runnable action) {
        if (turn.tryLock()) {
            try {
                if (System.nanoTime() - lastUsed > limit.toNanos()) {
                    action.run();
                }
            } finally {
                turn.unlock();
            }
        }
    }

    /** The connection, free for new work: the rest of a result that is being read is set aside first. */
    HomeConnection connection() {
        if (streaming != null) {
            streaming.setAside();
            streaming = null;
        }
        return lease.connection();
    }

    void stream(PagedResult result) {
        streaming = result;
    }

    ClientStatement create() throws SQLException {
        if (statements.size() >= Limits.STATEMENTS_PER_CONNECTION + (handshake == null ? 0 : 1)) {
            throw SqlState.LIMIT_EXCEEDED.exception("A connection may have %d statements open. Close them after use."
                    .formatted(Limits.STATEMENTS_PER_CONNECTION));
        }
        ClientStatement statement = new ClientStatement(++nextId, this, lease.kind(), queryTimeout);
        statements.put(statement.id(), statement);
        return statement;
    }

    /** Uses a new statement, and closes it on failure: a client cannot close one that it was never told of. */
    <T> T withNewStatement(Start<T> start) throws SQLException {
        ClientStatement statement = create();
        try {
            return start.run(statement);
        } catch (SQLException | RuntimeException e) {
            Jdbc.attempt("close a statement", () -> close(statement.id()));
            throw e;
        }
    }

    ClientStatement statement(int id) throws SQLException {
        ClientStatement statement = statements.get(id);
        if (statement == null) {
            throw SqlState.MISUSE.exception("The statement is closed.");
        }
        return statement;
    }

    /** Returns the columns to promise. */
    Meta.Signature beginHandshake(ClientStatement statement, List<? extends @Nullable TypedValue> values)
            throws SQLException {
        abandonHandshake();
        Handshake begun = new Handshake(this, statement, values);
        handshake = begun;
        lastIdBeforeHandshake = nextId;
        return begun.signature();
    }

    boolean isInHandshake(int id) {
        return handshake != null && handshake.statement().id() == id;
    }

    private boolean endsHandshake(int id) {
        ClientStatement statement = statements.get(id);
        return handshake != null && id > lastIdBeforeHandshake && statement != null && statement.isBlank();
    }

    Meta.Frame fetch(int id, long offset, int rows) throws SQLException {
        Handshake ended = endsHandshake(id) ? takeHandshake().orElseThrow() : null;
        if (ended == null) {
            return statement(id).fetch(offset, rows);
        }
        statements.put(id, ended.statement());
        statements.remove(ended.statement().id());
        ended.statement().renumber(id);
        return ended.finish(rows);
    }

    /** Keeps the work of the client's other threads out of a handshake. A fetch may be a part of it. */
    void awaitHandshake(int id, boolean fetch) throws SQLException {
        try {
            while (handshake != null && !isInHandshake(id) && !(fetch && endsHandshake(id))) {
                if (handshake.nanosLeft() > 0) {
                    handshakeEnded.awaitNanos(handshake.nanosLeft());
                } else {
                    abandonHandshake();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw gone();
        }
        if (closed) {
            throw gone();
        }
    }

    private Optional<Handshake> takeHandshake() {
        Optional<Handshake> taken = Optional.ofNullable(handshake);
        handshake = null;
        handshakeEnded.signalAll();
        return taken;
    }

    private void abandonHandshake() {
        takeHandshake().ifPresent(Handshake::abandon);
    }

    Meta.ConnectionProperties sync(Meta.ConnectionProperties wanted) throws SQLException {
        try {
            settings.receive(wanted, ownDriver);
            if (settings.changesAutoCommit(wanted) || settings.changesOthers(wanted)) {
                if (handshake != null) {
                    handshake.yieldTo(!settings.changesOthers(wanted));
                }
                settings.apply(wanted, connection());
            }
            return settings.current();
        } catch (SQLException e) {
            abandonHandshake();
            throw e;
        }
    }

    /** In autocommit there is nothing to do: the client may have turned it off, and not yet have said so. */
    void commit() throws SQLException {
        settings.endTransaction();
        if (!connection().getAutoCommit()) {
            connection().commit();
        }
    }

    void rollback() throws SQLException {
        settings.endTransaction();
        if (!connection().getAutoCommit()) {
            connection().rollback();
        }
    }

    /** Stops the statement if it is running, which is the only cancel that the protocol has. */
    void close(int id) throws SQLException {
        ClientStatement statement = statements.remove(id);
        if (statement != null) {
            awaitTurn(List.of(statement));
            try {
                if (isInHandshake(id)) {
                    abandonHandshake();
                }
                statement.close();
            } finally {
                turn.unlock();
            }
        }
    }

    void close() {
        closed = true;
        awaitTurn(statements.values());
        try {
            takeHandshake();
            // Closing the connection first spares reading the rest of a result, and commits nothing.
            lease.close();
            statements.values().forEach(statement -> Jdbc.attempt("close a statement", statement::close));
        } finally {
            turn.unlock();
        }
    }

    /** Cancels again and again, because a cancel is lost on a statement that has not quite started. */
    private void awaitTurn(Collection<ClientStatement> unwanted) {
        try {
            do {
                unwanted.forEach(ClientStatement::cancel);
            } while (!turn.tryLock(200, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            turn.lock();
            Thread.currentThread().interrupt();
        }
    }
}
