package org.fedjdbc.rewrite.dialect;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * Whether and how a server can spell a meaning. Where that is in doubt, the answer is a {@link Spelling} or an
 * obstacle. A method that returns SQL is asked only about what has been admitted. A dialect is assumed to support
 * nothing that it does not state.
 */
public interface RemoteDialect {
    enum Ability {
        /** Joins, subqueries, grouping, ordering, limits and UNION. Without it, only filters on one table are sent. */
        QUERIES,
        FULL_JOIN,
        INTERSECT_AND_EXCEPT,
        INTERSECT_AND_EXCEPT_ALL,
        WINDOWS,
        /** DISTINCT may follow a window function. MariaDB can then lose rows. */
        DISTINCT_WINDOWS,
        NULLS_FIRST_AND_LAST,
        INSERT_RETURNING,
        /** Any subquery may be correlated, compare several values, or stand in an ON. Without it, see {@link Trees#isPlainSearch}. */
        ANY_SUBQUERY,
        /** See {@link Trees#isUnsafeToMerge}. */
        MERGE_ANY_SUBQUERY,
        /** IN is unknown, not false, whenever its subquery has a NULL and no match. MariaDB forgets the NULL if the value would not fit the subquery's column. */
        STANDARD_IN,
        /** An UPDATE or DELETE may read its own table again. */
        READ_CHANGED_TABLE,
        /** Each decimal value has its own scale, as on a PostgreSQL home. */
        SCALE_PER_VALUE,
        /** A char may meet a varchar, and a date a timestamp, in set operations and IN. */
        MIXED_TYPES,
        /** A query that aggregates without GROUP BY may also select a subquery. */
        SUBQUERY_BESIDE_TOTAL,
        /** HAVING may test a minimum or maximum of all rows. MariaDB skips the test if an index tells it that there are none. */
        FILTERED_EXTREMES,
        /** One INSERT may have several rows of values. */
        MANY_ROWS,
        /** An UPDATE or DELETE may join other tables. */
        JOINED_CHANGES,
        /** A locking clause may follow a limit. */
        PAGED_LOCKS,
        /** Rows that are sorted, and then left out by a limit, are not locked. */
        LOCKS_AFTER_SORTING,
        /** See {@link #inRows}. */
        ROW_LISTS,
        /** See {@link #pairs}. */
        KEY_TABLES,
        /** A WITH query that has several readers is computed once. */
        SHARED_WITH
    }

    boolean can(Ability ability);

    /** The dialect for reads that a write draws on, if they can lock what they read. */
    default RemoteDialect lockingSources() {
        return this;
    }

    /** What ends each SELECT that has no locking clause of its own. */
    default String sourceLock() {
        return "";
    }

    /** Whether it is written to by INSERT, UPDATE and DELETE. If not, rows can only be appended, or all removed. */
    default boolean runsDml() {
        return true;
    }

    /** The hidden column by which a locked row can be found again, in the tables that have it. */
    default Optional<String> rowAddress() {
        return Optional.empty();
    }

    /** The most values that one statement may bind. */
    int maxValues();

    /** The most tables that one SELECT may join. */
    default int maxJoined() {
        return Integer.MAX_VALUE;
    }

    /** A column as a value of its declared type, fit to compute with. */
    Spelling column(RemoteColumn actual, SqlType declared);

    /** A column as it is fetched. It need not be of the declared type yet. */
    default Sql fetch(Sql reference, RemoteColumn actual, SqlType declared) {
        return transport(reference, actual.type());
    }

    /** An expression in the form in which the server's JDBC driver delivers it unharmed. */
    default Sql transport(Sql value, SqlType type) {
        return value;
    }

    /** An expression in the form in which it is assigned to a column. */
    default Spelling stored(SqlType type) {
        return Spelling.AS_IS;
    }

    /** Why the column could change a value that the server computes, without an error. */
    default Optional<String> obstacleToStoring(RemoteColumn column) {
        return Optional.empty();
    }

    /** A bound value that is assigned to this column. */
    default Sql cell(Sql marker, RemoteColumn column) {
        return marker;
    }

    /** A bound value that finds a row by this column. */
    default Sql key(Sql marker, RemoteColumn column) {
        return marker;
    }

