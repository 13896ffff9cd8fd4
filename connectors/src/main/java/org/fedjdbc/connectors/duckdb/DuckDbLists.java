package org.fedjdbc.connectors.duckdb;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.type.SqlType;

/** Arrays travel in PostgreSQL's notation, which DuckDB's casts do not read. */
final class DuckDbLists {
    private static final Pattern TOKEN =
            Pattern.compile("(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"|[{}]|[^,{}\"\\s](?:[^,{}\"]*[^,{}\"\\s])?");

    private DuckDbLists() {}

    /** Any other text stays as it is. */
    static String text(String text, SqlType type) {
        String spelling = String.valueOf(type.spelling());
        if (!text.startsWith("{") || !spelling.endsWith("]")) {
            return text;
        }
        boolean ofBytes = spelling.matches("(?is)(blob|bytea)\\b.*");
        return TOKEN.matcher(text).replaceAll(token -> Matcher.quoteReplacement(token(token.group(), ofBytes)));
    }

    private static String token(String token, boolean ofBytes) {
        if (token.equals("{") || token.equals("}")) {
            return token.equals("{") ? "[" : "]";
        } else if (!token.startsWith("\"")) {
            return token.equalsIgnoreCase("NULL") ? token : '"' + token + '"';
        }
        // PostgreSQL writes \x once, and DuckDB before each byte.
        return ofBytes && token.startsWith("\"\\\\x")
                ? token.replace("\\\\x", "").replaceAll("\\p{XDigit}{2}", "\\\\\\\\x$0")
                : token;
    }
}
