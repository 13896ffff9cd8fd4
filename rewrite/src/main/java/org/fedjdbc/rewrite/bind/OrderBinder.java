package org.fedjdbc.rewrite.bind;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Limit;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Sort;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.Token;
import org.jspecify.annotations.Nullable;

/** Binds what follows a query's body: ORDER BY, its limit and its locking clause. */
record OrderBinder(Binding binding, ExpressionBinder expressions) {
    record Ordering(
            List<Scalar.SortKey> keys,
            @Nullable Scalar limit,
            @Nullable Scalar offset,
            @Nullable Span paging,
            @Nullable RowLock lock) {
        static final Ordering NONE = new Ordering(List.of(), null, null, null, null);

        boolean isPaged() {
            return limit != null || offset != null;
        }

        Ordering by(List<Scalar.SortKey> others) {
            return new Ordering(others, limit, offset, paging, lock);
        }

        Node over(Node rows) {
            Node sorted = Sort.of(rows, keys);
            Node limited = isPaged() ? new Limit(sorted, limit, offset, paging) : sorted;
            return lock == null ? limited : new Lock(limited, lock);
        }
    }

    Ordering bind(Query query, List<Field> fields, Scope scope) {
        List<Scalar.SortKey> keys = query.orderBy().stream()
                .map(item -> expressions.sortKey(
                        item, output(item.expression(), fields).orElseGet(() -> sortable(item.expression(), scope))))
                .toList();
        Query.Paging paging = query.paging();
        Scalar limit = paging.limit() == null ? null : expressions.bind(paging.limit(), scope);
        Scalar offset = paging.offset() == null ? null : expressions.bind(paging.offset(), scope);
        if (limit != null && paging.withTies()) {
            limit = new HomeOnly("WITH TIES stays at home", Volatility.STABLE, List.of(limit));
        }
        return new Ordering(
                keys, limit, offset, paging.span(), query.locking() == null ? null : lock(query.locking(), scope));
    }

    /** The select item that a position or a bare name in ORDER BY stands for. */
    Optional<Scalar> output(Expression expression, List<Field> fields) {
        if (expression instanceof Expression.Identifier name && name.parts().size() == 1) {
            return NameResolver.matching(
                            fields, binding.home().fold(name.parts().get(0)))
                    .stream()
                    .findFirst();
        }
        if (expression instanceof Expression.Literal literal
                && literal.token().text().matches("\\d{1,4}")
                && literal.token().kind() == Token.Kind.NUMBER) {
            int position = Integer.parseInt(literal.token().text());
            return position >= 1 && position <= fields.size()
                    ? Optional.of(fields.get(position - 1).value())
                    : Optional.empty();
        }
        return Optional.empty();
    }

    /** Drivers that write parameters into the text turn {@code ORDER BY ?} into a position. */
    Scalar sortable(Expression key, Scope scope) {
        Scalar bound = expressions.bind(key, scope);
        return bound.isValue() ? new HomeOnly("it may be a position", Volatility.UNKNOWN, List.of()) : bound;
    }

    private RowLock lock(Query.Locking locking, Scope scope) {
        HomeDialect home = binding.home();
        List<String> named = locking.tables().stream().map(home::foldTable).toList();
        Set<Relation> locked = scope.relations().stream()
                .filter(relation ->
                        named.isEmpty() || (relation.name() != null && named.contains(home.foldTable(relation.name()))))
                .collect(Collectors.toSet());
        for (Relation relation : locked) {
            if (relation.origin() instanceof Relation.Derived derived
                    && Trees.relations(derived.query()).stream()
                            .anyMatch(inner -> inner.origin() instanceof Relation.Foreign)) {
                throw Refusal.unsupported(
                        "Foreign rows cannot be locked through a subquery. Put the locking clause on the query that names the foreign table.");
            }
        }
        List<String> foreign = locked.stream()
                .filter(relation -> relation.origin() instanceof Relation.Foreign)
                .flatMap(relation -> Stream.ofNullable(relation.name()))
                .map(home::foldTable)
                .toList();
        if (named.stream().anyMatch(foreign::contains)) {
            binding.homeLocks()
                    .put(
                            locking,
                            locking.tables().stream()
                                    .filter(table -> !foreign.contains(home.foldTable(table)))
                                    .toList());
        }
        boolean exact = locking.patience() == Query.Wait.SKIP_LOCKED && !home.has(Trait.LOCKS_BEFORE_SORTING);
        return new RowLock(locking.exclusive(), locking.patience(), locked, false, exact);
    }
}
