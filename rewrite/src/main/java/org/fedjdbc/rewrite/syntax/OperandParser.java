package org.fedjdbc.rewrite.syntax;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.syntax.Expression.Operation;
import org.fedjdbc.rewrite.syntax.Grammar.Precedence;

/** Parses what stands between operators: names, literals, calls, CASE, casts and parentheses. */
final class OperandParser {
    private static final Set<String> NILADIC = Set.of(
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "current_user",
            "current_role");
    private static final Set<String> TYPE_WORDS = Set.of("precision", "varying", "zone", "integer", "int");
    private static final Set<String> INTERVAL_UNITS =
            Set.of("microsecond", "second", "minute", "hour", "day", "week", "month", "quarter", "year");
    private static final Pattern FRAME =
            Pattern.compile("((rows|range) (between )?(unbounded preceding|current row|\\d{1,9} (preceding|following))"
                    + "( and (unbounded following|current row|\\d{1,9} (preceding|following)))?)?");

    private final Cursor cursor;
    private final ExpressionParser expressions;
    private final QueryParser queries;
    private final Grammar grammar;

    OperandParser(Cursor cursor, ExpressionParser expressions, QueryParser queries) {
        this.cursor = cursor;
        this.expressions = expressions;
        this.queries = queries;
        this.grammar = cursor.source().grammar();
    }

    Expression operand() {
        Token first = cursor.peek();
        Expression operand = primary();
        for (int casts = 0; cursor.accept("::"); casts++) {
            cursor.require(casts < 5);
            operand = new Expression.Cast(operand, typeName(), cursor.since(first));
        }
        return operand;
    }

    private Expression primary() {
        Token first = cursor.peek();
        return switch (first.kind()) {
            case NUMBER, STRING -> {
                cursor.next();
                // Neighbouring strings are one string.
                cursor.require(
                        first.kind() == Token.Kind.NUMBER || cursor.peek().kind() != Token.Kind.STRING);
                yield new Expression.Literal(first, false, first.span());
            }
            case PARAMETER ->
                new Expression.Parameter(
                        cursor.source().parametersBefore(cursor.next().start()), first.span());
            case LITERAL -> new Operation("literal", List.of(), cursor.next().span());
            case WORD, QUOTED -> named();
            default -> symbol();
        };
    }

    private Expression symbol() {
        Token first = cursor.peek();
        if (cursor.accept("*")) {
            return new Expression.Star(List.of(), first.span());
        }
        if (queries.atSubquery()) {
            return queries.subquery();
        }
        List<Expression> inside = cursor.inParentheses(expressions::list);
        return inside.size() == 1 ? inside.get(0) : expressions.operation("row", inside, first);
    }

    private Expression named() {
        Token first = cursor.peek();
        if (cursor.acceptAny("null", "true", "false")) {
            return new Expression.Literal(first, false, first.span());
        }
        if (cursor.accept("case")) {
            return cursor.deeper(() -> choice(first));
        }
        if (cursor.accept("exists")) {
            cursor.require(queries.atSubquery());
            return expressions.operation("exists", List.of(queries.subquery()), first);
        }
        if (cursor.accept("array", "[")) {
            List<Expression> elements = cursor.deeper(expressions::list);
            cursor.expect("]");
            return expressions.operation("array", elements, first);
        }
        if (first.is("interval")
                && (cursor.peek(1).kind() != Token.Kind.SYMBOL || cursor.peek(1).is("-"))) {
            return interval();
        }
        if (first.kind() == Token.Kind.WORD
                && cursor.peek(1).kind() == Token.Kind.STRING
                && (grammar.has(Grammar.Feature.TYPED_LITERALS) || first.is("date") || first.is("timestamp"))) {
            cursor.next();
            return new Expression.Cast(primary(), first.key(), cursor.since(first));
        }
        if (!cursor.peek(1).is("(")
                && (NILADIC.contains(first.key()) || grammar.is(Grammar.Terminal.NILADIC_FUNCTION, first))) {
            return new Operation(cursor.next().key(), List.of(), first.span());
        }
        cursor.require(!first.is("not")
                && !first.is("select")
                && !first.is("from")
                && !first.is("default")
                && !first.text().startsWith("_utf"));
        Expression name = identifierOrStar();
        return name instanceof Expression.Identifier function && cursor.at("(") ? call(function.parts(), first) : name;
    }

    Expression identifierOrStar() {
        Token first = cursor.peek();
        List<Name> name = cursor.qualifiedName();
        return cursor.accept(".", "*")
                ? new Expression.Star(name, cursor.since(first))
                : new Expression.Identifier(name, cursor.since(first));
    }

    /** Gives {@code case} the operands WHEN, THEN, ..., ELSE; {@code case of} has the subject first. */
    private Expression choice(Token first) {
        List<Expression> parts = new ArrayList<>();
        boolean simple = !cursor.at("when");
        if (simple) {
            parts.add(expressions.expression());
        }
        cursor.require(cursor.at("when"));
        while (cursor.accept("when")) {
            parts.add(expressions.expression());
            cursor.expect("then");
            parts.add(expressions.expression());
        }
        if (cursor.accept("else")) {
            parts.add(expressions.expression());
        }
        cursor.expect("end");
        return expressions.operation(simple ? "case of" : "case", parts, first);
    }

