package org.fedjdbc.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.value.MemoryBudget;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** A result that a client reads a page at a time. */
final class PagedResult {
    private static final int USUAL_ROWS = 100;
    private static final int MOST_ROWS = 10_000;

    /** What a value costs while a page is encoded, however short it is. */
    private static final int BYTES_PER_VALUE = 64;

    private final List<WireColumn> columns;
    private final ImplicitTransaction transaction;
    private final @Nullable FetchSize fetchSize;

    /** Null once the database has given its last row, or an error. */
    private @Nullable ResultSet live;

    private @Nullable RowBuffer aside;
    private RowSource asideRows = () -> null;
    private @Nullable SQLException failure;
    private long sent;
    private long unread;

    /** @param maxRows zero for all; DuckDB's driver does not apply it */
    PagedResult(ResultSet rows, HomeKind home, int maxRows, ImplicitTransaction transaction) throws SQLException {
        this.columns = WireColumn.all(rows.getMetaData(), home);
        this.unread = maxRows == 0 ? Long.MAX_VALUE : maxRows;
        this.live = rows;
        this.transaction = transaction;
        this.fetchSize = home == HomeKind.POSTGRESQL && rows.getFetchSize() > 0 ? new FetchSize(columns) : null;
    }

    List<WireColumn> columns() {
        return columns;
    }

    Meta.Frame page(long offset, int wanted) throws SQLException {
        if (failure != null) {
            throw failure;
        }
        if (offset != sent) {
            throw SqlState.MISUSE.exception(
                    "Row %d was asked for, but row %d is next. Run the query again.".formatted(offset + 1, sent + 1));
        }
        int most = wanted <= 0 ? USUAL_ROWS : Math.min(wanted, MOST_ROWS);
        List<Object> rows = new ArrayList<>();
        for (long bytes = 0; rows.size() < most && bytes < Limits.PAGE_BYTES; sent++) {
            Object[] row = live != null ? read() : asideRows.next();
            if (row == null) {
                close();
                return new Meta.Frame(offset, true, rows);
            }
            bytes += weigh(row);
            rows.add(row);
        }
        return new Meta.Frame(offset, false, rows);
    }

    private static long weigh(@Nullable Object[] row) {
        return RowBuffer.weigh(row) + BYTES_PER_VALUE * (row.length + 1L);
    }

    private @Nullable Object @Nullable [] read() throws SQLException {
        ResultSet rows = requireNonNull(live);
        try {
            if (unread-- == 0 || !rows.next()) {
                finish(true);
                return null;
            }
            @Nullable Object[] row = new Object[columns.size()];
            for (int i = 0; i < row.length; i++) {
                row[i] = columns.get(i).read(rows);
            }
            if (fetchSize != null) {
                rows.setFetchSize(fetchSize.after(weigh(row)));
            }
            return row;
        } catch (SQLException e) {
            throw fail(e);
        } catch (DateTimeException e) {
            throw fail(SqlState.VALUE_DOES_NOT_FIT.exception(
                    "The home's driver cannot read a date or time in the result. Cast its column to text."));
        } catch (RuntimeException | Error e) {
            // A further page must not go on after the row that is lost.
            fail(new SQLException("The result could not be read. The gateway's log has the cause."));
            throw e;
        }
    }

    /**
     * Moves the unread rows to a temporary file. Given other work, a driver would read them into memory or lose them.
     * An error is kept for whoever reads this result.
     */
    void setAside() {
        if (live != null) {
            try {
                aside = new RowBuffer(columns.size(), MemoryBudget.OPEN_RESULTS.part(Limits.PAGE_BYTES));
                aside.addAll(this::read);
                asideRows = aside.read();
            } catch (SQLException e) {
                fail(e);
            }
        }
    }

    private SQLException fail(SQLException error) {
        failure = error;
        Jdbc.attempt("close a result", () -> finish(false));
        return error;
    }

    private void finish(boolean succeeded) throws SQLException {
        ResultSet rows = live;
        live = null;
        if (rows != null) {
            Jdbc.attempt("close a result", rows::close);
            transaction.end(succeeded);
        }
    }

    /** Closes it, and commits nothing. */
    void discard() throws SQLException {
        finish(false);
        close();
    }

    void close() throws SQLException {
        try (RowBuffer unused = aside) {
            aside = null;
            asideRows = () -> null;
            finish(true);
        }
    }
}
