package org.fedjdbc.exec.spi;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** The columns and keys of a temporary table at home. */
public record TableShape(List<Column> columns, List<List<String>> uniqueKeys) {
    /** @param defaultValue in the home's SQL */
    public record Column(
            String name,
            SqlType type,
            boolean notNull,
            @Nullable String defaultValue) {
        public static Column of(String name, SqlType type) {
            return new Column(name, type, false, null);
        }

        public String definition(StagingArea dock) {
            String nullable = dock.definition(name, type);
            return (notNull ? nullable.replaceFirst("NULL$", "NOT NULL") : nullable)
                    + (defaultValue == null ? "" : " DEFAULT " + defaultValue);
        }
    }

    /** What CREATE TABLE takes between its parentheses. */
    public String definitions(StagingArea dock) {
        return Stream.concat(
                        columns.stream().map(column -> column.definition(dock)),
                        uniqueKeys.stream()
                                .map(key -> key.stream()
                                        .map(dock.dialect()::quote)
                                        .collect(joining(", ", "UNIQUE (", ")"))))
                .collect(joining(", "));
    }
}
