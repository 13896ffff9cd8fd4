package org.fedjdbc.rewrite.syntax;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.syntax.Expression.Operation;
import org.fedjdbc.rewrite.syntax.Grammar.Precedence;
import org.jspecify.annotations.Nullable;

/**
 * Parses operators by the home's precedence. An operand of AND or OR that is not understood becomes
 * opaque, so that it holds back only itself.
 */
final class ExpressionParser {
    private static final Set<String> PATTERN_WORDS = Set.of("between", "in", "like", "ilike", "regexp", "rlike");

    private final Cursor cursor;
    private final QueryParser queries;
    private final OperandParser operands;
    private final Grammar grammar;

    ExpressionParser(Cursor cursor, QueryParser queries) {
        this.cursor = cursor;
        this.queries = queries;
        this.operands = new OperandParser(cursor, this, queries);
        this.grammar = cursor.source().grammar();
    }

    Expression expression() {
        return logical(Precedence.OR, false);
    }

    /** An expression that an alias may follow without AS. */
    Expression selectItem() {
        return logical(Precedence.OR, true);
    }

    List<Expression> list() {
        return cursor.commaSeparated(this::expression);
    }

    Expression.Over window() {
        return operands.window();
    }

    private Expression logical(Precedence level, boolean aliased) {
        if (level == Precedence.NOT) {
            return recovering(aliased);
        }
        Token first = cursor.peek();
        List<Expression> terms = new ArrayList<>(List.of(logical(tighter(level), aliased)));
        while (infix(cursor.peek()) == level) {
            cursor.next();
            terms.add(logical(tighter(level), aliased));
        }
        return terms.size() == 1 ? terms.get(0) : operation(level.name().toLowerCase(Locale.ROOT), terms, first);
    }

    private Expression recovering(boolean aliased) {
        int start = cursor.position();
        try {
            Expression parsed = climb(Precedence.NOT);
            boolean alias = (cursor.peek().isName() || cursor.peek().kind() == Token.Kind.STRING) && ends(1);
            cursor.require(ends(0) || (aliased && alias));
            return parsed;
        } catch (Cursor.Unfamiliar e) {
            cursor.seek(start);
            return opaque();
        }
    }

    private boolean ends(int ahead) {
        Token token = cursor.peek(ahead);
        Precedence level = infix(token);
        if (level != null) {
            return level.compareTo(Precedence.NOT) < 0;
        }
        boolean call = (token.is("left") || token.is("right") || token.is("row"))
                && cursor.peek(ahead + 1).is("(");
        return token.kind() == Token.Kind.END
                || Stream.of(",", ")", "]", "}", ";").anyMatch(token::is)
                || (Keywords.endsExpression(token) && !call);
    }

    /** Takes everything up to the end of the current operand of AND or OR. */
    private Expression opaque() {
        Token first = cursor.peek();
        List<Expression> parts = new ArrayList<>();

        boolean inBetween = false;
        int open = 0;
        do {
            Token token = cursor.peek();
            cursor.require(!token.is(":=") && !token.is("select") && !token.is(";"));
            if (queries.atSubquery()) {
                parts.add(queries.subquery());
            } else if (token.isName()) {
                parts.add(operands.identifierOrStar());

            } else {
                // An asterisk may be a star rather than a product, and DuckDB's "#2" is a column by position.
                boolean star = token.is("*")
                        && (token.equals(first) || cursor.peek(-1).is("(") || ends(1))
                        && !cursor.peek(-2).is("count");
                if (star || token.is("#")) {
                    parts.add(new Expression.Star(List.of(), token.span()));
                }
                cursor.next();
            }
            boolean subquery = !cursor.peek(-1).equals(token) && token.is("(");
            open += subquery
                    ? 0
                    : Stream.of("(", "[", "{", "case").anyMatch(token::is)
                            ? 1
                            : Stream.of(")", "]", "}", "end").anyMatch(token::is) ? -1 : 0;
            cursor.require(open >= 0);
            inBetween = open > 0 ? inBetween : token.is("between") || (inBetween && !token.is("and"));
        } while (open > 0 || !ends(0) || (inBetween && cursor.at("and")) || continuesPhrase());
        return new Expression.Opaque(List.copyOf(parts), cursor.since(first));
    }

    private boolean continuesPhrase() {
        Token before = cursor.peek(-1);
        return (cursor.at("from") && before.is("distinct"))
                || (cursor.at("group") && before.is("within"))
                || (cursor.at("for") && (before.is("value") || before.is("collation")))
                || (cursor.at("with", "time") || (cursor.at("nulls") && (before.is("ignore") || before.is("respect"))));
    }

    /** The arguments of a function whose parentheses hold more than a list. */
    Expression opaqueGroup() {
        cursor.require(cursor.at("("));
        Token first = cursor.next();
        List<Expression> parts = new ArrayList<>();

        while (!cursor.accept(")")) {
            if (!cursor.accept(",") && opaque() instanceof Expression.Opaque piece) {
                parts.addAll(piece.parts());
            }
        }
        return new Expression.Opaque(List.copyOf(parts), cursor.since(first));
    }

    Expression climb(Precedence minimum) {
        Token first = cursor.peek();
        Expression left = prefixed(minimum);
        for (int chained = 0; ; chained++) {
            Precedence level = levelOfNext();
            if (level == null || level.compareTo(minimum) < 0) {
                return left;
            }
            // A longer chain would make too deep a tree.
            cursor.require(chained < 20);
            left = switch (level) {
                case IS -> test(left, first);
                case PATTERN -> pattern(left, first);
                case POSTFIX -> postfix(left, first);
                default -> binary(left, level, first);
            };
            // The homes disagree on how comparisons chain.
            Precedence next = levelOfNext();
            cursor.require(!isComparing(level) || next == null || !isComparing(next));
        }
    }

