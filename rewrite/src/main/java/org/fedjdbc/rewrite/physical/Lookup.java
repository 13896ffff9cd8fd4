package org.fedjdbc.rewrite.physical;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A value that is computed first and then sent to a remote.
 *
 * @param query a statement that gives it, which may itself read foreign tables
 * @param demands what the value must be like for the plan to hold
 * @param changed for a value read from home tables, a query that has a row if it is no longer the same
 */
public record Lookup(
        Sql query,
        SqlType type,
        List<Predicate<Object>> demands,
        ForeignRows foreignRows,
        @Nullable UnaryOperator<Sql> changed)
        implements Slot {
    /** How a lookup comes by rows of foreign tables. */
    public enum ForeignRows {
        NONE,
        /** It locks all that it reads. They then stay as they are, so the statement needs no snapshot to agree with it. */
        LOCKED,
        UNLOCKED
    }

    public boolean readsForeign() {
        return foreignRows != ForeignRows.NONE;
    }

    public boolean needsSnapshot() {
        return foreignRows == ForeignRows.UNLOCKED;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
