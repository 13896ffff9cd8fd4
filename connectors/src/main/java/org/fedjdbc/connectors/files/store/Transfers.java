package org.fedjdbc.connectors.files.store;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Workers that run transfers in the order in which they are asked for. Whoever waits for one can be stopped. */
public final class Transfers implements AutoCloseable {
    @FunctionalInterface
    public interface Step<T> {
        void run(T item) throws IOException;
    }

    private static final int POLL_MS = 50;

    private final ThreadPoolExecutor pool;
    private final BooleanSupplier stopped;

    public Transfers(int workers, BooleanSupplier stopped) {
        this.stopped = stopped;
        this.pool = new ThreadPoolExecutor(workers, workers, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
            Thread thread = new Thread(work, "fedjdbc-files");
            thread.setDaemon(true);
            return thread;
        });
        pool.allowCoreThreadTimeOut(true);
    }

    public int workers() {
        return pool.getMaximumPoolSize();
    }

    public <T> Future<T> start(Callable<T> transfer) {
        return pool.submit(transfer);
    }

    /** Runs a transfer on a worker, so that the caller can give it up. */
    public <T> T call(Callable<T> transfer) throws IOException {
        return await(start(transfer));
    }

    public <T> void forEach(List<T> items, Step<T> step) throws IOException {
        List<Future<T>> started = items.stream()
                .map(item -> start(() -> {
                    step.run(item);
                    return item;
                }))
                .toList();
        try {
            for (Future<T> each : started) {
                await(each);
            }
        } finally {
            started.forEach(each -> each.cancel(false));
        }
    }

    public <T> T await(Future<T> transfer) throws IOException {
        while (true) {
            check();
            try {
                return transfer.get(POLL_MS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                // Look again whether it is still wanted.
            } catch (ExecutionException e) {
                if (e.getCause() instanceof RuntimeException unchecked) {
                    throw unchecked;
                } else if (e.getCause() instanceof Error fatal) {
                    throw fatal;
                }
                throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw cancelled();
            } catch (CancellationException e) {
                throw cancelled();
            }
        }
    }

    public void check() throws IOException {
        if (stopped.getAsBoolean() || pool.isShutdown()) {
            throw cancelled();
        }
    }

    private static IOException cancelled() {
        return new InterruptedIOException("The transfer was cancelled.");
    }

    /** Closes, and gives the transfers that are under way a moment to end. */
    public void windDown() {
        close();
        try {
            pool.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Drops what has not begun, and interrupts the rest. */
    @Override
    public void close() {
        pool.shutdownNow();
    }
}
