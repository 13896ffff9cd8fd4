package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.catalog.Name;
import org.jspecify.annotations.Nullable;

/** For a home whose session knows the number that it last drew from any sequence. */
public interface Sequences {
    enum Draw {
        NEVER,
        /** It draws a number, without a look at the last. */
        SURELY,
        /** It runs code that may draw one, or look at the last. */
        PERHAPS
    }

    /** Returns false if the session is in no state to. */
    boolean restoreLastDrawn(Connection connection, Number key) throws SQLException;

    /** @param given for an INSERT, the columns that get no default; else null */
    Draw drawsOnWrite(Connection connection, List<Name> table, @Nullable List<Name> given) throws SQLException;
}
