package org.fedjdbc.connectors.postgresql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.PagedCursor;
import org.fedjdbc.exec.spi.RowReader;
import org.fedjdbc.exec.spi.StagingArea;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.jspecify.annotations.Nullable;

/** A cursor in a transaction of a PostgreSQL home, whose pages have a bounded size in bytes. */
final class PostgresCursor implements PagedCursor {

    private static final String NAME = "fed_source";
    private static final int FIRST_PAGE = 1000;
    private static final int LARGEST_PAGE = 5000;

    private final Home home;
    private final Connection connection;
    private final List<Fragment.Output> columns;
    private final PaddedQuery padding;
    private int most = FIRST_PAGE;

    PostgresCursor(Home home, Connection connection, List<Fragment.Output> columns) {
        this.home = home;
        this.connection = connection;
        this.columns = columns;
        this.padding = new PaddedQuery(columns);
    }

    static void scan(Home home, String query, List<Fragment.Output> columns, StagingArea staging, RowBuffer into)
            throws SQLException {
        if (columns.stream().noneMatch(column -> column.type().is(Kind.OTHER))) {
            read(home, query, columns, staging, into);
            return;
        }
        // Such values leave as text, which another session must read as this one wrote it.
        String[] own = restyle(staging.connection(), "postgres", "3", "hex");
        try {
            read(home, query, columns, staging, into);
        } finally {
            if (!PostgresValues.hasFailed(staging.connection())) {
                restyle(staging.connection(), own);
            }
        }
    }

    /** Sets the styles of intervals, floats and bytes until the transaction ends, and returns those that it had. */
    private static String[] restyle(Connection connection, String... styles) throws SQLException {
        return Jdbc.query(connection, """
                SELECT old, set_config(name, style, true) FROM (
                  SELECT name, style, current_setting(name) AS old
                  FROM (VALUES ('intervalstyle', ?), ('extra_float_digits', ?), ('bytea_output', ?)) wanted (name, style) OFFSET 0) styles""", row -> row.getString(1), styles).toArray(String[]::new);
    }

    private static void read(
            Home home, String query, List<Fragment.Output> columns, StagingArea staging, RowBuffer into)
            throws SQLException {
        try (Statement statement = staging.connection().createStatement();
                PostgresCursor cursor = new PostgresCursor(home, staging.connection(), columns)) {
            statement.execute(cursor.declaration(Sql.text(query)).toString());
            for (boolean more = true; more; ) {
                staging.checkpoint();
                Page page = cursor.fetch(statement);
                into.addAll(page.rows()::poll);
                more = !page.isLast();
            }
        }
    }

    @Override
    public Sql declaration(Sql query) {
        return Sql.text("DECLARE " + NAME + " NO SCROLL CURSOR FOR ").then(padding.around(exactly(query), 0));
    }

    private Sql exactly(Sql query) {
        List<Sql> names = IntStream.range(0, columns.size())
                .mapToObj(i -> Sql.text("fed_" + i))
                .toList();
        List<Sql> values = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        PostgresHomeDialect.exactly(names.get(i), columns.get(i).type()))
                .toList();
        return values.equals(names)
                ? query
                : Sql.format(
                        "SELECT {0} FROM ({1}) fed_exact ({2})", Sql.join(", ", values), query, Sql.join(", ", names));
    }

    @Override
    public Page fetch(Statement statement) throws SQLException {
        int size = padding.rowsPerFetch(most);
        most = LARGEST_PAGE;
        Queue<@Nullable Object[]> rows = new ArrayDeque<>();
        long bytes = 0;
        int count = 0;
        try (ResultSet result = statement.executeQuery("FETCH " + size + " FROM " + NAME)) {
            RowSource reader = new RowReader(result, columns, home, home);
            for (Object[] row = reader.next(); row != null; row = reader.next(), count++) {
                if (!padding.isPadding(result)) {
                    rows.add(row);
                    bytes += RowBuffer.weigh(row);
                }
            }
        }
        return new Page(rows, bytes, count < size);
    }

    @Override
    public void close() {
        Jdbc.attempt("close a cursor", () -> Jdbc.execute(connection, "CLOSE " + NAME));
    }
}
