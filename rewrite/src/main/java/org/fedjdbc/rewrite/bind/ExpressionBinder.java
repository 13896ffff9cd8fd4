package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Scalar.Subquery;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Turns parsed expressions into {@link Scalar}s. What it cannot give a sure meaning becomes {@link HomeOnly}. */
final class ExpressionBinder {

    private final Binding binding;
    private final HomeDialect home;
    private final QueryBinder queries;
    private final NameResolver names;
    private final Coercions coercions;
    private final Predicates predicates;
    private final Functions functions;
    private final Aggregates aggregates;

    ExpressionBinder(Binding binding, QueryBinder queries) {
        this.binding = binding;
        this.home = binding.home();
        this.queries = queries;
        this.names = new NameResolver(binding);
        this.coercions = new Coercions(binding);
        this.predicates = new Predicates(binding, coercions);
        this.functions = new Functions(binding, coercions, predicates);
        this.aggregates = new Aggregates(home, coercions);
    }

    List<Condition> conditions(@Nullable Expression clause, Scope scope) {
        if (clause instanceof Expression.Operation and && and.operator().equals("and")) {
            return and.operands().stream()
                    .flatMap(operand -> conditions(operand, scope).stream())
                    .toList();
        }
        if (clause == null) {
            return List.of();
        }
        return List.of(new Condition(coercions.condition(bind(clause, scope)), clause.span()));
    }

    Scalar equality(Scalar left, Scalar right) {
        binding.limits().checkEquality(List.of(left, right));
        return predicates.compare(Op.EQUAL, left, right);
    }

    SqlType commonType(List<Scalar> alternatives) {
        return coercions.commonType(alternatives);
    }

    Scalar.SortKey sortKey(Query.SortItem item, Scalar value) {
        binding.limits().checkSorted(value);
        noteEnums(List.of(value));
        boolean byDefault = home.nullsFirst(item.descending());
        return new Scalar.SortKey(value, item.descending(), requireNonNullElse(item.nullsFirst(), byDefault));
    }

    Scalar bind(Expression expression, Scope scope) {
        Scalar bound = expression instanceof Expression.Identifier identifier
                ? names.column(identifier, scope)
                : binding.written(meaning(expression, scope), expression.span());
        return binding.limits().check(expression, bound);
    }

    private Scalar meaning(Expression expression, Scope scope) {
        if (expression instanceof Expression.Literal literal) {
            return coercions.literal(literal);
        } else if (expression instanceof Expression.Parameter parameter) {
            return coercions.parameter(parameter.index());
        } else if (expression instanceof Expression.Operation operation) {
            return operation(operation, scope);
        } else if (expression instanceof Expression.FunctionCall call) {
            return call(call, scope);
        } else if (expression instanceof Expression.Cast cast) {
            List<Scalar> operand = List.of(bind(cast.operand(), scope));
            return functions
                    .apply(home.meanings("cast " + cast.type()), operand)
                    .orElseGet(
                            () -> new HomeOnly("only the home can cast to " + cast.type(), Volatility.STABLE, operand));
        } else if (expression instanceof Expression.Star star) {
            return new HomeOnly("a star stays at home", Volatility.UNKNOWN, List.of(names.row(star, scope)));
        } else if (expression instanceof Expression.Nested nested) {
            QueryNode rows = queries.bind(nested.query(), scope);
            boolean single = rows.fields().size() == 1 && !rows.openEnded();
            return new Subquery(
                    Subquery.Form.SCALAR,
                    List.of(),
                    rows,
                    single ? rows.fields().get(0).value().type() : SqlType.OTHER);
        }
        Expression.Opaque opaque = (Expression.Opaque) expression;
        List<Scalar> parts = opaque.parts().stream()
                .flatMap(part -> part instanceof Expression.Identifier name
                        ? names.guess(name, scope).map(found -> binding.limits().check(name, found)).stream()
                        : Stream.of(bind(part, scope)))
                .toList();
        return new HomeOnly("its syntax is the home's own", Volatility.UNKNOWN, parts);
    }

    private Scalar operation(Expression.Operation operation, Scope scope) {
        String operator = operation.operator();
        Expression last = operation.operands().isEmpty()
                ? null
                : operation.operands().get(operation.operands().size() - 1);
        if (last instanceof Expression.Nested nested && operator.equals("exists")) {
            return new Subquery(Subquery.Form.EXISTS, List.of(), queries.bind(nested.query(), scope), SqlType.BOOLEAN);
        }
        Optional<Scalar> keys = new RowAddresses(binding, names, predicates).asKeys(operation, scope);
        if (keys.isPresent()) {
            return keys.get();
        }
        List<Scalar> operands = all(operation.operands(), scope);
        noteEnums(operands);
        boolean quantified = operator.equals("= any") || operator.equals("<> all");
        if (quantified) {
            Scalar in = last instanceof Expression.Nested && operands.get(1) instanceof Subquery set
                    ? predicates.inQuery(operands.get(0), set)
                    : predicates.inArray(operands.get(0), operands.get(1));
            return operator.equals("= any") ? in : predicates.logic(Op.NOT, List.of(in));
        }
        if (operator.equals("row") || operator.equals("array")) {
            return new HomeOnly(
                    operator.equals("row") ? Predicates.ROW : Predicates.ARRAY, Volatility.STABLE, operands);
        }

        // COLLATE changes the meaning of whatever is around it, so it must never be evaluated apart.
        return functions
                .apply(home.meanings(operator), operands)
                .orElseGet(() -> homeOnly(
                        operator, operator.equals("collate") ? Volatility.VOLATILE : Volatility.STABLE, operands));
    }

