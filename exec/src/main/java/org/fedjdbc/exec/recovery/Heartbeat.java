package org.fedjdbc.exec.recovery;

import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.Future;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.spi.Jdbc;

/**
 * Shows a database that its client is alive while that is busy elsewhere. The database can then end the session of one
 * that has died without closing its socket, which would hold up recovery.
 */
public final class Heartbeat implements AutoCloseable {
    public static final Duration LONGEST_SILENCE = Duration.ofSeconds(5);

    private static final Duration PERIOD = Duration.ofSeconds(1);

    private final Connection connection;
    private Future<?> next;
    private boolean stopped;

    public Heartbeat(Connection connection) {
        this.connection = connection;
        this.next = schedule();
    }

    private Future<?> schedule() {
        return Background.after(PERIOD, () -> Background.workers().execute(this::beat));
    }

    private synchronized void beat() {
        if (!stopped) {
            Jdbc.attempt("reach a database", () -> connection.isValid((int) LONGEST_SILENCE.toSeconds()));
            next = schedule();
        }
    }

    @Override
    public synchronized void close() {
        stopped = true;
        next.cancel(false);
    }
}
