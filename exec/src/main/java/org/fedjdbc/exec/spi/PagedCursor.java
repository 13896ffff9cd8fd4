package org.fedjdbc.exec.spi;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Queue;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/** A cursor in a transaction of the home, whose pages have a bounded size in bytes. */
public interface PagedCursor extends AutoCloseable {
    /** Even a page that is not the last may have no rows. */
    record Page(Queue<@Nullable Object[]> rows, long bytes, boolean isLast) {}

    /** The statement that opens it. */
    Sql declaration(Sql query);

    /** @param statement not a prepared one, since the same text has other columns for the next cursor */
    Page fetch(Statement statement) throws SQLException;

    @Override
    void close();
}
