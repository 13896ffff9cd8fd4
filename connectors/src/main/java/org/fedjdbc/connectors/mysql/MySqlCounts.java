package org.fedjdbc.connectors.mysql;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.LastCounts;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.SqlState;

/** {@code row_count()} and {@code found_rows()}. The count is restored only if the next statement asks for it. */
final class MySqlCounts implements LastCounts {
    private static final Pattern MAY_ASK = Pattern.compile("(?i)row_count|found_rows");

    private final Connection connection;
    private OptionalLong rowCount = OptionalLong.empty();
    private boolean foundRowsLost;

    MySqlCounts(Connection connection) {
        this.connection = connection;
    }

    /** The driver's own steps would come first. */
    @Override
    public void beforeForeign(Source statement) {
        if (statement.calls("row_count") || statement.calls("found_rows")) {
            throw Refusal.unsupported(
                    "A statement on foreign tables cannot use row_count() or found_rows(). Select the count first, and pass it as a parameter.");
        }
    }

    @Override
    public void afterForeign(Source statement, Jdbc.Work<Long> count) throws SQLException {
        rowCount = OptionalLong.of(count.run());
        // The home runs such a query itself, and last.
        foundRowsLost = !statement.hasWord("sql_calc_found_rows");
    }

    @Override
    public void beforeOwn(String sql, Grammar grammar, List<Command> commands) throws SQLException {
        if (rowCount.isEmpty() && !foundRowsLost) {
            return;
        }
        Source source = new Source(MAY_ASK.matcher(sql).find() ? sql : "", grammar);
        if (foundRowsLost && source.calls("found_rows")) {
            throw SqlState.UNSUPPORTED.exception(
                    "After a statement on foreign tables, found_rows() needs a query with SQL_CALC_FOUND_ROWS.");
        }
        if (rowCount.isPresent() && source.hasWord("row_count")) {
            restore(rowCount.getAsLong());
        }
        rowCount = OptionalLong.empty();
        foundRowsLost &= commands.stream().noneMatch(command -> command.kind() == Command.Kind.READ);
    }

    @Override
    public void transactionEnded() {
        rowCount = OptionalLong.empty();
    }

    /** Makes it look as if the session's last statement had changed so many rows or, for -1, had been a query. */
    private void restore(long count) throws SQLException {
        if (count <= 0) {
            Jdbc.execute(connection, count < 0 ? "SHOW WARNINGS" : "DO 0");
            return;
        }
        // The table cannot be dropped before the count has been read.
        String digit = IntStream.range(0, 10)
                .mapToObj(i -> "SELECT " + i + " AS d")
                .collect(joining(" UNION ALL ", "(", ") d"));
        List<Integer> places =
                IntStream.range(0, Long.toString(count).length()).boxed().toList();
        Jdbc.execute(connection, "DROP TEMPORARY TABLE IF EXISTS fed_count");
        Jdbc.execute(
                connection,
                "CREATE TEMPORARY TABLE fed_count (n bigint PRIMARY KEY) SELECT CONCAT(%s) + 0 AS n FROM %s LIMIT %d"
                        .formatted(
                                places.stream().map(place -> "d" + place + ".d").collect(joining(", ")),
                                places.stream().map(place -> digit + place).collect(joining(", ")),
                                count));
    }
}
