package org.fedjdbc.rewrite.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Distinct;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Filter;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.HomeClause;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.OneRow;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.logical.Window;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Span;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT. */
final class SelectBinder {
    private final Binding binding;
    private final HomeDialect home;
    private final FromBinder froms;
    private final ExpressionBinder expressions;
    private final OrderBinder orders;
    private final NameResolver names;
    private final Span outermost;

    SelectBinder(Binding binding, FromBinder froms, ExpressionBinder expressions, OrderBinder orders, Span outermost) {
        this.binding = binding;
        this.home = binding.home();
        this.froms = froms;
        this.expressions = expressions;
        this.orders = orders;
        this.names = new NameResolver(binding);
        this.outermost = outermost;
    }

    private record SelectList(List<Field> fields, boolean openEnded) {
        /** Those that later clauses can refer to. */
        List<Field> outputs() {
            return openEnded
                    ? fields.stream().filter(field -> field.name() != null).toList()
                    : fields;
        }
    }

    /** @param query null for an operand of a set operation, which has no ordering of its own */
    Project bind(Query.Select select, @Nullable Query query, Scope outer) {
        FromBinder.Visible from = select.from().isEmpty()
                ? new FromBinder.Visible(new OneRow(), List.of())
                : froms.bind(select.from(), outer);
        Scope scope = outer.nest(from.input().relations(), from.columns()).withWindows(select.windows());
        Scope early = scope.withAliases(shadowingAliases(select, scope));
        SelectList list = selectList(select, scope, early);
        if (list.openEnded() && usesPositions(select, query)) {
            binding.noteFragile();
        }
        Scope late = home.has(Trait.ALIASES_IN_EXPRESSIONS) ? scope.withAliases(list.outputs()) : scope;
        ZeroDateTests zeroDates = new ZeroDateTests(binding, from.input());
        List<Condition> where = zeroDates.inWhere(expressions.conditions(select.where(), early));
        List<Scalar> keys = select.groupBy().stream()
                .map(key -> groupKey(key, list.outputs(), late))
                .toList();
        List<Condition> having = zeroDates.inOtherFilter(expressions.conditions(select.having(), late));
        OrderBinder.Ordering ordering =
                query == null ? OrderBinder.Ordering.NONE : ordering(select, query, keys, list.outputs(), late);
        List<HomeOnly> homeClauses = homeClauses(select, list.outputs(), late, from.input());
        Node rows = Filter.of(from.input(), where);
        Project.Written text = new Project.Written(select, ordering.paging());
        BiFunction<Node, List<HomeOnly>, Project> above =
                (groups, atHome) -> project(groups, atHome, list, ordering, text);

        // Whether it groups, and by what in the end, shows only in all that it computes.
        Project grouped = above.apply(Filter.of(new Aggregation(rows, keys), having), homeClauses);
        check(grouped);
        zeroDates.checkOuterJoins(grouped);
        if (!keys.isEmpty()
                || !Trees.find(grouped.results(), Scalar.Aggregate.class).isEmpty()) {
            List<Scalar.ColumnRef> dependent = new DependentColumns(binding).addedToKeysOf(grouped);
            return dependent.isEmpty()
                    ? grouped
                    : above.apply(Filter.of(new Aggregation(rows, Lists.concat(keys, dependent)), having), homeClauses);
        }
        return above.apply(
                rows,
                having.isEmpty()
                        ? homeClauses
                        : Lists.append(
                                homeClauses,
                                new HomeOnly(
                                        "HAVING without grouping stays at home",
                                        Volatility.UNKNOWN,
                                        Condition.tests(having))));
    }

    private static Project project(
            Node groups,
            List<HomeOnly> homeClauses,
            SelectList list,
            OrderBinder.Ordering ordering,
            Project.Written text) {
        List<Scalar> values = list.fields().stream().map(Field::value).toList();
        List<Scalar.Window> windows = Trees.find(
                Lists.concat(
                        values,
                        ordering.keys().stream().map(Scalar.SortKey::value).toList()),
                Scalar.Window.class);
        Node node = windows.isEmpty() ? groups : new Window(groups, windows);
        node = homeClauses.isEmpty() ? node : new HomeClause(node, homeClauses);
        node = text.select().distinct() ? new Distinct(node, values) : node;
        return new Project(ordering.over(node), list.fields(), list.openEnded(), text);
    }

