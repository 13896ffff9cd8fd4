package org.fedjdbc.rewrite.bind;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.HomeClause;
import org.fedjdbc.rewrite.logical.OneRow;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.type.SqlType;

/** Turns a parsed query into a plan. It binds WITH, set operations and VALUES itself. */
public final class QueryBinder {
    private final Binding binding;
    private final HomeDialect home;
    private final ExpressionBinder expressions;
    private final OrderBinder orders;
    private final SelectBinder selects;

    private QueryBinder(Binding binding, Query outermost) {
        this.binding = binding;
        this.home = binding.home();
        this.expressions = new ExpressionBinder(binding, this);
        this.orders = new OrderBinder(binding, expressions);
        this.selects = new SelectBinder(
                binding, new FromBinder(binding, this, expressions), expressions, orders, outermost.span());
    }

    public static QueryNode bind(Query query, Binding binding) {
        return new QueryBinder(binding, query).bind(query, Scope.EMPTY);
    }

    QueryNode bind(Query query, Scope outer) {
        Scope scope = withCommonTables(query, outer);
        if (query.body() instanceof Query.Select select) {
            return selects.bind(select, query, scope);
        }
        QueryNode body = body(query.body(), scope);
        if (query.orderBy().isEmpty()
                && query.paging().limit() == null
                && query.paging().offset() == null) {
            return body;
        }
        Project all = Project.around(body, new Project.Around(query.body().span()));
        if (query.orderBy().stream()
                .anyMatch(item -> orders.output(item.expression(), all.fields()).isEmpty())) {
            // ORDER BY may reach into the operands, by names that are not followed here.
            binding.noteUnresolved();
        }
        return all.adding(orders.bind(query, all.fields(), scope.nest(List.of(), all.fields()))::over);
    }

    private Scope withCommonTables(Query query, Scope outer) {
        Scope scope = outer;
        for (Query.CommonTable table : query.recursive() ? query.with() : List.<Query.CommonTable>of()) {
            scope = scope.with(home.foldCommonTable(table.name()), new Scope.CommonTable(null, table.columns(), true));
        }
        for (Query.CommonTable table : query.with()) {
            QueryNode rows = bind(table.query(), scope);
            if (query.recursive()) {
                binding.recursiveBodies().add(rows);
                binding.noteFragile();
            } else if (Trees.isCorrelated(rows)) {
                binding.noteCorrelated(rows);
            }
            scope = scope.with(
                    home.foldCommonTable(table.name()),
                    new Scope.CommonTable(rows, table.columns(), query.recursive()));
        }
        return scope;
    }

    private QueryNode body(Query.Body body, Scope scope) {
        if (body instanceof Query.Select select) {
            return selects.bind(select, null, scope);
        } else if (body instanceof Query.Parenthesized nested) {
            return bind(nested.query(), scope);
        }
        return body instanceof Query.Values values
                ? values(values, scope)
                : setOperation((Query.Combination) body, scope);
    }

    private Project values(Query.Values values, Scope scope) {
        List<Scalar> rows =
                values.rows().stream().map(row -> expressions.bind(row, scope)).toList();
        List<List<Scalar>> table = rows.stream()
                .map(row -> row instanceof HomeOnly tuple && tuple.reason().equals(Predicates.ROW)
                        ? row.parts()
                        : List.of(row))
                .toList();
        boolean regular = table.stream().map(List::size).distinct().count() == 1;
        List<Field> columns = IntStream.range(0, regular ? table.get(0).size() : 0)
                .mapToObj(i -> new Field(null, columnOf(table, i)))
                .toList();
        return new Project(
                new HomeClause(new OneRow(), List.of(new HomeOnly("VALUES stays at home", Volatility.STABLE, rows))),
                columns,
                !regular,
                null);
    }

    private SetOperation setOperation(Query.Combination combination, Scope scope) {
        List<QueryNode> operands = combination.operands().stream()
                .map(operand -> body(operand, scope))
                .toList();
        List<Field> first = operands.get(0).fields();
        boolean openEnded = operands.stream()
                .anyMatch(operand -> operand.openEnded() || operand.fields().size() != first.size());
        List<List<Scalar>> table = operands.stream().map(QueryNode::values).toList();
        List<Field> fields = IntStream.range(0, first.size())
                .mapToObj(i -> new Field(
                        first.get(i).name(), openEnded ? new Scalar.ResultRef(i, SqlType.OTHER) : columnOf(table, i)))
                .toList();
        SetOperation set = new SetOperation(
                SetOperation.Operator.valueOf(combination.operator().toUpperCase(Locale.ROOT)),
                combination.all(),
                operands,
                combination.operands().stream().map(Query.Body::span).toList(),
                fields,
                openEnded);
        if (!set.concatenates()) {
            operands.forEach(binding.limits()::checkDistinct);
        }
        return set;
    }

    private Scalar columnOf(List<List<Scalar>> table, int index) {
        return new Scalar.ResultRef(
                index,
                expressions.commonType(table.stream().map(row -> row.get(index)).toList()));
    }
}
