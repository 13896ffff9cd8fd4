package org.fedjdbc.conformance.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * All that the contract says a statement gives.
 *
 * @param errorClass the first two characters of the SQLState; null if it succeeded
 */
public record Answer(List<String> columns, List<String> rows, long count, String errorClass, String message) {
    public static Answer of(Connection connection, String sql, List<?> parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setQueryTimeout(30);
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            if (!statement.execute()) {
                return new Answer(List.of(), List.of(), statement.getUpdateCount(), null, "");
            }
            ResultSet result = statement.getResultSet();
            return new Answer(columns(result), rows(result), -1, null, "");
        } catch (SQLException e) {
            return failed(e);
        }
    }

    public static List<String> columns(ResultSet result) throws SQLException {
        ResultSetMetaData meta = result.getMetaData();
        List<String> columns = new ArrayList<>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            columns.add(meta.getColumnLabel(i) + " " + JDBCType.valueOf(meta.getColumnType(i)));
        }
        return columns;
    }

    public static Answer failed(SQLException e) {
        // DuckDB gives no SQLStates.
        return new Answer(
                List.of(),
                List.of(),
                -1,
                e.getSQLState() == null ? "??" : e.getSQLState().substring(0, 2),
                e.getMessage());
    }

    public static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    public static int update(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    public static List<String> rows(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                row.add(show(result.getObject(i)));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    public static String show(Object value) throws SQLException {
        if (value instanceof Double number && Double.isFinite(number)) {
            // A sum of floats depends on the order of its rows.
            return BigDecimal.valueOf(number)
                    .round(new MathContext(11))
                    .stripTrailingZeros()
                    .toString();
        } else if (value instanceof Blob blob) {
            return show(blob.getBytes(1, (int) blob.length()));
        }
        return value instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : value == null ? "NULL" : value.toString();
    }

    /** Without what the contract leaves open: the error's wording and, unless asked for, the order of rows. */
    Answer comparable(boolean ordered, UnaryOperator<String> fold) {
        Stream<String> folded = rows.stream().map(fold);
        return new Answer(columns, (ordered ? folded : folded.sorted()).toList(), count, errorClass, "");
    }

    public boolean agreesWith(Answer plain, boolean ordered, UnaryOperator<String> fold) {
        return ("??".equals(plain.errorClass) && errorClass != null)
                || comparable(ordered, fold).equals(plain.comparable(ordered, fold));
    }

    public String differenceFrom(Answer plain) {
        return "wanted %s, but got %s".formatted(plain.brief(this), brief(plain));
    }

    private String brief(Answer other) {
        if (errorClass != null) {
            return "error " + errorClass + " (" + message + ")";
        }
        List<String> own = new ArrayList<>(rows);
        other.rows.forEach(own::remove);
        return count >= 0
                ? "count " + count
                : "%d rows, such as %s%s"
                        .formatted(
                                rows.size(),
                                (own.isEmpty() ? rows : own).stream().limit(4).toList(),
                                columns.equals(other.columns) ? "" : " in " + columns);
    }
}