    private SelectList selectList(Query.Select select, Scope scope, Scope early) {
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
        return new SelectList(fields, openEnded);
    }

    private static boolean usesPositions(Query.Select select, @Nullable Query query) {
        return Stream.concat(
                        select.groupBy().stream(),
                        query == null
                                ? Stream.empty()
                                : query.orderBy().stream().map(Query.SortItem::expression))
                .anyMatch(Expression.Literal.class::isInstance);
    }

    private OrderBinder.Ordering ordering(
            Query.Select select, Query query, List<Scalar> groupKeys, List<Field> outputs, Scope scope) {
        OrderBinder.Ordering written = orders.bind(query, outputs, scope);
        boolean sortedByGroups = home.has(Trait.SORTS_GROUPS)
                && written.keys().isEmpty()
                && !select.distinct()
                && (written.isPaged() || query.span().equals(outermost));
        return sortedByGroups
                ? written.by(groupKeys.stream()
                        .map(key -> new Scalar.SortKey(key, false, true))
                        .toList())
                : written;
    }

    private void check(Project block) {
        block.conditions().forEach(this::noteOuterCount);
        binding.limits().check(block, block.syntax());
        noteStars(block, block.syntax());
    }

    /** MySQL takes an aggregate in a subquery's filter to be the outer query's, even if it names no column of that. */
    private void noteOuterCount(Condition filter) {
        if (Trees.find(List.of(filter.test()), Scalar.Aggregate.class).stream()
                .anyMatch(aggregate -> Trees.freeRelations(aggregate).isEmpty())) {
            binding.noteUnresolved();
        }
    }

    private void noteStars(Project block, Query.Select select) {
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
        return new Field(
                item.alias() != null ? home.fold(item.alias()) : new Labels(home).of(item.expression(), value), value);
    }

    private Scalar groupKey(Expression key, List<Field> fields, Scope scope) {
        boolean column = key instanceof Expression.Identifier name
                && name.parts().size() == 1
                && (!NameResolver.matching(
                                        scope.columns(), home.fold(name.parts().get(0)))
                                .isEmpty()
                        || !scope.relations().stream().allMatch(Relation::isComplete));
        Optional<Scalar> output = orders.output(key, fields);
        if (column
                && output.isPresent()
                && scope.aliases().isEmpty()
                && !scope.relations().stream().allMatch(Relation::isComplete)) {
            return expressions.bind(key, scope.withAliases(fields));
        }
        return output.filter(found -> !column).orElseGet(() -> orders.sortable(key, scope));
    }

    private List<HomeOnly> homeClauses(Query.Select select, List<Field> fields, Scope scope, FromNode from) {
        List<HomeOnly> clauses = new ArrayList<>();
        if (!select.distinctOn().isEmpty()) {
            clauses.add(new HomeOnly(
                    "DISTINCT ON stays at home",
                    Volatility.UNKNOWN,
                    select.distinctOn().stream()
                            .map(key -> orders.output(key, fields).orElseGet(() -> expressions.bind(key, scope)))
                            .toList()));
        }
        if (select.groupingSets()) {
            clauses.add(new HomeOnly("grouping sets stay at home", Volatility.UNKNOWN, List.of()));
        }
        // A named window is rewritten where it is defined, so its columns count even if nothing uses it.
        select.windows()
                .values()
                .forEach(window -> Stream.concat(
                                window.partitionBy().stream(),
                                window.orderBy().stream().map(Query.SortItem::expression))
                        .map(key -> binding.pin(expressions.bind(key, scope)))
                        .forEach(key -> clauses.add(
                                new HomeOnly("named windows stay at home", Volatility.STABLE, List.of(key)))));
        for (Relation relation : from.relations()) {
            if (relation.origin() instanceof Relation.Foreign
                    && relation.syntax() instanceof From.Table table
                    && table.alias() != null
                    && !table.alias().columns().isEmpty()) {
                clauses.add(new HomeOnly(
                        "columns are renamed by position", Volatility.STABLE, List.of(names.wholeRow(relation))));
            }
        }
        return clauses;
    }
}
