package org.fedjdbc.rewrite.dialect;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.catalog.DeclaredType;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.TableMentions;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * What SQL means on a home database, under one session's settings. Implementations are values, since they
 * are part of the key under which plans are cached.
 */
public interface HomeDialect {
    /** Where the homes' rules part ways. */
    enum Trait {
        /** A column may be named as {@code schema.alias.column}. */
        ALIASES_HAVE_SCHEMAS,
        /** The columns of a join by name follow the order of its outer table, which for RIGHT JOIN is the second. */
        JOINS_IN_OUTER_ORDER,
        /** The shared columns of a join by name stay where the first table has them, instead of going first. */
        JOINS_IN_PLACE,
        /** It takes an outer join with one empty side to have no rows, and so may misjudge a sum of counts above it. */
        MISCOUNTS_OUTER_JOINS,
        /** Conditions are numbers, and numbers are conditions. */
        NUMERIC_BOOLEANS,
        /** Integer arithmetic is done in 64 bits. */
        WIDE_ARITHMETIC,
        /** Each decimal value has its own scale, rather than its type's. */
        SCALE_PER_VALUE,
        /** An integer literal takes the narrowest type, and decimal arithmetic stops at 18 digits where it can. */
        NARROW_ARITHMETIC,
        /** CHAR values are padded, which shows in LIKE and in a comparison with other text. */
        PADDED_CHAR,
        NULLS_SORT_LOW,
        NULLS_SORT_HIGH,
        /** A select item's alias can be used inside an expression of another clause. */
        ALIASES_IN_EXPRESSIONS,
        /** A function call that has no alias is labelled with the function's name. */
        FUNCTIONS_NAME_COLUMNS,
        /** A label that is made from an item's text shows the values of its parameters. */
        LABELS_SHOW_PARAMETERS,
        /** Grouping by a table's key lets a query use its other columns. */
        GROUPS_BY_KEY,
        /** A grouped query may use all columns that follow from its groups, through keys and equalities, and no others. */
        GROUPS_BY_DEPENDENCE,
        /** A statement cannot open a temporary table twice, as two readers of one WITH query do. */
        OPENS_TEMPORARY_TABLES_ONCE,
        /** The OF of a locking clause cannot name a subquery, and so no stand-in. */
        LOCKS_ONLY_TABLES,
        /** Where IN must tell NULL from FALSE, a key that the home makes for a stand-in can cost the subquery a filter. */
        LOSES_FILTERS_UNDER_IN,
        /** The session cuts short the result of any query that has no limit of its own. */
        LIMITS_RESULTS,
        LIKE_ESCAPES_WITH_BACKSLASH,
        /** A subquery in FROM sees the tables to its left without saying LATERAL. */
        IMPLICIT_LATERAL,
        /** A quotient has more digits inside a statement than it shows, so it cannot be evaluated apart. */
        HIDDEN_DIGITS,
        /** An instant reads as a clock time in the session's zone, which does not always say which instant it is. */
        LOCAL_INSTANTS,
        /** Rows compare field by field, so that a NULL field can make the outcome unknown. */
        STANDARD_ROWS,
        /** A computed column's type depends on whether the plan stores it on the way, which LIMIT 0 prevents. */
        TYPES_FOLLOW_PLAN,
        /** A value that does not fit its column is an error, never cut to size. */
        STRICT_ASSIGNMENT,
        /** An INSERT that lists no columns may leave out the last ones. */
        SHORT_ROWS,
        /** A cursor over a query reads and locks just what INSERT ... SELECT would. */
        CURSORS,
        /** Inserting NULL asks for a generated key. */
        NULL_GENERATES_KEY,
        /** So does inserting 0. */
        ZERO_GENERATES_KEY,
        /** In WHERE, IS NULL finds the zero dates of a column that takes no NULL. */
        ZERO_DATES_PASS_FOR_NULL,
        /** It does so under OR, in HAVING and in the ON of an inner join too. */
        ZERO_DATES_PASS_WIDELY,
        /** A subquery in FROM may answer to its name under any schema. */
        SUBQUERIES_HAVE_ANY_SCHEMA,
        /** GROUP BY orders the result too, unless ORDER BY does. */
        SORTS_GROUPS,
        /** Under sql_safe_updates, a LIMIT alone does not let a DELETE pass. */
        SAFE_DELETES_NEED_WHERE,
        /** See {@link Trees#isUnsafeToMerge}. Stand-ins make the fault likelier than tables do. */
        MERGES_UNSAFELY,
        /** The planner guesses far too few rows for a filter on shipped rows. */
        UNDERESTIMATES_FILTERS
    }