    private Scalar call(Expression.FunctionCall call, Scope scope) {
        String written = home.fold(call.name().get(call.name().size() - 1));
        List<Builtin> meanings =
                call.name().size() == 1 && !call.name().get(0).quoted() ? home.meanings(written) : List.of();
        Builtin builtin = meanings.isEmpty() ? null : meanings.get(0);
        boolean countsRows = builtin == Builtin.COUNT
                && call.arguments().size() == 1
                && call.arguments().get(0) instanceof Expression.Star star
                && star.qualifier().isEmpty();
        List<Scalar> arguments = countsRows ? List.of() : all(call.arguments(), scope);
        noteEnums(arguments);
        Scalar filter = call.filter() == null ? null : coercions.condition(bind(call.filter(), scope));
        List<Scalar> parts = new ArrayList<>(arguments);
        Stream.ofNullable(filter).forEach(parts::add);
        if (call.name().size() > 1) {
            // A home may read name.upper() as upper(name).
            names.guess(
                            new Expression.Identifier(
                                    call.name().subList(0, call.name().size() - 1), call.span()),
                            scope)
                    .ifPresent(parts::add);
        }
        if (builtin == Builtin.COLUMNS) {

            parts.add(names.everything(scope.columns()));
        }
        if (home.has(Trait.NUMERIC_BOOLEANS)
                && written.startsWith("json_")
                && parts.stream()
                        .flatMap(part -> Trees.nodes(part).stream())
                        .anyMatch(node ->
                                node instanceof Scalar.Call test && test.op().isTest())) {
            // JSON shows a truth value as such, which a fetched one no longer is.
            binding.noteFragile();
        }
        Expression.Over over = call.over();
        if (over != null) {
            List<Scalar> partitionBy = all(over.partitionBy(), scope);
            List<Scalar.SortKey> orderBy = over.orderBy().stream()
                    .map(item -> sortKey(item, bind(item.expression(), scope)))
                    .toList();
            Scalar window = builtin == null || over.base() != null || call.distinct()
                    ? null
                    : aggregates.window(builtin, arguments, filter, partitionBy, orderBy, over.frame());
            parts.addAll(partitionBy);
            orderBy.forEach(key -> parts.add(key.value()));
            return window != null ? window : homeOnly(written, Volatility.UNKNOWN, parts);
        }
        if (builtin != null && builtin.isAggregate()) {
            noteIfOuter(parts, scope);
            Scalar aggregate = aggregates.aggregate(builtin, call.distinct(), arguments, filter);
            return aggregate != null ? aggregate : homeOnly(written, Volatility.UNKNOWN, parts);
        }
        Scalar known = call.distinct() || filter != null
                ? null
                : functions.apply(meanings, arguments).orElse(null);
        if (known != null) {
            return known;
        }
        Volatility volatility = builtin != null && builtin.isSyntax()
                ? Volatility.STABLE
                : binding.facts().function(call.name());
        if (volatility == Volatility.UNKNOWN) {
            noteIfOuter(parts, scope);
        }
        return homeOnly(written, volatility, parts);
    }

    /** The home goes by the labels as it last heard of them, and their order does not show in a result. */
    private void noteEnums(List<Scalar> operands) {
        binding.noteAllColumns(operands.stream()
                .filter(operand -> operand.kind() == Kind.ENUM)
                .map(operand -> new Field(null, operand))
                .toList());
    }

    /** An aggregate of outer columns alone belongs to the outer query. */
    private void noteIfOuter(List<Scalar> arguments, Scope scope) {
        List<Relation> relations = arguments.stream()
                .flatMap(argument -> Trees.freeRelations(argument).stream())
                .toList();
        if (!relations.isEmpty() && Collections.disjoint(relations, scope.relations())) {
            binding.noteFragile();
        }
    }

    private static Scalar homeOnly(String name, Volatility volatility, List<Scalar> parts) {
        return new HomeOnly("only the home can compute " + name + " here", volatility, List.copyOf(parts));
    }

    private List<Scalar> all(List<Expression> written, Scope scope) {
        return written.stream().map(expression -> bind(expression, scope)).toList();
    }
}
