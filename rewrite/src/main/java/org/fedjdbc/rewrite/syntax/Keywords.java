package org.fedjdbc.rewrite.syntax;

import java.util.Set;

/** The words that give a statement its structure. */
public final class Keywords {
    private static final Set<String> CLAUSES = Set.of(
            "from",
            "where",
            "group",
            "having",
            "window",
            "qualify",
            "order",
            "limit",
            "offset",
            "fetch",
            "for",
            "lock",
            "into",
            "union",
            "intersect",
            "except",
            "returning",
            "set",
            "on",
            "using",
            "with",
            "procedure");
    private static final Set<String> JOINS = Set.of(
            "join",
            "inner",
            "left",
            "right",
            "full",
            "cross",
            "natural",
            "straight_join",
            "semi",
            "anti",
            "asof",
            "positional");
    private static final Set<String> WITHIN_EXPRESSIONS =
            Set.of("as", "asc", "desc", "nulls", "when", "then", "else", "end", "rows", "range", "groups", "row", "do");
    private static final Set<String> AFTER_TABLE = Set.of(
            "use",
            "force",
            "ignore",
            "partition",
            "tablesample",
            "pivot",
            "unpivot",
            "values",
            "value",
            "select",
            "default",
            "overriding",
            "when");
    private static final Set<String> NEVER_TABLES = Set.of(
            "select", "with", "values", "table", "from", "into", "set", "update", "delete", "insert", "analyze",
            "column", "tables");

    private static final Set<String> TAKE_FROM = Set.of("select", "delete", "update", "merge", "show");

    private Keywords() {}

    public static boolean startsQuery(Token token) {
        return token.is("select") || token.is("with") || token.is("values") || token.is("table") || token.is("from");
    }

    static boolean isSetOperator(String word) {
        return word.equals("union") || word.equals("intersect") || word.equals("except") || word.equals("all");
    }

    static boolean neverNamesTable(Token token) {
        return NEVER_TABLES.contains(token.key());
    }

    static boolean startsClause(Token token) {
        return CLAUSES.contains(token.key());
    }

    static boolean endsExpression(Token token) {
        return CLAUSES.contains(token.key()) || JOINS.contains(token.key()) || WITHIN_EXPRESSIONS.contains(token.key());
    }

    /** Whether this token, after a table, is an alias written without AS. */
    public static boolean isTableAlias(Token token) {
        return token.isName()
                && !CLAUSES.contains(token.key())
                && !JOINS.contains(token.key())
                && !AFTER_TABLE.contains(token.key())
                && !token.is("as");
    }

    /** Whether it starts a statement in which FROM lists tables. */
    static boolean takesFrom(Token token) {
        return TAKE_FROM.contains(token.key());
    }
}
