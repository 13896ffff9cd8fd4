package org.fedjdbc.connectors.postgresql;

import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** The text of {@code money} follows the session's lc_monetary, so amounts travel as plain numbers. */
public final class PostgresMoney {

    private PostgresMoney() {}

    public static boolean is(SqlType type) {
        return type.is(Kind.OTHER) && type.toString().matches("(?i)(pg_catalog\\.)?money(\\[])*");
    }

    /** The value itself if its type is another. */
    static Sql asNumber(Sql value, SqlType type) {
        return is(type) ? Sql.format("CAST({0} AS " + numeric(type) + ")", value) : value;
    }

    /** Money from text. That of a file or a text column may have a currency sign, and is then read as the session does. */
    public static String read(String text, SqlType type) {
        String numbers = isArray(type) ? "^[][{}0-9.,:=NUL-]+$" : "^[0-9.-]+$";
        return "CASE WHEN %1$s ~ '%4$s' THEN CAST(CAST(%1$s AS %2$s) AS %3$s) ELSE CAST(%1$s AS %3$s) END"
                .formatted(text, numeric(type), type, numbers);
    }

    private static String numeric(SqlType money) {
        return isArray(money) ? "numeric[]" : "numeric";
    }

    private static boolean isArray(SqlType money) {
        return money.toString().endsWith("]");
    }
}
