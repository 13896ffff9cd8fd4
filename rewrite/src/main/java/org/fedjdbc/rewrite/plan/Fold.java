package org.fedjdbc.rewrite.plan;

import java.util.List;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * A join whose key is used for nothing else. Keys of the dimension whose rows are otherwise the same can then give
 * way to one number for their class, on both sides, so that the home joins a few classes in place of many keys. It is
 * done only if the fetched rows turn out to suit it.
 */
public sealed interface Fold {
    Fragment dimension();

    /** The position of the dimension's key. */
    int key();

    /**
     * The other side is a fragment of partial results, which add up within a class.
     *
     * @param totals the positions of its counts and sums
     */
    record Fetched(
            Fragment dimension,
            int key,
            Fragment facts,
            int factKey,
            List<Integer> totals,
            @Nullable Ungrouped ungrouped)
            implements Fold {}

    /**
     * Another query for a fragment of partial results, in which each row is a group of its own. A server sends rows sooner than it
     * makes groups that are nearly as many.
     *
     * @param rows the size of the table
     */
    record Ungrouped(Sql sql, double rows) {}

    /** The other side is a table of the home, which looks its key up in a string of bytes. As a slot, it is the join's condition. */
    record AtHome(Fragment dimension, int key, Sql dimensionKey, Sql homeKey) implements Fold, Slot {
        public static final int MAX_CLASSES = 255;

        public Sql unfolded() {
            return Sql.format("({0} = {1})", dimensionKey, homeKey);
        }

        /** @param classes a byte for each key from {@code first} on; zero where there is no row */
        public Sql folded(HomeDialect home, byte[] classes, long first) {
            long last = first + (classes.length - 1);
            Sql inRange = homeKey.then(" BETWEEN " + first + " AND " + last);
            Sql found = home.byteAt(classes, homeKey.then(" - (" + first + ")")).orElseThrow();
            // The range stands on its own too, for an index on the home's key.
            return Sql.format("({0} AND {1} = CASE WHEN {0} THEN {2} END)", inRange, dimensionKey, found);
        }
    }
}
