package org.fedjdbc.rewrite.logical;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Span;
import org.jspecify.annotations.Nullable;

/** A query with its names resolved. Two queries are equal only if they are the same object. */
public sealed interface Rows {
    /** @param name folded by the home; null if the home makes one up */
    record Field(@Nullable String name, Scalar value) {}

    /** @param forWrite whether the rows are locked because the statement may change them */
    record Lock(boolean exclusive, Query.Wait patience, Set<Relation> relations, boolean forWrite) {}

    /** @param pagingSpan where the limit and offset are written, if they are */
    record Ordering(
            List<Scalar.SortKey> keys,
            @Nullable Scalar limit,
            @Nullable Scalar offset,
            @Nullable Span pagingSpan,
            @Nullable Lock lock) {
        public static final Ordering NONE = new Ordering(List.of(), null, null, null, null);

        public Ordering locked(@Nullable Lock other) {
            return new Ordering(keys, limit, offset, pagingSpan, other);
        }

        public boolean isPaged() {
            return limit != null || offset != null;
        }

        public boolean isEmpty() {
            return keys.isEmpty() && !isPaged() && lock == null;
        }

        public Stream<Scalar> scalars() {
            return Stream.concat(
                    keys.stream().map(Scalar.SortKey::value),
                    Stream.of(limit, offset).filter(Objects::nonNull));
        }
    }

    /** Grouping by no keys at all makes one group, even of no rows. */
    record Grouping(List<Scalar> keys, List<Condition> having) {}

    List<Field> fields();

    Ordering ordering();

    /** Its own expressions, without those of the queries that it reads. */
    List<Scalar> scalars();

    /**
     * One SELECT.
     *
     * @param unusual what else it has that only the home understands, such as DISTINCT ON or ROLLUP
     */
    record Block(
            List<Field> fields,
            @Nullable Input from,
            List<Condition> where,
            @Nullable Grouping grouping,
            boolean distinct,
            Ordering ordering,
            List<Scalar.HomeOnly> unusual,
            Query.@Nullable Select syntax)
            implements Rows {

        public static Block of(
                List<Scalar> values,
                Input from,
                List<Condition> where,
                @Nullable Grouping grouping,
                Ordering ordering) {
            return new Block(
                    values.stream().map(value -> new Field(null, value)).toList(),
                    from,
                    where,
                    grouping,
                    false,
                    ordering,
                    List.of(),
                    null);
        }

        public List<Relation> relations() {
            return from == null ? List.of() : from.relations();
        }

        public List<Joined> joins() {
            return from == null ? List.of() : from.joins();
        }

        /** Whether USING or NATURAL merges some of its columns. */
        public boolean joinsByName() {
            return joins().stream().anyMatch(Joined::isByName);
        }

        /** The conditions of every ON, and of WHERE. */
        public List<Condition> conditions() {
            return Stream.concat(joins().stream().flatMap(join -> join.on().stream()), where.stream())
                    .toList();
        }

        /** What is computed after the rows are joined and filtered. */
        public List<Scalar> results() {
            List<Scalar> results = new ArrayList<>(unusual);
            fields.forEach(field -> results.add(field.value()));
            ordering.scalars().forEach(results::add);
            if (grouping != null) {
                results.addAll(grouping.keys());
                grouping.having().forEach(condition -> results.add(condition.test()));
            }
            return results;
        }

        @Override
        public List<Scalar> scalars() {
            List<Scalar> all = results();
            conditions().forEach(condition -> all.add(condition.test()));
            for (Relation relation : relations()) {
                all.addAll(relation.origin() instanceof Relation.Unknown unknown ? unknown.arguments() : List.of());
            }
            return all;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    /**
     * UNION, INTERSECT or EXCEPT, from left to right. With one operand, it is a query in parentheses that is
     * ordered or limited again.
     *
     * @param spans where each operand is written
     */
    record SetOperation(
            String operator, boolean all, List<Rows> operands, List<Field> fields, Ordering ordering, List<Span> spans)
            implements Rows {
        public Span span() {
            return spans.get(0).to(spans.get(spans.size() - 1));
        }

        /** The same operation on some of its operands. */
        public SetOperation part(int from, int to) {
            return new SetOperation(
                    operator, all, operands.subList(from, to), fields, ordering, spans.subList(from, to));
        }

        @Override
        public List<Scalar> scalars() {
            return Stream.concat(fields.stream().map(Field::value), ordering.scalars())
                    .toList();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }
}