    boolean has(Trait trait);

    Grammar grammar();

    /** Refuses those of the home's own forms in which nothing can stand in for a foreign table. */
    default void checkMentions(Source source, Map<TableMentions.Mention, Table> foreign) {}

    /** The catalog that the home's driver would name for a result column of this table. */
    default String catalogOf(Table table) {
        return "";
    }

    /** What a query ends in so as to give all its rows, whatever limit the session sets. */
    default String unlimited() {
        return has(Trait.LIMITS_RESULTS) ? " LIMIT " + Long.MAX_VALUE : "";
    }

    /** A column's name, in the form in which two such names are compared. */
    String fold(Name name);

    /** The same for the name of a table, schema or alias. */
    default String foldTable(Name name) {
        return fold(name);
    }

    /** The same for the name of a WITH query. */
    default String foldCommonTable(Name name) {
        return foldTable(name);
    }

    default boolean isSameCommonTable(Name one, Name other) {
        return foldCommonTable(one).equals(foldCommonTable(other));
    }

    /** A name as the home would store and report it. */
    default String stored(Name name) {
        return name.text();
    }

    default String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The schemas in which a bare name is looked for, in order and folded. */
    List<String> searchPath();

    /** A schema by which tables that are declared without one can always be named. */
    default String defaultSchema() {
        return "";
    }

    /** Whether a bare name finds one of the home's own tables in this schema of the search path. */
    default boolean hasOwnTable(String schema, String table) {
        return false;
    }

    /** The hidden column that holds the address of a table's row. */
    default Optional<String> rowAddress() {
        return Optional.empty();
    }

    /** The meaning of a declared type. */
    SqlType resolve(DeclaredType declared);

    /** The collation of literals and parameters. */
    Collation literalCollation();

    /** The type as a column definition spells it, with its collation. */
    String spell(SqlType type);

    /** The name that {@link org.fedjdbc.rewrite.bind.Functions} knows an operator or function by, if it is one of them. */
    String commonName(String written);

    /** The result type of {@code sum}, {@code avg} or {@code extract}, which varies from home to home. */
    SqlType resultType(String function, SqlType argument);

    /** The type of a computed string of at most {@code length} characters. */
    default SqlType computedText(int length, Collation collation) {
        return SqlType.text(collation);
    }

    /** Gives a sum of partial results the type that the original aggregate had. */
    default String cast(String expression, SqlType type) {
        return "CAST(" + expression + " AS " + spell(type) + ")";
    }

    /** What {@code avg} gives, from a sum and a count. */
    String average(String sum, String count, SqlType type);

    /** The expression as a {@code to}, if that is how the home compares it with one. It must give a value that is not portable where that is in doubt. */
    Optional<Sql> convertForComparison(Sql expression, SqlType from, SqlType to);

    /** An expression in the form in which the home's JDBC driver delivers it unharmed. */
    default Sql transport(Sql value, SqlType type) {
        return value;
    }

    /**
     * A condition that is true if {@code query} has no rows, and otherwise raises an error. Nothing for a home on which
     * every transaction has one snapshot, since that is used instead.
     */
    default Optional<Sql> failIfAny(Sql query) {
        return Optional.empty();
    }

    default Sql notDistinct(Sql left, Sql right) {
        return Sql.format("({0}) IS NOT DISTINCT FROM {1}", left, right);
    }

    default Sql notIn(Sql value, List<Slot> list, SqlType type) {
        return Sql.format(
                "({0}) NOT IN ({1})",
                value, Sql.join(", ", list.stream().map(Sql::slot).toList()));
    }

    /** What follows the name of a scratch table, for its rows to come in the order in which they were inserted. */
    default String inInsertionOrder() {
        return "";
    }

    /** What follows a query, for it to see the rows that a write in its place would. */
    default String asWritesSee() {
        return "";
    }

    /** What follows the table of a query, for it to fail unless each of these gives one value for each row. */
    default Sql requireScalars(List<Sql> expressions) {
        return Sql.text("");
    }
}
