package org.fedjdbc.connectors.mysql;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.physical.WritePlan;

/** See {@link Home#unchangedByReplace}. */
record MySqlReplace(WritePlan.Staged plan) {
    /** Numbers the proposed rows first. */
    String query(Connection connection, String proposed, String copy) throws SQLException {
        Jdbc.execute(connection, "SET @fed_row = 0");
        Jdbc.execute(
                connection,
                "UPDATE %s SET fed_row = (@fed_row := @fed_row + 1) LIMIT %d".formatted(proposed, Long.MAX_VALUE));
        List<Integer> key = plan.uniqueKeys().get(0);
        List<Integer> given = List.copyOf(plan.inserted().get(0));
        return """
                SELECT c.fed_row FROM (SELECT *, row_number() OVER w AS fed_turn, %s AS fed_repeats
                  FROM %s WHERE %s WINDOW w AS (PARTITION BY %s ORDER BY fed_row)) p
                LEFT JOIN %s c ON p.fed_turn = 1 AND %s AND %s WHERE p.fed_repeats OR c.fed_row IS NOT NULL LIMIT %d""".formatted(
                        each(given, same("%1$s", "lag(%1$s) OVER w"), " AND "),
                        proposed,
                        key.stream()
                                .map(column -> plan.destination().proposed(column, name(column)) + " IS NOT NULL")
                                .collect(joining(" AND ")),
                        each(key, "%s", ", "),
                        copy,
                        each(key, "p.%1$s = c.%1$s", " AND "),
                        each(given, same("p.%1$s", "c.%1$s"), " AND "),
                        Long.MAX_VALUE);
    }

    private static String same(String one, String other) {
        return "%1$s <=> %2$s AND CAST(%1$s AS BINARY) <=> CAST(%2$s AS BINARY)".formatted(one, other);
    }

    private String each(List<Integer> columns, String template, String separator) {
        return columns.stream().map(column -> template.formatted(name(column))).collect(joining(separator));
    }

    private String name(int column) {
        return plan.destination().home().quote(plan.destination().field(column).name());
    }
}
