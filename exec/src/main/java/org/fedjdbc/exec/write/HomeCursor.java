package org.fedjdbc.exec.write;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.run.HomeStatements;
import org.fedjdbc.exec.run.Request;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.PagedCursor;
import org.fedjdbc.exec.spi.PagedCursor.Page;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.exec.value.Widths;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query on the home. Another thread fetches the next page while this one is being read. It must be used
 * inside one transaction.
 */
final class HomeCursor implements RowSource {
    private final Session session;
    private final Execution execution;
    private final PagedCursor cursor;
    private Page page = new Page(new ArrayDeque<>(), 0, false);
    private @Nullable CompletableFuture<Page> coming;

    HomeCursor(Session session, Request request, Sql query, List<Fragment.Output> outputs) throws SQLException {
        this.session = session;
        this.execution = request.execution();
        this.cursor = session.home().cursor(session.connection(), outputs);
        session.transaction().settle();
        HomeStatements.run(session, cursor.declaration(query), request.parameters(), execution)
                .close();
        this.coming = start();
    }

    private CompletableFuture<Page> start() {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return fetch();
                    } catch (SQLException e) {
                        throw new CompletionException(e);
                    }
                },
                Background.workers());
    }

    private Page fetch() throws SQLException {
        try (Statement statement = session.connection().createStatement();
                Execution.Watch watch = execution.watch(statement, null)) {
            execution.check(session.home());
            return cursor.fetch(statement);
        } catch (SQLException e) {
            throw execution.isStopped() ? execution.error(session.home(), e) : e;
        }
    }

    @Override
    public @Nullable Object @Nullable [] next() throws SQLException {
        while (page.rows().isEmpty() && !page.isLast()) {
            try {
                page = coming != null ? coming.join() : fetch();
            } catch (CompletionException e) {
                throw Background.rethrown(requireNonNull(e.getCause()));
            }
            // There may be no room for a second row that is larger than a page.
            coming = page.isLast() || page.bytes() > Widths.FETCH_BYTES ? null : start();
        }
        return page.rows().poll();
    }

    /** The connection is not free until the page that is on its way has come. */
    @Override
    public void close() {
        if (coming != null) {
            Jdbc.attempt("fetch a page", coming::join);
        }
        cursor.close();
    }
}