    /**
     * The test by which a row is found, of a column {@code {0}} and a bound value {@code {1}}.
     *
     * @param exactly whether it must tell apart the spellings that the column's collation does not
     */
    default Spelling keyTest(RemoteColumn column, SqlType declared, boolean exactly) {
        Spelling subject = exactly ? collate(Collation.CODE_POINTS, Collation.Use.EQUALITY, null) : Spelling.AS_IS;
        return subject.obstacle().isPresent()
                ? subject
                : Spelling.of(sql -> Sql.format("{0} = {1}", subject.apply(sql.get(0)), key(sql.get(1), column)));
    }

    /** A condition where a value is wanted. */
    default Spelling asValue() {
        return Spelling.AS_IS;
    }

    /** A truth value where a condition is wanted. */
    default Spelling asCondition() {
        return Spelling.AS_IS;
    }

    /** A column as the argument of COUNT. */
    default Spelling counted(RemoteColumn column) {
        return Spelling.AS_IS;
    }

    /** Why the server would get wrong a value, call, aggregate, window or subquery that it could spell. */
    default Optional<String> obstacle(Scalar scalar, Bounds bounds) {
        return Optional.empty();
    }

    /** Why it would bring values to one type wrongly, in a set operation or for IN. */
    default Optional<String> obstacleToMixing(List<Scalar> values, Bounds bounds) {
        return Optional.empty();
    }

    /** Why it would group or sort a value wrongly. */
    default Optional<String> obstacleToComparing(Scalar value) {
        return Optional.empty();
    }

    /** Why an expression of this many terms cannot be written more than once. Each level of nesting would multiply it. */
    default Optional<String> obstacleToRepeating(long terms) {
        return Optional.empty();
    }

    /** A value as the argument of SUM. */
    default Spelling summand(SqlType type) {
        return Spelling.AS_IS;
    }

    /** Why it gets an expression right only as the operand of a call. */
    default Optional<String> obstacleToResult(Scalar scalar) {
        return Optional.empty();
    }

    /** A bound value in the server's own comparison with a column that is {@code declared} otherwise. */
    default Sql ownValue(Sql marker, SqlType type, SqlType declared) {
        return value(marker, type);
    }

    /** A bound value, typed so that the server does not have to guess. */
    default Sql value(Sql marker, SqlType type) {
        return marker;
    }

    /**
     * Text that compares as {@code collation} does.
     *
     * @param plain the column, if the text is a bare one and meets only values and columns like it
     */
    Spelling collate(Collation collation, Collation.Use use, @Nullable RemoteColumn plain);

    /** The longest text, in characters, that the server sorts by all of. */
    default int maxSortedLength() {
        return Integer.MAX_VALUE;
    }

    /** What the dialect's {@link Operations} list for a call that has met no {@link #obstacle}. */
    Spelling call(Scalar.Call call);

    /** An IN list of bound values. */
    default Sql in(Sql subject, List<Slot> values, SqlType type) {
        return Sql.format(
                "({0} IN ({1}))",
                subject,
                Sql.join(
                        ", ",
                        values.stream().map(slot -> value(Sql.slot(slot), type)).toList()));
    }

    /** @param columns for each part of the key, its values */
    default Sql inRows(List<Sql> key, List<List<Slot>> columns, List<SqlType> types) {
        return StandardSql.inRows(key, columns, (part, marker) -> value(marker, types.get(part)));
    }

    /** An item of FROM, up to its alias, with these numbers in its columns {@code k} and {@code g}. */
    default Sql pairs(long[] keys, long[] groups) {
        throw new UnsupportedOperationException();
    }

    /** How many values {@link #in} binds for a list of this length. */
    default int valuesInList(int length) {
        return length;
    }

    /** @param op a comparison with the column on its left, IN or LIKE */
    default Fidelity fidelity(RemoteColumn column, SqlType declared, Op op) {
        return Fidelity.NONE;
    }

    /** Whether NOT EXISTS and EXISTS by a key are quicker than its EXCEPT and INTERSECT. */
    default boolean prefersProbes() {
        return false;
    }

    default String setOperator(String standard) {
        return standard;
    }

    /** The FROM clause of a query that reads nothing, led by a space. */
    default String noTable() {
        return "";
    }

