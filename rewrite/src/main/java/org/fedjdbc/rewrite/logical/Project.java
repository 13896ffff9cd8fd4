package org.fedjdbc.rewrite.logical;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Span;
import org.jspecify.annotations.Nullable;

/**
 * A select list, and so the top of one query block: below it come {@link Clause}s, and then a {@link FromNode}.
 *
 * @param text null for VALUES, and for a block that only a server is sent
 */
public record Project(
        Node input,
        List<Field> fields,
        boolean openEnded,
        @Nullable Text text,
        Demand demand,
        List<String> notes) implements QueryNode {
    /** Where a block comes from in the user's text. */
    public sealed interface Text {}

    /** @param paging where its limit stands, or would; null for an operand that can have none */
    public record Written(Query.Select select, @Nullable Span paging) implements Text {}

    /** The user wrote no such block. It reads one derived table, which is the query at this span. */
    public record Around(Span query) implements Text {}

    public Project(Node input, List<Field> fields, boolean openEnded, @Nullable Text text) {
        this(input, List.copyOf(fields), openEnded, text, Demand.ALL, List.of());
    }

    public static Project of(List<? extends Scalar> values, Node input) {
        return new Project(input, unnamed(values), false, null);
    }

    /** {@code SELECT * FROM (query)}. */
    public static Project around(QueryNode query, @Nullable Text text) {
        Relation result = Relation.over(query);
        return new Project(FromNode.of(result), result.fields(), query.openEnded(), text);
    }

    private static List<Field> unnamed(List<? extends Scalar> values) {
        return values.stream().map(value -> new Field(null, value)).toList();
    }

    /** The block's SELECT, which only one that the user wrote has. */
    public Query.Select syntax() {
        return ((Written) requireNonNull(text)).select();
    }

    public boolean hasStar() {
        return text instanceof Written written
                && written.select().items().stream().anyMatch(item -> item.expression() instanceof Expression.Star);
    }

    public FromNode from() {
        Node node = input;
        while (node instanceof Clause clause) {
            node = clause.input();
        }
        return (FromNode) node;
    }

    /** The topmost clause of a kind. */
    public <T extends Clause> Optional<T> find(Class<T> kind) {
        for (Node node = input; node instanceof Clause clause; node = clause.input()) {
            if (kind.isInstance(clause)) {
                return Optional.of(kind.cast(clause));
            }
        }
        return Optional.empty();
    }

    public boolean has(Class<? extends Clause> kind) {
        return find(kind).isPresent();
    }

    @Override
    public boolean isPaged() {
        return has(Limit.class);
    }

    /** Whether it is sorted, limited or locked. */
    public boolean isOrdered() {
        return has(Sort.class) || isPaged() || has(Lock.class);
    }

    public List<Condition> where() {
        return conditionsAbove(FromNode.class);
    }

    public List<Condition> having() {
        return conditionsAbove(Aggregation.class);
    }

    private List<Condition> conditionsAbove(Class<? extends Node> kind) {
        for (Node node = input; node instanceof Clause clause; node = clause.input()) {
            if (clause instanceof Filter filter && kind.isInstance(filter.input())) {
                return filter.conditions();
            }
        }
        return List.of();
    }

    public List<Scalar> groupKeys() {
        return find(Aggregation.class).map(Aggregation::keys).orElse(List.of());
    }

    public List<Scalar.SortKey> sortKeys() {
        return find(Sort.class).map(Sort::keys).orElse(List.of());
    }

    public List<Scalar.HomeOnly> homeClauses() {
        return find(HomeClause.class).map(HomeClause::parts).orElse(List.of());
    }

    public List<Relation> relations() {
        return from().relations();
    }

    public List<Join> joins() {
        return from().joins();
    }

    public List<Fetch> fetches() {
        return from().leaves().stream()
                .filter(Fetch.class::isInstance)
                .map(Fetch.class::cast)
                .toList();
    }

    /** The fetch that gives just the rows of its FROM and WHERE, if one does. */
    public Optional<Fetch> soleFetch() {
        return from() instanceof Fetch fetch && where().isEmpty() ? Optional.of(fetch) : Optional.empty();
    }

    /** Whether an outer join may put NULLs in place of this part's rows. */
    public boolean isOptional(FromNode part) {
        return from().optionalRelations().containsAll(part.relations());
    }

    /** Whether USING or NATURAL merges some of its columns. */
    public boolean joinsByName() {
        return joins().stream().anyMatch(Join::isByName);
    }

    /** The conditions of every ON, and of WHERE. */
    public List<Condition> conditions() {
        return Stream.concat(joins().stream().flatMap(join -> join.on().stream()), where().stream())
                .toList();
    }

    /** What is computed after the rows are joined and filtered. */
    public List<Scalar> results() {
        List<Scalar> results = new ArrayList<>(homeClauses());
        fields.forEach(field -> results.add(field.value()));
        sortKeys().forEach(key -> results.add(key.value()));
        find(Limit.class)
                .ifPresent(limit -> Stream.of(limit.count(), limit.offset())
                        .filter(Objects::nonNull)
                        .forEach(results::add));
        results.addAll(groupKeys());
        having().forEach(condition -> results.add(condition.test()));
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

    /** What is computed for each row before any grouping: conditions, and the functions and lateral subqueries in FROM. */
    public List<Scalar> rowWork() {
        List<Scalar> work = new ArrayList<>(Condition.tests(conditions()));
        for (FromNode leaf : from().leaves()) {
            Relation.Origin origin = leaf.asRelation().map(Relation::origin).orElse(null);
            if (origin instanceof Relation.Unknown unknown) {
                work.addAll(unknown.arguments());
            } else if (origin instanceof Relation.Derived derived && Trees.isCorrelated(derived.query())) {
                work.add(Scalar.Subquery.exists(derived.query()));
            }
        }
        return work;
    }

    /** All that may use the columns of its FROM. */
    public List<Scalar> uses() {
        return Lists.concat(rowWork(), results());
    }

    public Project over(Node other) {
        return other == input ? this : new Project(other, fields, openEnded, text, demand, notes);
    }

    /** With one more clause, just below the select list. */
    public Project adding(UnaryOperator<Node> clause) {
        return over(clause.apply(input));
    }

    /** Without the topmost clause of a kind. */
    public Project without(Class<? extends Clause> kind) {
        return find(kind)
                .map(clause -> over(replace(input, clause, clause.input())))
                .orElse(this);
    }

    public Project unordered() {
        return without(Lock.class).without(Limit.class).without(Sort.class);
    }

    /** With another FROM and WHERE below its other clauses. */
    public Project reading(FromNode from, List<Condition> where) {
        return over(reading(input, Filter.of(from, where)));
    }

    private static Node reading(Node node, Node rows) {
        return node instanceof Clause clause && !(clause instanceof Filter && clause.input() instanceof FromNode)
                ? clause.over(reading(clause.input(), rows))
                : rows;
    }

    /** Without some conditions of its ON and WHERE clauses. */
    public Project withoutConditions(Collection<Condition> removed) {
        Predicate<Condition> isRemoved = Lists.identitySet(removed)::contains;
        return reading(
                from().without(isRemoved),
                where().stream().filter(isRemoved.negate()).toList());
    }

    /** See {@link FromNode#replace}. */
    public Project replacing(UnaryOperator<FromNode> change) {
        FromNode from = from();
        return over(replace(input, from, from.replace(change)));
    }

    public Project replacing(FromNode old, FromNode replacement) {
        return replacing(node -> node == old ? replacement : node);
    }

    private static Node replace(Node node, Node old, Node replacement) {
        if (node == old) {
            return replacement;
        }
        Clause clause = (Clause) node;
        Node below = replace(clause.input(), old, replacement);
        return below == clause.input() ? clause : clause.over(below);
    }

    public Project withFields(List<Field> others) {
        return new Project(input, others, openEnded, text, demand, notes);
    }

    public Project selecting(List<? extends Scalar> values) {
        return withFields(unnamed(values));
    }

    /** Which rows a limit keeps, or a lock reaches, depends on all of them. */
    @Override
    public Project demanding(Demand less) {
        return isPaged() || has(Lock.class)
                ? this
                : new Project(input, fields, openEnded, text, less.fittedTo(this), notes);
    }

    @Override
    public Project noting(String note) {
        return new Project(input, fields, openEnded, text, demand, Lists.append(notes, note));
    }

    @Override
    public List<Node> inputs() {
        return List.of(input);
    }

    @Override
    public Node map(UnaryOperator<Node> change) {
        return over(change.apply(input));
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