    private Expression interval() {
        Token first = cursor.next();
        boolean computed = grammar.has(Grammar.Feature.COMPUTED_INTERVALS);
        Expression amount = computed ? cursor.deeper(() -> expressions.climb(Precedence.BIT_OR)) : primary();
        String unit = INTERVAL_UNITS.contains(cursor.peek().key())
                ? " " + cursor.next().key()
                : "";
        cursor.require(!computed || !unit.isEmpty());
        return expressions.operation("interval" + unit, List.of(amount), first);
    }

    private Expression call(List<Name> name, Token first) {
        if (first.is("cast")) {
            cursor.expect("(");
            Expression operand = cursor.deeper(expressions::expression);
            cursor.expect("as");
            String type = typeName();
            cursor.expect(")");
            return new Expression.Cast(operand, type, cursor.since(first));
        }
        if (first.is("extract") && cursor.peek(2).is("from")) {
            String field = cursor.peek(1).text().toLowerCase(Locale.ROOT);
            cursor.seek(cursor.position() + 3);
            Expression operand = cursor.deeper(expressions::expression);
            cursor.expect(")");
            return expressions.operation("extract " + field, List.of(operand), first);
        }
        if (first.is("position") && name.size() == 1) {
            cursor.expect("(");
            Expression part = cursor.deeper(() -> expressions.climb(Precedence.BIT_OR));
            cursor.expect("in");
            Expression text = cursor.deeper(expressions::expression);
            cursor.expect(")");
            return new Expression.FunctionCall(name, List.of(part, text), false, null, null, cursor.since(first));
        }
        if (first.is("row") && name.size() == 1) {
            return expressions.operation("row", cursor.inParentheses(expressions::list), first);
        }
        boolean distinct = cursor.at("(", "distinct");
        List<Expression> arguments = arguments(first);
        Expression filter = null;
        if (cursor.accept("filter", "(", "where")) {
            filter = cursor.deeper(expressions::expression);
            cursor.expect(")");
        }
        Expression.Over over = null;
        if (cursor.accept("over")) {
            over = cursor.at("(") ? window() : new Expression.Over(cursor.name(), List.of(), List.of(), "");
        }
        return new Expression.FunctionCall(name, arguments, distinct, filter, over, cursor.since(first));
    }

    private List<Expression> arguments(Token function) {
        if (queries.atSubquery()) {
            return List.of(queries.subquery());
        }
        int start = cursor.position();
        if (cursor.accept("(", ")")) {
            return List.of();
        }
        try {
            return cursor.inParentheses(() -> {
                cursor.acceptAny("distinct", "all");
                List<Expression> arguments = new ArrayList<>(expressions.list());
                if (function.is("substring") && arguments.size() == 1 && cursor.accept("from")) {
                    arguments.add(expressions.expression());
                    if (cursor.accept("for")) {
                        arguments.add(expressions.expression());
                    }
                }
                return List.copyOf(arguments);
            });
        } catch (Cursor.Unfamiliar e) {
            cursor.seek(start);
            return List.of(expressions.opaqueGroup());
        }
    }

    Expression.Over window() {
        return cursor.inParentheses(() -> {
            Name base = cursor.peek().isName() && !Keywords.endsExpression(cursor.peek()) && !cursor.at("partition")
                    ? cursor.name()
                    : null;
            List<Expression> partitionBy = cursor.accept("partition", "by") ? expressions.list() : List.of();
            List<Query.SortItem> orderBy = queries.orderBy();
            StringJoiner frame = new StringJoiner(" ");
            while (!cursor.at(")")) {
                frame.add(cursor.next().text().toLowerCase(Locale.ROOT));
            }
            cursor.require(FRAME.matcher(frame.toString()).matches());
            return new Expression.Over(base, partitionBy, orderBy, frame.toString());
        });
    }

    private String typeName() {
        StringBuilder type = new StringBuilder(
                cursor.qualifiedName().stream().map(Name::folded).collect(joining(".")));
        while (true) {
            if (cursor.at("with", "time") || cursor.at("without", "time")) {
                type.append(' ')
                        .append(cursor.next().key())
                        .append(' ')
                        .append(cursor.next().key());
            } else if (TYPE_WORDS.contains(cursor.peek().key())) {
                type.append(' ').append(cursor.next().key());
            } else if (cursor.accept("[", "]")) {
                type.append("[]");
            } else if (cursor.at("(")) {
                List<Token> arguments = cursor.inParentheses(() -> cursor.commaSeparated(cursor::next));
                type.append(arguments.stream().map(Token::text).collect(joining(",", "(", ")")));
            } else {
                return type.toString();
            }
        }
    }
}
