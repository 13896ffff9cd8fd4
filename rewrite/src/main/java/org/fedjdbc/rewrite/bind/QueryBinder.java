package org.fedjdbc.rewrite.bind;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.HomeDialect.Trait;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Rows.Field;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.Token;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Turns a parsed query into {@link Rows}. */
public final class QueryBinder {
    private final Binding binding;
    private final HomeDialect home;
    private final ExpressionBinder expressions;
    private final FromBinder froms;
    private final NameResolver names;

    private final Span outermost;

    private QueryBinder(Binding binding, Span outermost) {
        this.outermost = outermost;
        this.binding = binding;
        this.home = binding.home();
        this.expressions = new ExpressionBinder(binding, this);
        this.froms = new FromBinder(binding, this, expressions);
        this.names = new NameResolver(binding);
    }

    public static Rows bind(Query query, Binding binding) {
        return new QueryBinder(binding, query.span()).bind(query, Scope.EMPTY);
    }

    Rows bind(Query query, Scope outer) {
        Scope scope = withCommonTables(query, outer);
        if (query.body() instanceof Query.Select select) {
            return block(select, query, scope);
        }
        Rows body = body(query.body(), scope);
        if (query.orderBy().isEmpty()
                && query.paging().limit() == null
                && query.paging().offset() == null) {
            return body;
        }
        List<Field> fields = IntStream.range(0, body.fields().size())
                .mapToObj(i -> new Field(
                        body.fields().get(i).name(),
                        new Scalar.ResultRef(i, body.fields().get(i).value().type())))
                .toList();
        binding.limits().inherit(fields, body);
        if (query.orderBy().stream()
                .anyMatch(item -> output(item.expression(), fields).isEmpty())) {
            // ORDER BY may reach into the operands, by names that are not followed here.
            binding.noteUnresolved();
        }
        Rows ordered = new Rows.SetOperation(
                "union",
                true,
                List.of(body),
                fields,
                ordering(query, fields, scope.nest(List.of(), fields)),
                List.of(query.span()));
        return openEndedIf(binding.isOpenEnded(body), ordered);
    }

    private Scope withCommonTables(Query query, Scope outer) {
        Scope scope = outer;
        for (Query.CommonTable table : query.recursive() ? query.with() : List.<Query.CommonTable>of()) {
            scope = scope.with(home.foldCommonTable(table.name()), new Scope.CommonTable(null, table.columns(), true));
        }
        for (Query.CommonTable table : query.with()) {
            Rows rows = bind(table.query(), scope);
            if (query.recursive()) {
                binding.recursiveBodies().add(rows);
                binding.noteFragile();
            }
            scope = scope.with(
                    home.foldCommonTable(table.name()),
                    new Scope.CommonTable(rows, table.columns(), query.recursive()));
        }
        return scope;
    }