    private static boolean isComparing(Precedence level) {
        return level == Precedence.IS || level == Precedence.COMPARISON || level == Precedence.PATTERN;
    }

    private Expression prefixed(Precedence minimum) {
        Token first = cursor.peek();
        if (minimum == Precedence.NOT && cursor.accept("not")) {
            return operation("not", List.of(cursor.deeper(() -> climb(Precedence.NOT))), first);
        }
        if (first.is("-")
                && cursor.peek(1).kind() == Token.Kind.NUMBER
                && !cursor.peek(2).is("::")) {
            cursor.next();
            return new Expression.Literal(cursor.next(), true, cursor.since(first));
        }
        if (grammar.is(Grammar.Terminal.PREFIX_OPERATOR, first)) {
            cursor.next();
            return operation("prefix " + first.key(), List.of(cursor.deeper(() -> climb(Precedence.SIGN))), first);
        }
        return operands.operand();
    }

    private @Nullable Precedence levelOfNext() {
        Token token = cursor.peek();
        if (token.is("is") || grammar.is(Grammar.Terminal.NULL_TEST, token)) {
            return Precedence.IS;
        }
        if (PATTERN_WORDS.contains(cursor.peek(token.is("not") ? 1 : 0).key())) {
            return Precedence.PATTERN;
        }
        return token.is("collate") || cursor.at("at", "time", "zone") ? Precedence.POSTFIX : infix(token);
    }

    private @Nullable Precedence infix(Token token) {
        Precedence listed = grammar.operators().get(token.key());
        boolean freeForm = grammar.has(Grammar.Feature.FREE_FORM_OPERATORS)
                && token.kind() == Token.Kind.SYMBOL
                && "+-*/<>=~!@#%^&|?".indexOf(token.key().charAt(0)) >= 0;
        return listed == null && freeForm && !token.is("=>") ? Precedence.OTHER : listed;
    }

    private Expression binary(Expression left, Precedence level, Token first) {
        String symbol = cursor.next().key();
        String operator = symbol.equals("!=") ? "<>" : symbol;
        if (cursor.peek(1).is("(") && (cursor.at("any") || cursor.at("some") || cursor.at("all"))) {
            String quantifier = cursor.next().is("all") ? " all" : " any";
            Expression set = queries.atSubquery() ? queries.subquery() : cursor.inParentheses(this::quantifiedArray);
            return operation(operator + quantifier, List.of(left, set), first);
        }
        Expression right = climb(level == Precedence.COMPARISON ? Precedence.BIT_OR : tighter(level));
        return operation(operator, List.of(left, right), first);
    }

    /** Under ANY or ALL, {@code ARRAY(query)} means the same as the query. */
    private Expression quantifiedArray() {
        int start = cursor.position();
        if (cursor.accept("array") && queries.atSubquery()) {
            Expression query = queries.subquery();
            if (cursor.at(")")) {
                return query;
            }
        }
        cursor.seek(start);
        return expression();
    }

    private Expression test(Expression left, Token first) {
        if (!cursor.accept("is")) {
            return negatedIf(cursor.next().is("notnull"), operation("is null", List.of(left), first));
        }
        boolean negated = cursor.accept("not");
        if (cursor.accept("distinct", "from")) {
            return negatedIf(
                    !negated, operation("is not distinct from", List.of(left, climb(Precedence.BIT_OR)), first));
        }
        cursor.require(cursor.acceptAny("null", "true", "false", "unknown"));
        return negatedIf(negated, operation("is " + cursor.peek(-1).key(), List.of(left), first));
    }

    private Expression pattern(Expression left, Token first) {
        boolean negated = cursor.accept("not");
        String operator = cursor.next().key();
        List<Expression> all = new ArrayList<>(List.of(left));
        if (operator.equals("in") && queries.atSubquery()) {
            operator = "= any";
            all.add(queries.subquery());
        } else if (operator.equals("in")) {
            all.addAll(cursor.inParentheses(this::list));
            // PostgreSQL reads IN ((SELECT ...)) as a subquery, not as a list of one value.
            cursor.require(all.size() > 2 || !(all.get(1) instanceof Expression.Nested));
        } else {
            cursor.require(
                    Stream.of("any", "some", "all", "symmetric", "asymmetric").noneMatch(cursor::at));
            all.add(climb(Precedence.BIT_OR));
            if (operator.equals("between")) {
                cursor.expect("and");
                all.add(climb(Precedence.BIT_OR));
            } else if (cursor.accept("escape")) {
                all.add(climb(Precedence.BIT_OR));
            }
        }
        return negatedIf(negated, operation(operator, all, first));
    }

    private Expression postfix(Expression left, Token first) {
        if (cursor.accept("collate")) {
            cursor.qualifiedName();
            return operation("collate", List.of(left), first);
        }
        cursor.expect("at", "time", "zone");
        return operation("at time zone", List.of(left, climb(Precedence.SIGN)), first);
    }

    private static Expression negatedIf(boolean negated, Expression expression) {
        return negated ? new Operation("not", List.of(expression), expression.span()) : expression;
    }

    Operation operation(String operator, List<Expression> parts, Token first) {
        return new Operation(operator, List.copyOf(parts), cursor.since(first));
    }

    private static Precedence tighter(Precedence level) {
        return EnumSet.range(level, Precedence.SIGN).stream()
                .skip(1)
                .findFirst()
                .orElseThrow();
    }
}
