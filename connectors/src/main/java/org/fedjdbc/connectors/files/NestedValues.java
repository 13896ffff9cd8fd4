package org.fedjdbc.connectors.files;

import java.util.regex.Pattern;

/** Parquet's lists, structs and maps as text. Each method that takes a value takes DuckDB's SQL for it. */
final class NestedValues {
    private static final Pattern STRING_OR_SPECIAL = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|NaN|-?Infinity");

    private NestedValues() {}

    /** @param stored DuckDB's name for a type */
    static boolean isNested(String stored) {
        return isList(stored) || stored.matches("(?s)(STRUCT|MAP)\\(.*|VARIANT");
    }

    static boolean isList(String stored) {
        return stored.endsWith("[]");
    }

    static String json(String value) {
        return "CAST(to_json(" + value + ") AS VARCHAR)";
    }

    /** JSON has no NaN or infinities, which DuckDB writes bare. PostgreSQL's to_json makes strings of them. */
    static String validJson(String text) {
        return !text.contains("NaN") && !text.contains("Infinity")
                ? text
                : STRING_OR_SPECIAL
                        .matcher(text)
                        .replaceAll(token -> token.group().startsWith("\"") ? "$0" : "\"$0\"");
    }

    /** A list as PostgreSQL writes an array, with each element in quotes. */
    static String array(String list, String stored, boolean ofBytes) {
        String inner = stored.substring(0, stored.length() - "[]".length());
        String name = "e" + inner.length();
        String element = isList(inner)
                ? array(name, inner, ofBytes)
                : "'\"' || replace(replace(%s, '\\', '\\\\'), '\"', '\\\"') || '\"'"
                        .formatted(ParquetColumn.text(name, inner, ofBytes));
        return "'{' || array_to_string(list_transform(%s, lambda %s: coalesce(%s, 'NULL')), ',') || '}'"
                .formatted(list, name, element);
    }
}
