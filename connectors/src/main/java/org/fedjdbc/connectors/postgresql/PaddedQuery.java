package org.fedjdbc.connectors.postgresql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.fedjdbc.exec.value.Widths;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.sql.Sql;

/**
 * Makes a count of rows bound their bytes. PostgreSQL fetches by count, its driver holds a whole fetch, and no row
 * tells how wide the next will be. So the server follows each row with a row of NULLs for every {@link #UNIT} bytes
 * in it, which the reader skips. Narrow rows have no such padding, and still come thousands at a time.
 */
final class PaddedQuery {
    private static final int UNIT = 512;
    private static final int SHORT_VALUE = 128;

    private final List<Fragment.Output> columns;
    private final boolean padded;

    PaddedQuery(List<Fragment.Output> columns) {
        this.columns = columns;
        this.padded = Widths.mayBeWide(columns) && columns.stream().anyMatch(PaddedQuery::isLong);
    }

    private static boolean isLong(Fragment.Output column) {
        return Widths.most(column.type()) > SHORT_VALUE;
    }

    boolean isPadded() {
        return padded;
    }

    /** @param maxRows zero for no limit; it applies only to a padded query, whose rows the driver cannot count */
    Sql around(Sql query, long maxRows) {
        if (!padded) {
            return query;
        }
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        StringJoiner units = new StringJoiner(" + ");
        for (int i = 0; i < columns.size(); i++) {
            String name = "fed_" + i;
            names.add(name);
            values.add("CASE WHEN fed_pad = 0 THEN " + name + " END");
            if (isLong(columns.get(i))) {
                // The server's column may be of any type, and its stored size may be a compressed one.
                units.add("coalesce(pg_catalog.octet_length(" + name + "::text), 0)");
            }
        }
        // The OFFSET keeps the query's expressions from being computed once more for their lengths.
        return Sql.text("SELECT " + values + ", nullif(fed_pad, 0) FROM (SELECT " + names
                        + ", pg_catalog.generate_series(0, (" + units + ") / " + UNIT
                        + ") AS fed_pad FROM (SELECT * FROM (")
                .then(query)
                .then(") fed_query (" + names + ")" + (maxRows > 0 ? " LIMIT " + maxRows : "")
                        + " OFFSET 0) fed_rows) fed_padded");
    }

    /** So many rows, with their padding, fit a fetch. */
    int rowsPerFetch(int most) {
        long width = columns.stream()
                .filter(column -> !(padded && isLong(column)))
                .mapToLong(column -> Widths.most(column.type()))
                .sum();
        return (int) Math.max(1, Math.min(most, Widths.FETCH_BYTES / Math.max(1, width + (padded ? UNIT : 0))));
    }

    boolean isPadding(ResultSet row) throws SQLException {
        return padded && row.getInt(columns.size() + 1) != 0;
    }
}
