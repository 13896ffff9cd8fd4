package org.fedjdbc.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.spi.Jdbc;
import org.jspecify.annotations.Nullable;

/** Runs statements and prints their results. Another thread may cancel. */
final class Runner {
    private final HomeConnection connection;
    private final Format format;
    private final boolean exact;
    private final PrintWriter out;
    private final Progress.Screen screen;
    private volatile @Nullable Statement running;
    private volatile boolean cancelled;

    Runner(Connection connection, Format format, boolean exact, PrintWriter out, Progress.Screen screen)
            throws SQLException {
        this.connection = connection.unwrap(HomeConnection.class);
        this.format = format;
        this.exact = exact;
        this.out = out;
        this.screen = screen;
    }

    /** Stops at the first statement that fails or is cancelled. */
    void run(List<String> statements, Consumer<Duration> timing) throws SQLException, IOException {
        cancelled = false;
        try {
            for (String sql : statements) {
                long start = System.nanoTime();
                run(sql);
                timing.accept(Duration.ofNanos(System.nanoTime() - start));
            }
        } catch (SQLException | CancellationException e) {
            if (cancelled) {
                throw new SQLException("The statement was cancelled.", "57014", e);
            }
            throw e;
        }
    }

    private void run(String sql) throws SQLException, IOException {
        try (Statement statement = connection.createStatement();
                Progress progress = new Progress(screen, connection.session().atHome()::rowsFetched)) {
            running = statement;
            checkNotCancelled();
            if (statement.execute(sql)) {
                format.print(statement.getResultSet(), watched(progress), exact, notice -> {
                    progress.close();
                    out.flush();
                    screen.line().println("fed: " + notice);
                    screen.line().flush();
                });
            } else {
                // DuckDB's driver gives the count only once.
                int changed = statement.getUpdateCount();
                if (format == Format.TABLE && changed > 0) {
                    progress.beforeOutput();
                    out.println("(" + TablePrinter.rows(changed) + " changed)");
                }
            }
        } finally {
            running = null;
        }
    }

    /** A result that is all here already can only be stopped where it is printed. */
    private PrintWriter watched(Progress progress) {
        return new PrintWriter(new Writer() {
            @Override
            public void write(char[] text, int offset, int length) {
                checkNotCancelled();
                progress.beforeOutput();
                out.write(text, offset, length);
            }

            @Override
            public void flush() {
                out.flush();
            }

            @Override
            public void close() {}
        });
    }

    private void checkNotCancelled() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    void cancel() {
        cancelled = true;
        Statement statement = running;
        if (statement != null) {
            Jdbc.attempt("cancel a statement", statement::cancel);
        }
    }
}
