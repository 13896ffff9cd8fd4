package org.fedjdbc.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.fedjdbc.exec.concurrent.Background;

/** A line on the terminal that counts the rows fetched while a statement is slow to answer. */
final class Progress implements AutoCloseable {
    /** Asked only once a statement has proved slow, because finding out loads a native library. */
    record Screen(PrintWriter line, BooleanSupplier isTerminal, BooleanSupplier showsResults) {}

    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration PERIOD = Duration.ofMillis(200);

    private final Screen screen;
    private final LongSupplier rowsFetched;
    private final long rowsBefore;
    private final long start = System.nanoTime();
    private Future<?> next;
    private int width;
    private boolean answering;
    private boolean closed;

    Progress(Screen screen, LongSupplier rowsFetched) {
        this.screen = screen;
        this.rowsFetched = rowsFetched;
        this.rowsBefore = rowsFetched.getAsLong();
        this.next = tickAfter(PATIENCE);
    }

    private Future<?> tickAfter(Duration delay) {
        return Background.after(delay, () -> Background.workers().execute(this::tick));
    }

    private synchronized void tick() {
        if (closed || !screen.isTerminal().getAsBoolean() || isInTheWay()) {
            return;
        }
        String text = String.format(
                Locale.ROOT,
                "%,d rows fetched, %d s",
                rowsFetched.getAsLong() - rowsBefore,
                Duration.ofNanos(System.nanoTime() - start).toSeconds());
        width = text.length();
        screen.line().append("\r").append(text).flush();
        next = tickAfter(PERIOD);
    }

    private boolean isInTheWay() {
        return answering && screen.showsResults().getAsBoolean();
    }

    /** Makes way for the result, unless that goes to a file. */
    synchronized void beforeOutput() {
        if (!answering) {
            answering = true;
            if (width > 0 && isInTheWay()) {
                close();
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        next.cancel(false);
        if (width > 0) {
            // Two more, for the ^C that the terminal may have echoed.
            screen.line().append("\r" + " ".repeat(width + 2) + "\r").flush();
            width = 0;
        }
    }
}