    /** A table in a FROM clause, up to its alias. */
    default Sql table(Relation.Foreign table, String name, String alias) {
        return Sql.text(table.only() ? only(name) : name);
    }

    /** A table without those that inherit from it. */
    default String only(String table) {
        return table;
    }

    /** What follows a table's name to read its state at the moment that is the operand, led by a space. */
    default Spelling asOf(boolean scn) {
        throw Refusal.unsupported("AS OF can follow only a table on an Oracle server.");
    }

    /** A {@link #table} whose rows are to be locked, for a server that has no locking clause. */
    default Sql locked(Sql table, Query.Wait patience) {
        return table;
    }

    /** A join of {@code {0}} with the table {@code {1}}, by its primary key in {@code {2}}, that visits, and so locks, the second's rows in the order of the first. */
    default Spelling orderedJoin() {
        return Spelling.none(
                "the server would lock every row that it sorts, so order by columns that are NOT NULL and start an index");
    }

    /** The server's name for an aggregate or window function. */
    default String function(String standard) {
        return standard;
    }

    /** A key that sorts NULL after all else. */
    default Spelling nullKey() {
        return Spelling.of("({0}) IS NULL");
    }

    /** Why it cannot take this limit after an offset. */
    default Optional<String> obstacleToPage(Scalar limit, Bounds bounds) {
        return Optional.empty();
    }

    /**
     * One SELECT.
     *
     * @param values each with its name; none if only the rows count
     * @param rows from FROM to HAVING
     */
    record Block(
            boolean distinct,
            List<Sql> values,
            Sql rows,
            List<Sql> order,
            @Nullable Sql limit,
            @Nullable Sql offset) {}

    default Sql select(Block block) {
        return new Sql.Builder()
                .add(block.distinct() ? "SELECT DISTINCT " : "SELECT ")
                .add(block.values().isEmpty() ? Sql.text("1") : Sql.join(", ", block.values()))
                .add(block.rows())
                .clause(" ORDER BY ", ", ", block.order())
                .add(
                        block.limit() == null && block.offset() == null
                                ? Sql.EMPTY
                                : paging(block.limit(), block.offset()))
                .build();
    }

    /** The largest limit or offset. */
    default long maxCount() {
        return Long.MAX_VALUE;
    }

    /** LIMIT and OFFSET, led by a space. At least one is given. */
    Sql paging(@Nullable Sql limit, @Nullable Sql offset);

    /** The locking clause, led by a space. */
    default Spelling lock(boolean exclusive, Query.Wait patience) {
        return Spelling.of(StandardSql.lock(exclusive, patience));
    }

    /**
     * An UPDATE, or with no values a DELETE, up to its WHERE.
     *
     * @param alias the table's own name, if it has no other
     * @param others the tables that it is joined with
     */
    default Sql change(String table, String alias, Map<String, Sql> values, List<Sql> others) {
        String named = alias.equals(table) ? table : table + " " + alias;
        List<Sql> assignments = values.entrySet().stream()
                .map(value -> Sql.text(value.getKey() + " = ").then(value.getValue()))
                .toList();
        return new Sql.Builder()
                .add((values.isEmpty() ? "DELETE FROM " : "UPDATE ") + named)
                .clause(" SET ", ", ", assignments)
                .clause(values.isEmpty() ? " USING " : " FROM ", ", ", others)
                .build();
    }

    /** Whether an INSERT of one row can return it by an OUTPUT clause, for a server that has no RETURNING. */
    default boolean hasOutput(RemoteTable table) {
        return false;
    }

    /** What follows the table's name in an INSERT of nothing but defaults. */
    default String defaultRow(String anyColumn) {
        return " DEFAULT VALUES";
    }

    /** Empties tables in a way that can be rolled back. Nothing if the server cannot restart an identity so. */
    default Optional<List<String>> truncate(List<String> tables, boolean restartIdentity) {
        return restartIdentity
                ? Optional.empty()
                : Optional.of(
                        tables.stream().map(table -> "DELETE FROM " + table).toList());
    }

    /** Empties tables and restarts their identities, outside any transaction. */
    default Optional<List<String>> truncateForGood(List<String> tables, boolean hasIdentity) {
        return truncate(tables, hasIdentity);
    }
}
