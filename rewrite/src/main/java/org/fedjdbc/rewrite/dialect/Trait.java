package org.fedjdbc.rewrite.dialect;

/** One rule of SQL that a home has or lacks. Shared code asks for the rule that it needs, never for one that marks a product. */
public enum Trait {
    // Names and labels

    /** A column may be named as {@code schema.alias.column}. */
    ALIASES_HAVE_SCHEMAS,
    /** A subquery in FROM may answer to its name under any schema. */
    SUBQUERIES_HAVE_ANY_SCHEMA,
    /** A select item's alias can be used inside an expression of another clause. */
    ALIASES_IN_EXPRESSIONS,
    /** A subquery in FROM sees the tables to its left without saying LATERAL. */
    IMPLICIT_LATERAL,
    /** A table's name is a value: its whole row. */
    WHOLE_ROWS,
    /** An enum is a type with a name, by which the home can be asked for its labels. */
    NAMED_ENUMS,
    /** The columns of a join by name follow the order of its outer table, which for RIGHT JOIN is the second. */
    JOINS_IN_OUTER_ORDER,
    /** A locking clause takes the rows that are sorted, and not only those that a limit keeps. */
    LOCKS_BEFORE_SORTING,
    /** The shared columns of a join by name stay where the first table has them, instead of going first. */
    JOINS_IN_PLACE,
    /** A function call that has no alias is labelled with the function's name. */
    FUNCTIONS_NAME_COLUMNS,
    /** A label that is made from an item's text shows the values of its parameters. */
    LABELS_SHOW_PARAMETERS,

    // Types

    /** Conditions are numbers, and numbers are conditions. */
    NUMERIC_BOOLEANS,
    /** A {@code bit(1)} compares as a number. */
    BITS_ARE_NUMBERS,
    /** An integer literal takes the narrowest type that holds it, and so does not act as a parameter would. */
    INTEGER_LITERALS_ADAPT,
    /** Arithmetic on doubles overflows to infinity instead of failing. */
    DOUBLES_OVERFLOW,
    /** Each decimal value has its own scale, rather than its type's. */
    SCALE_PER_VALUE,
    /** A quotient has more digits inside a statement than it shows, so it cannot be evaluated apart. */
    HIDDEN_DIGITS,
    /** CHAR values are padded, which shows in LIKE and in a comparison with other text. */
    PADDED_CHAR,
    /** An instant reads as a clock time in the session's zone, which does not always say which instant it is. */
    LOCAL_INSTANTS,
    /** A computed column's type depends on whether the plan stores it on the way, which LIMIT 0 prevents. */
    TYPES_FOLLOW_PLAN,

    // Conditions

    /** Rows compare field by field, so that a NULL field can make the outcome unknown. */
    STANDARD_ROWS,
    /** BETWEEN brings all three operands to one type, and so may compare a pair otherwise than on its own. */
    BETWEEN_HAS_ONE_TYPE,
    LIKE_ESCAPES_WITH_BACKSLASH,
    /** In WHERE, IS NULL finds the zero dates of a column that takes no NULL. */
    ZERO_DATES_PASS_FOR_NULL,
    /** It does so under OR, in HAVING and in the ON of an inner join too. */
    ZERO_DATES_PASS_WIDELY,

    // Queries

    /** Grouping by a table's key lets a query use its other columns. */
    GROUPS_BY_KEY,
    /** A grouped query may use all columns that follow from its groups, through keys and equalities, and no others. */
    GROUPS_BY_DEPENDENCE,
    /** GROUP BY orders the result too, unless ORDER BY does. */
    SORTS_GROUPS,
    /** The session cuts short the result of any query that has no limit of its own. */
    LIMITS_RESULTS,
    /** A statement cannot open a temporary table twice, as two readers of one WITH query do. */
    OPENS_TEMPORARY_TABLES_ONCE,
    /** The OF of a locking clause cannot name a subquery, and so no stand-in. */
    LOCKS_ONLY_TABLES,
    /** It takes an outer join with one empty side to have no rows, and so may misjudge a sum of counts above it. */
    MISCOUNTS_OUTER_JOINS,

    // Writes

    /** A value that does not fit its column is an error, never cut to size. */
    STRICT_ASSIGNMENT,
    /** Under IGNORE, or without {@link #STRICT_ASSIGNMENT}, it cuts a value to size and stores a zero for a forbidden NULL. */
    ADJUSTS_VALUES,
    /** Any text, and not only a literal, converts to the type of the column that it is assigned to. */
    ASSIGNS_TEXT_FREELY,
    /** A row's columns get their values from left to right, and a later value sees the earlier ones. */
    ASSIGNS_IN_ORDER,
    /** An INSERT that lists no columns may leave out the last ones. */
    SHORT_ROWS,
    /** The table of an INSERT, or of a DELETE from one table, may not have an alias. */
    TARGETS_TAKE_NO_ALIAS,
    /** An upsert's conflict clause sees the tables of its query. */
    UPSERTS_SEE_SOURCE,
    /** An upsert's count tells whether a row really changed. */
    UPSERTS_COUNT_CHANGES,
    /** Under sql_safe_updates, a LIMIT alone does not let a DELETE pass. */
    SAFE_DELETES_NEED_WHERE,
    /** A cursor over a query reads and locks just what INSERT ... SELECT would. */
    CURSORS,

    // Generated keys

    /** Inserting NULL asks for a generated key. */
    NULL_GENERATES_KEY,
    /** So does inserting 0. */
    ZERO_GENERATES_KEY,
    /** The first key that an INSERT generates is all that the session remembers, and all that its driver reports as keys. */
    REPORTS_INSERT_ID
}
