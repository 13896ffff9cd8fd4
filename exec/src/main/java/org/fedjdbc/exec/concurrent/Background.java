package org.fedjdbc.exec.concurrent;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The driver's threads. They end when idle, so nothing is left running once the connections are closed. */
public final class Background {
    private static final int IDLE_SECONDS = 1;
    private static final ExecutorService WORKERS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), Background::daemon);
    private static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(1, Background::daemon);

    static {
        TIMER.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        TIMER.allowCoreThreadTimeOut(true);
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private Background() {}

    public static ExecutorService workers() {
        return WORKERS;
    }

    /** The task must not block. */
    public static ScheduledFuture<?> after(Duration delay, Runnable task) {
        return TIMER.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "fedjdbc");
        thread.setDaemon(true);
        return thread;
    }

    /** What another thread threw, to be thrown on this one. */
    public static SQLException rethrown(Throwable error) {
        if (error instanceof RuntimeException unchecked) {
            throw unchecked;
        } else if (error instanceof Error fatal) {
            throw fatal;
        }
        return (SQLException) error;
    }

    /** Waits for another thread's work, and throws what that threw. */
    public static <T> T result(CompletableFuture<T> work) throws SQLException {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw rethrown(requireNonNull(e.getCause()));
        }
    }
}
