package org.fedjdbc.rewrite.dialect;

import org.fedjdbc.rewrite.sql.Sql;

/**
 * How a home spells the few things for which products share no syntax, in SQL that the driver writes for it.
 *
 * @param limit the clause that ends a query, with {@code %d} for the number of rows
 * @param truth a condition that always holds
 * @param noTable what follows a select list that reads no table
 * @param prefix the start of text {@code {0}}, with {@code %d} for the number of characters
 */
public record Phrases(String limit, String truth, String noTable, String prefix) {
    /** With a space before it. */
    public String limit(long rows) {
        return " " + limit.replace("%d", Long.toString(rows));
    }

    /** A query that gives one row of these values. */
    public Sql select(Sql values) {
        return Sql.text("SELECT ").then(values).then(noTable);
    }

    public String select(String values) {
        return "SELECT " + values + noTable;
    }

    public String prefix(String text, int length) {
        return prefix.replace("%d", Integer.toString(length)).replace("{0}", text);
    }
}