    private Rows body(Query.Body body, Scope scope) {
        if (body instanceof Query.Select select) {
            return block(select, null, scope);
        }
        if (body instanceof Query.Parenthesized nested) {
            return bind(nested.query(), scope);
        }
        if (body instanceof Query.Values values) {
            List<Scalar> rows = values.rows().stream()
                    .map(row -> expressions.bind(row, scope))
                    .toList();
            HomeOnly list = new HomeOnly("VALUES stays at home", Volatility.STABLE, rows);
            List<List<Scalar>> table = rows.stream()
                    .map(row -> row instanceof HomeOnly tuple && tuple.reason().equals(Predicates.ROW)
                            ? row.parts()
                            : List.of(row))
                    .toList();
            boolean regular = table.stream().map(List::size).distinct().count() == 1;
            List<Field> columns = IntStream.range(0, regular ? table.get(0).size() : 0)
                    .mapToObj(i -> new Field(
                            null,
                            new Scalar.ResultRef(
                                    i,
                                    expressions.commonType(table.stream()
                                            .map(row -> row.get(i))
                                            .toList()))))
                    .toList();
            return openEndedIf(
                    !regular,
                    new Rows.Block(columns, null, List.of(), null, false, Rows.Ordering.NONE, List.of(list), null));
        }
        Query.Combination combination = (Query.Combination) body;
        List<Rows> operands = combination.operands().stream()
                .map(operand -> body(operand, scope))
                .toList();
        if (!combination.all() || !combination.operator().equals("union")) {
            operands.forEach(binding.limits()::checkDistinct);
        }
        int width = operands.get(0).fields().size();
        boolean openEnded = operands.stream()
                .anyMatch(operand ->
                        binding.isOpenEnded(operand) || operand.fields().size() != width);
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            int index = i;
            SqlType type = openEnded
                    ? SqlType.OTHER
                    : expressions.commonType(operands.stream()
                            .map(operand -> operand.fields().get(index).value())
                            .toList());
            fields.add(new Field(operands.get(0).fields().get(i).name(), new Scalar.ResultRef(i, type)));
        }
        return openEndedIf(
                openEnded,
                new Rows.SetOperation(
                        combination.operator(),
                        combination.all(),
                        operands,
                        fields,
                        Rows.Ordering.NONE,
                        combination.operands().stream().map(Query.Body::span).toList()));
    }

    private Rows block(Query.Select select, @Nullable Query query, Scope outer) {
        FromBinder.Visible from = select.from().isEmpty() ? null : froms.bind(select.from(), outer);
        Scope scope = (from == null
                        ? outer.nest(List.of(), List.of())
                        : outer.nest(from.input().relations(), from.columns()))
                .withWindows(select.windows());
        Scope early = scope.withAliases(shadowingAliases(select, scope));
        List<Field> fields = new ArrayList<>();
        boolean openEnded = false;
        for (Query.Item item : select.items()) {
            List<Field> bound = item.expression() instanceof Expression.Star star
                    ? names.star(star, scope)
                    : List.of(field(item, expressions.bind(item.expression(), early)));
            openEnded |= item.expression() instanceof Expression.Star
                    ? bound.stream().anyMatch(NameResolver::isUnknownColumns)
                    : mayBeSeveral(item, bound.get(0));
            binding.noteItem(item, bound);
            fields.addAll(bound);
        }
        List<Field> outputs = openEnded
                ? fields.stream().filter(field -> field.name() != null).toList()
                : fields;
        if (openEnded
                && Stream.concat(
                                select.groupBy().stream(),
                                query == null
                                        ? Stream.empty()
                                        : query.orderBy().stream().map(Query.SortItem::expression))
                        .anyMatch(Expression.Literal.class::isInstance)) {
            binding.noteFragile();
        }
        Scope late = home.has(Trait.ALIASES_IN_EXPRESSIONS) ? scope.withAliases(outputs) : scope;
        ZeroDateTests zeroDates = new ZeroDateTests(binding, from == null ? null : from.input());
        List<Condition> where = zeroDates.inWhere(expressions.conditions(select.where(), early));
        Stream.concat(
                        where.stream(),
                        from == null
                                ? Stream.empty()
                                : from.input().joins().stream().flatMap(join -> join.on().stream()))
                .forEach(this::noteOuterCount);
        List<Scalar> keys = new ArrayList<>(select.groupBy().stream()
                .map(key -> groupKey(key, outputs, late))
                .toList());
        List<Condition> having = zeroDates.inOtherFilter(expressions.conditions(select.having(), late));
        Rows.Ordering ordering = query == null ? Rows.Ordering.NONE : ordering(query, outputs, late);
        if (home.has(Trait.SORTS_GROUPS)
                && ordering.keys().isEmpty()
                && !select.distinct()
                && query != null
                && (ordering.isPaged() || query.span().equals(outermost))) {
            ordering = new Rows.Ordering(
                    keys.stream()
                            .map(key -> new Scalar.SortKey(key, false, true))
                            .toList(),
                    ordering.limit(),
                    ordering.offset(),
                    ordering.pagingSpan(),
                    ordering.lock());
        }
        List<HomeOnly> unusual = unusual(select, outputs, late, from);

        Rows.Block plain = new Rows.Block(
                fields,
                from == null ? null : from.input(),
                where,
                new Rows.Grouping(keys, having),
                select.distinct(),
                ordering,
                unusual,
                select);
        binding.limits().check(plain, select);
        noteStars(plain, select);
        boolean grouped = !keys.isEmpty()
                || !Trees.find(plain.results(), Scalar.Aggregate.class).isEmpty();
        if (!grouped && !having.isEmpty()) {
            unusual.add(new HomeOnly(
                    "HAVING without grouping stays at home",
                    Volatility.UNKNOWN,
                    having.stream().map(Condition::test).toList()));
        }
        List<Scalar.ColumnRef> dependent = !grouped || select.groupingSets() || !home.has(Trait.GROUPS_BY_KEY)
                ? List.of()
                : dependentColumns(plain, keys);
        if (keys.isEmpty() && !dependent.isEmpty()) {
            // There is one group even of no rows, which no GROUP BY gives.
            looseColumns(plain).stream()
                    .filter(dependent::contains)
                    .forEach(column -> binding.noteUngrouped(column, select.items()));
            dependent = List.of();
        }
        keys.addAll(dependent);
        Rows.Block block = new Rows.Block(
                fields,
                plain.from(),
                where,
                grouped ? new Rows.Grouping(List.copyOf(keys), having) : null,
                select.distinct(),
                ordering,
                List.copyOf(unusual),
                select);
        if (!dependent.isEmpty()) {
            binding.dependentKeys().put(block, dependent);
        }
        return openEndedIf(openEnded, block);
    }

    /** MySQL takes an aggregate in a subquery's filter to be the outer query's, even if it names no column of that. */
    private void noteOuterCount(Condition filter) {
        if (Trees.find(List.of(filter.test()), Scalar.Aggregate.class).stream()
                .anyMatch(aggregate -> Trees.freeRelations(aggregate).isEmpty())) {
            binding.noteUnresolved();
        }
    }

    private void noteStars(Rows.Block block, Query.Select select) {
        if (block.relations().stream().anyMatch(InvisibleColumns::areIn)) {
            for (Query.Item item : select.items()) {
                if (item.expression() instanceof Expression.Star star) {
                    boolean merged = star.qualifier().isEmpty() && block.joinsByName();
                    binding.rewordings().put(item.span(), InvisibleColumns.list(binding.fieldsOf(item), merged, home));
                }
            }
        }
    }

    /** Some homes let WHERE, the select list and their subqueries use an alias that is no column's name. */
    private List<Field> shadowingAliases(Query.Select select, Scope scope) {
        return select.items().stream()
                .flatMap(item -> Stream.ofNullable(item.alias()))
                .map(home::fold)
                .filter(alias -> home.has(Trait.ALIASES_IN_EXPRESSIONS)
                        && NameResolver.matching(scope.columns(), alias).isEmpty())
                .map(alias -> new Field(alias, names.uncertain(Volatility.UNKNOWN, List.of())))
                .toList();
    }

    private static boolean mayBeSeveral(Query.Item item, Field field) {
        return item.alias() == null && field.value() instanceof HomeOnly odd && odd.volatility() == Volatility.UNKNOWN;
    }

    private Field field(Query.Item item, Scalar value) {
        return new Field(item.alias() != null ? home.fold(item.alias()) : label(item.expression(), value), value);
    }

    private @Nullable String label(Expression expression, @Nullable Scalar value) {
        if (expression instanceof Expression.Identifier column) {
            return home.fold(column.parts().get(column.parts().size() - 1));
        } else if (!home.has(Trait.FUNCTIONS_NAME_COLUMNS)) {
            return null;
        } else if (expression instanceof Expression.FunctionCall call) {
            String name = home.fold(call.name().get(call.name().size() - 1));
            return name.equals("trim") ? null : name;
        } else if (expression instanceof Expression.Cast cast) {
            return label(cast.operand(), null);
        } else if (expression instanceof Expression.Operation operation) {
            List<Expression> operands = operation.operands();
            boolean hasElse = operation.operator().equals(operands.size() % 2 == 1 ? "case" : "case of");
            return hasElse || operation.operator().equals("collate")
                    ? label(operands.get(operands.size() - 1), null)
                    : null;
        }
        return value instanceof Scalar.Subquery subquery
                        && !subquery.rows().fields().isEmpty()
                ? subquery.rows().fields().get(0).name()
                : null;
    }

    /** The select item that a position or a bare name in ORDER BY stands for. */
    private Optional<Scalar> output(Expression expression, List<Field> fields) {
        if (expression instanceof Expression.Identifier name && name.parts().size() == 1) {
            return NameResolver.matching(fields, home.fold(name.parts().get(0))).stream()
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

    private Scalar groupKey(Expression key, List<Field> fields, Scope scope) {
        boolean column = key instanceof Expression.Identifier name
                && name.parts().size() == 1
                && (!NameResolver.matching(
                                        scope.columns(), home.fold(name.parts().get(0)))
                                .isEmpty()
                        || !scope.relations().stream().allMatch(Relation::isComplete));
        Optional<Scalar> output = output(key, fields);
        if (column
                && output.isPresent()
                && scope.aliases().isEmpty()
                && !scope.relations().stream().allMatch(Relation::isComplete)) {
            return expressions.bind(key, scope.withAliases(fields));
        }
        return output.filter(found -> !column).orElseGet(() -> sortable(key, scope));
    }

    /** Drivers that write parameters into the text turn {@code ORDER BY ?} into a position. */
    private Scalar sortable(Expression key, Scope scope) {
        Scalar bound = expressions.bind(key, scope);
        return bound.isValue() ? new HomeOnly("it may be a position", Volatility.UNKNOWN, List.of()) : bound;
    }

    private Rows.Ordering ordering(Query query, List<Field> fields, Scope scope) {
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
        return new Rows.Ordering(
                keys, limit, offset, paging.span(), query.locking() == null ? null : lock(query.locking(), scope));
    }

    private List<HomeOnly> unusual(
            Query.Select select, List<Field> fields, Scope scope, FromBinder.@Nullable Visible from) {
        List<HomeOnly> unusual = new ArrayList<>();
        if (!select.distinctOn().isEmpty()) {
            unusual.add(new HomeOnly(
                    "DISTINCT ON stays at home",
                    Volatility.UNKNOWN,
                    select.distinctOn().stream()
                            .map(key -> output(key, fields).orElseGet(() -> expressions.bind(key, scope)))
                            .toList()));
        }
        if (select.groupingSets()) {
            unusual.add(new HomeOnly("grouping sets stay at home", Volatility.UNKNOWN, List.of()));
        }
        // A named window is rewritten where it is defined, so its columns count even if nothing uses it.
        select.windows()
                .values()
                .forEach(window -> Stream.concat(
                                window.partitionBy().stream(),
                                window.orderBy().stream().map(Query.SortItem::expression))
                        .map(key -> binding.pin(expressions.bind(key, scope)))
                        .forEach(key -> unusual.add(
                                new HomeOnly("named windows stay at home", Volatility.STABLE, List.of(key)))));
        for (Relation relation :
                from == null ? List.<Relation>of() : from.input().relations()) {
            if (relation.origin() instanceof Relation.Foreign
                    && relation.syntax() instanceof From.Table table
                    && table.alias() != null
                    && !table.alias().columns().isEmpty()) {
                unusual.add(new HomeOnly(
                        "columns are renamed by position", Volatility.STABLE, List.of(names.wholeRow(relation))));
            }
        }
        return unusual;
    }

    /** Each use of a column outside aggregates. */
    private static List<Scalar.ColumnRef> looseColumns(Rows.Block block) {
        List<Scalar.ColumnRef> loose = new ArrayList<>();
        block.results()
                .forEach(result -> Trees.walk(result, node -> {
                    if (node instanceof Scalar.ColumnRef || node instanceof Scalar.Subquery) {
                        loose.addAll(Trees.freeColumns(node));
                    }
                    return !(node instanceof Scalar.Aggregate);
                }));
        return loose;
    }

    private List<Scalar.ColumnRef> dependentColumns(Rows.Block block, List<Scalar> keys) {
        Set<Scalar.ColumnRef> loose = new LinkedHashSet<>(looseColumns(block));
        loose.removeIf(column -> keys.contains(column)
                || column.index() < 0
                || !block.relations().contains(column.relation()));
        if (!loose.isEmpty()
                && home.has(Trait.GROUPS_BY_DEPENDENCE)
                && Trees.relations(block).stream()
                        .anyMatch(relation -> relation.origin() instanceof Relation.Foreign)) {
            return loose.stream()
                    .filter(column -> column.relation().name() != null
                            && column.relation()
                                            .attributes()
                                            .get(column.index())
                                            .name()
                                    != null)
                    .filter(new FunctionalDependencies(block, keys, loose, binding)::isDetermined)
                    .toList();
        }
        return loose.stream()
                .filter(column -> !keys.isEmpty()
                        && column.relation().origin() instanceof Relation.Foreign foreign
                        && isKeyedBy(column.relation(), foreign.table(), keys))
                .toList();
    }

    private boolean isKeyedBy(Relation relation, Table table, List<Scalar> keys) {
        RemoteTable remote = binding.facts().remoteTable(table);
        List<Integer> key = remote.hasPrimaryKey() ? remote.uniqueKeys().get(0) : table.declaredKey();
        return !key.isEmpty() && key.stream().map(relation::column).allMatch(keys::contains);
    }

    private Rows openEndedIf(boolean openEnded, Rows rows) {
        if (openEnded) {
            binding.noteOpenEnded(rows);
        }
        return rows;
    }

    private Rows.Lock lock(Query.Locking locking, Scope scope) {
        List<String> named = locking.tables().stream().map(home::foldTable).toList();
        Set<Relation> locked = scope.relations().stream()
                .filter(relation ->
                        named.isEmpty() || (relation.name() != null && named.contains(home.foldTable(relation.name()))))
                .collect(Collectors.toSet());
        for (Relation relation : locked) {
            if (relation.origin() instanceof Relation.Derived derived
                    && Trees.relations(derived.rows()).stream()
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
        return new Rows.Lock(locking.exclusive(), locking.patience(), locked, false);
    }
}
