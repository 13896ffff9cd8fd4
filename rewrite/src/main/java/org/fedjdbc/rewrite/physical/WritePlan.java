package org.fedjdbc.rewrite.physical;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/** How to run a statement that changes a table. */
public sealed interface WritePlan {
    /** The table is the home's, and foreign ones are only read. */
    record AtHome(Plan plan) implements WritePlan {}

    /**
     * One statement on the table's server does it all.
     *
     * @param generatesKeys whether the server draws a number that the home would remember
     */
    record Direct(PlanTree tree, Destination destination, Sql sql, boolean generatesKeys) implements WritePlan {
        /** Whether the home must learn the first generated key. */
        public boolean reportsKey() {
            return generatesKeys && destination.home().has(Trait.REPORTS_INSERT_ID);
        }
    }

    /**
     * INSERT of the rows of a query on the home, which need no converting.
     *
     * @param columns the table's column for each of the query's
     */
    record Streamed(PlanTree tree, Destination destination, List<Integer> columns, Sql query) implements WritePlan {}

    /**
     * INSERT of values that are at hand.
     *
     * @param rows with a value for each column of the table; none where the server's default applies
     */
    record Values(
            PlanTree tree,
            Destination destination,
            List<List<Optional<Slot>>> rows,
            @Nullable Readback readback) implements WritePlan {}

    /**
     * The home runs the user's statement on a temporary copy of the rows that it concerns, so that every conversion,
     * count and clause means what it always does. The differences then go to the server by key.
     *
     * @param proposal for an upsert, the step before: it leaves the rows to be inserted in {@link Scratch#PROPOSED}
     * @param existing the fragment that fills {@link Scratch#COPY}; null for a plain INSERT
     * @param uniqueKeys those that the copy must enforce
     * @param inserted for each new row in turn, the columns that it has values for; the last entry serves all later rows
     * @param assigned the columns that an updated row gets, each with whether it gets the server's default
     * @param returnsAtHome whether the home's statement itself gives the RETURNING rows
     * @param trusted the columns that such a RETURNING takes as they were, so that the server must not change them
     * @param unknownWhenNew the columns that the conflict clause cannot read of a row which the statement inserted
     */
    record Staged(
            Destination destination,
            @Nullable Plan proposal,
            Plan plan,
            @Nullable Fragment existing,
            List<List<Integer>> uniqueKeys,
            List<Set<Integer>> inserted,
            Map<Integer, Boolean> assigned,
            @Nullable Readback readback,
            boolean returnsAtHome,
            List<Integer> trusted,
            List<Integer> unknownWhenNew)
            implements WritePlan {}

    /** The temporary tables of a {@link Staged} write. */
    enum Scratch implements Slot {
        PROPOSED,
        COPY;

        /** Numbers the rows that were copied from the server. New rows have none. */
        public static final String ROW = "fed_row";

        /** Set in the rows that the statement updated. */
        public static final String TOUCHED = "fed_touched";

        /** Rises with each row that an upsert inserts where the home has a {@link HomeDialect#risingNumber}. */
        public static final String PLACE = "fed_place";
    }

    /** A value that is assigned to a column. The plan holds only if the column can take it unchanged. */
    record Assigned(Slot value, Destination destination, int column) implements Slot {}

    /**
     * A RETURNING list, for the home to compute from the rows as the server stored them.
     *
     * @param check a clause that keeps every row, but fails if the list has what only a query may have
     */
    record Readback(Sql selectList, String alias, Sql check) {
        public Readback(Sql selectList, String alias) {
            this(selectList, alias, Sql.text(""));
        }
    }
}
