package org.fedjdbc.rewrite.logical;

import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import org.fedjdbc.catalog.Server;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query that a server runs. To the plan around it, it is a leaf. A condition or limit that keeps its span in
 * the query has been moved there, and the home no longer applies it.
 *
 * @param replaced the items of FROM whose place it takes; it stands where the first of them did
 * @param computed the expressions of the block around it that the home takes from the server's groups
 * @param weighted the aggregates that the home computes itself, counting each group as often as it has rows
 */
public record Fetch(
        Server server,
        Project query,
        List<FromNode> replaced,
        List<Scalar> computed,
        List<Scalar.Aggregate> weighted,
        List<KeyMatch> matches)
        implements FromNode {
    /** A column that the home will match with {@code source}, so that only rows with such a value are needed. */
    public record KeyMatch(Scalar.ColumnRef column, Scalar source) {}

    /** Every row, and as yet no column. */
    public static Fetch of(Server server, FromNode from) {
        return of(server, Project.of(List.of(), from), List.of(from));
    }

    public static Fetch of(Server server, Project query, List<FromNode> replaced) {
        return new Fetch(server, query, replaced, List.of(), List.of(), List.of());
    }

    public Fetch with(Project other) {
        return new Fetch(server, other, replaced, computed, weighted, matches);
    }

    public Fetch matching(List<KeyMatch> keys) {
        return new Fetch(server, query, replaced, computed, weighted, keys);
    }

    @Override
    public List<Relation> relations() {
        return query.relations();
    }

    /** Where its first table is written, by which later plans of the statement know it. */
    public OptionalInt offset() {
        return relations().isEmpty() ? OptionalInt.empty() : relations().get(0).offset();
    }

    public boolean has(Relation relation) {
        return relations().contains(relation);
    }

    public @Nullable RowLock lock() {
        return query.find(Lock.class).map(Lock::request).orElse(null);
    }

    /** Keys would change which rows a limit keeps. */
    public boolean takesKeys() {
        return !matches.isEmpty() && !query.isPaged();
    }

    /** Whether the server joins its relations, which then lose their names. */
    public boolean isJoin() {
        return query.from() instanceof Join;
    }

    /** The columns of its relations that the expressions use, each time that they do. */
    public List<Scalar.ColumnRef> columnsIn(Collection<Scalar> scalars) {
        return scalars.stream()
                .flatMap(scalar -> Trees.freeColumns(scalar).stream())
                .filter(column -> has(column.relation()))
                .toList();
    }

    /** Where a value is among those that are fetched. */
    public OptionalInt positionOf(Scalar value) {
        return Trees.positionOf(value, query.values());
    }
}
