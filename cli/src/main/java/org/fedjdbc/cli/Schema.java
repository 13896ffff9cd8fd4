package org.fedjdbc.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Spelling;
import org.fedjdbc.exec.spi.Jdbc;
import org.jspecify.annotations.Nullable;

/** The tables and columns that the shell shows and completes, home and foreign alike. */
final class Schema {

    record Entry(@Nullable String catalog, @Nullable String schema, String name, String type) {
        /** The schema, or on MySQL the database. */
        String owner() {
            return requireNonNullElse(schema, requireNonNullElse(catalog, ""));
        }
    }

    record Listing(List<String> labels, List<List<String>> rows) {
        void print(PrintWriter out) {
            new TablePrinter(labels, out).print(rows);
        }
    }

    private static final Pattern HIDDEN_TYPE = Pattern.compile(".*(SYSTEM|INDEX|SEQUENCE|TYPE|TOAST).*");
    private static final Pattern DOT_OUTSIDE_QUOTES = Pattern.compile("\\.(?=([^\"`]*[\"`][^\"`]*[\"`])*[^\"`]*$)");

    private final Connection connection;
    private @Nullable List<Entry> tables;
    private String current = "";
    private String quote = "\"";
    private String plainName = "";

    Schema(Connection connection) {
        this.connection = connection;
    }

    /** Any statement may change the tables, or the current schema. */
    void forget() {
        tables = null;
    }

    List<Entry> tables() throws SQLException {
        if (tables == null) {
            DatabaseMetaData database = connection.getMetaData();
            current = requireNonNullElse(connection.getSchema(), requireNonNullElse(connection.getCatalog(), ""));
            quote = database.getIdentifierQuoteString();
            plainName = "[%s_][%1$s_\\d]*"
                    .formatted(
                            database.storesUpperCaseIdentifiers()
                                    ? "A-Z"
                                    : database.storesLowerCaseIdentifiers() ? "a-z" : "A-Za-z");
            tables = Jdbc.rows(
                            database.getTables(null, null, "%", null),
                            row -> new Entry(
                                    row.getString("TABLE_CAT"),
                                    row.getString("TABLE_SCHEM"),
                                    row.getString("TABLE_NAME"),
                                    requireNonNullElse(row.getString("TABLE_TYPE"), "SYSTEM")))
                    .stream()
                    .filter(table -> !HIDDEN_TYPE.matcher(table.type()).matches())
                    .sorted(Comparator.comparing(Entry::owner).thenComparing(Entry::name))
                    .toList();
        }
        return tables;
    }

    /** Prefers the current schema, and then the exact spelling. */
    Optional<Entry> find(@Nullable String owner, String name) throws SQLException {
        return tables().stream()
                .filter(table -> table.name().equalsIgnoreCase(name)
                        && (owner == null || table.owner().equalsIgnoreCase(owner)))
                .max(Comparator.comparing((Entry table) -> table.owner().equals(current))
                        .thenComparing(table -> table.name().equals(name)));
    }

    /** As it has to be typed. */
    String spell(String name) {
        return name.matches(plainName) ? name : quote + name.replace(quote, quote + quote) + quote;
    }

    String spell(Entry table, boolean qualified) {
        return (qualified || !table.owner().equals(current) ? spell(table.owner()) + "." : "") + spell(table.name());
    }

    List<String> columnNames(Entry table) throws SQLException {
        return columns(table).stream().map(column -> column.get(0)).toList();
    }

    /** Each column's name, type, nullability and default. */
    private List<List<String>> columns(Entry table) throws SQLException {
        List<List<String>> columns = new ArrayList<>();
        try (ResultSet row = connection.getMetaData().getColumns(table.catalog(), table.schema(), table.name(), "%")) {
            while (row.next()) {
                // The names were taken as patterns, in which _ matches anything.
                if (table.name().equals(row.getString("TABLE_NAME"))
                        && Objects.equals(table.schema(), row.getString("TABLE_SCHEM"))) {
                    columns.add(List.of(
                            row.getString("COLUMN_NAME"),
                            type(row),
                            row.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls ? "not null" : "",
                            requireNonNullElse(row.getString("COLUMN_DEF"), "")));
                }
            }
        }
        return columns;
    }

    private static String type(ResultSet column) throws SQLException {
        String name = column.getString("TYPE_NAME");
        int size = column.getInt("COLUMN_SIZE");
        if (size <= 0 || !name.matches("(?i)(var|bp)?(char|binary)|numeric|decimal") || size == Integer.MAX_VALUE) {
            return name;
        }
        return name + "(" + size
                + (Format.isNumber(column.getInt("DATA_TYPE")) ? "," + column.getInt("DECIMAL_DIGITS") : "") + ")";
    }

    Listing listing() throws SQLException {
        return new Listing(
                List.of("schema", "table", "type"),
                tables().stream()
                        .map(table -> List.of(
                                table.owner(), table.name(), table.type().toLowerCase(Locale.ROOT)))
                        .toList());
    }

    Listing description(String typed) throws SQLException {
        List<String> parts = DOT_OUTSIDE_QUOTES
                .splitAsStream(typed)
                .map(part -> part.replaceAll("^[\"`]|[\"`]$", ""))
                .toList();
        String name = parts.isEmpty() ? typed : parts.get(parts.size() - 1);
        List<String> known = tables().stream().map(Entry::name).toList();
        Entry table = find(parts.size() > 1 ? parts.get(parts.size() - 2) : null, name)
                .orElseThrow(() -> new SQLException(
                        "There is no table %s.%s".formatted(typed, Spelling.hint(name, known)), "42P01"));
        List<String> key = Jdbc.rows(
                connection.getMetaData().getPrimaryKeys(table.catalog(), table.schema(), table.name()),
                row -> row.getString("COLUMN_NAME"));
        return new Listing(
                List.of("column", "type", "nullable", "default", "key"),
                columns(table).stream()
                        .map(column -> Stream.concat(
                                        column.stream(), Stream.of(key.contains(column.get(0)) ? "primary" : ""))
                                .toList())
                        .toList());
    }
}
