package org.fedjdbc.connectors.files;

import java.io.IOException;
import java.sql.SQLException;

/** The rows of one pass over a table, on their way into DuckDB. */
interface Feed extends AutoCloseable {
    @FunctionalInterface
    interface Tap {
        /** Puts up to {@code most} rows into the sinks, and says how many. None means that the feed has ended. */
        int fill(int most) throws IOException, SQLException;
    }

    /** How many taps can be of use at once. */
    default int threads() {
        return 1;
    }

    /**
     * @param sinks one for each column of the table, for this tap alone
     * @param numbers one more, for a feed that numbers its rows
     */
    Tap tap(ColumnSink[] sinks, ColumnSink numbers);

    @Override
    default void close() {}
}
