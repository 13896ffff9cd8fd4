package org.fedjdbc.rewrite.physical;

import java.util.List;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * One query for one server. As a slot, it is the relation that stands in for its rows at home.
 *
 *
 *
 */
public record Fragment(
        int number,
        Fetch fetch,
        Sql sql,
        List<Output> outputs,
        List<Table> tables,
        Size size,
        Estimate estimate,
        Use use)
        implements Slot {
    /**
     * What the home does with its rows.
     *
     * @param inputs how many its block joins, itself included
     * @param meetsHomeTables whether it is joined to any but other fragments
     * @param rescanned whether the home may look its rows up again and again, and so needs an index on them
     */
    public record Use(int inputs, boolean meetsHomeTables, boolean rescanned) {
        public static final Use READ = new Use(1, false, false);
    }

    /** How many rows it surely has at most. */
    public enum Size {
        SINGLE,
        /** They need no cursor. */
        FEW,
        ANY
    }

    /**
     * @param withoutKeys its rows if it is sent no keys
     * @param read the rows of its largest table
     */
    public record Estimate(double rows, double withoutKeys, double read) {
        private static final int LARGE = 100_000;

        public static Estimate of(double rows) {
            return new Estimate(rows, rows, rows);
        }
    }

    public Server server() {
        return fetch.server();
    }

    public boolean few() {
        return size != Size.ANY;
    }

    /** Whether the server is expected to work on many rows, and to return few. */
    public boolean isLikelyFew() {
        return estimate.read() >= Estimate.LARGE
                && estimate.rows() <= Math.min(Estimate.LARGE, estimate.read() / 4)
                && lock() == null;
    }

    public @Nullable RowLock lock() {
        return fetch.lock();
    }

    /**
     * @param name its name in the stand-in
     * @param origin names it in errors
     * @param options of the declared column, if it is one
     * @param joined whether the home matches it with other rows
     */
    public record Output(
            String name,
            SqlType type,
            String origin,
            @Nullable Options options,
            boolean joined) {
        public static Output of(Table table, int column, boolean joined) {
            Table.Field field = table.fields().get(column);
            return new Output(
                    field.name(),
                    field.type(),
                    "column \"%s\" of foreign table \"%s\"".formatted(field.name(), table),
                    field.declaration().options(),
                    joined);
        }

        public Output named(String other) {
            return new Output(other, type, origin, options, joined);
        }

        public static Output of(String name, SqlType type) {
            return new Output(name, type, "a computed column", null, false);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return number;
    }
}
