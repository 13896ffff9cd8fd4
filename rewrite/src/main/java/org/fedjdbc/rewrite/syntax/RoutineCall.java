package org.fedjdbc.rewrite.syntax;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fedjdbc.catalog.Name;

/**
 * {@code CALL proc@server(...)}, also in JDBC's braces and with {@code ? =} for a function's value.
 *
 * @param arguments each a parameter, a string, a number with its sign, or a word
 */
public record RoutineCall(List<Name> name, Name server, boolean returnsValue, List<Token> arguments) {
    /** Nothing for any other statement. */
    public static Optional<RoutineCall> parse(Source source) {
        Cursor cursor = new Cursor(source, 0);
        boolean braced = cursor.accept("{");
        boolean returnsValue =
                cursor.peek().kind() == Token.Kind.PARAMETER && cursor.peek(1).is("=");
        cursor.seek(cursor.position() + (returnsValue ? 2 : 0));
        if (!cursor.accept("call") || !cursor.peek().isName()) {
            return Optional.empty();
        }
        List<Name> name = cursor.qualifiedName();
        Name server = cursor.tableSuffix().server();
        if (server == null) {
            return Optional.empty();
        }
        try {
            List<Token> arguments = cursor.at("(") && !cursor.accept("(", ")")
                    ? cursor.inParentheses(() -> cursor.commaSeparated(() -> argument(cursor)))
                    : List.of();
            cursor.require(cursor.accept("}") == braced && cursor.atStatementEnd());
            return Optional.of(new RoutineCall(name, server, returnsValue, arguments));
        } catch (Cursor.Unfamiliar e) {
            throw Refusal.unsupported(
                    "A call through a link must be a statement of its own, with only ?, strings, numbers, TRUE, FALSE and NULL as arguments.");
        }
    }

    private static Token argument(Cursor cursor) {
        String sign = cursor.peek(1).kind() == Token.Kind.NUMBER && cursor.acceptAny("-", "+")
                ? cursor.peek(-1).text()
                : "";
        Token token = cursor.next();
        cursor.require(
                token.kind() == Token.Kind.NUMBER
                        ? token.text().matches("[\\d.]+([eE][+-]?\\d+)?")
                        : isBound(token) || token.is("null") || token.is("true") || token.is("false"));
        return new Token(token.kind(), sign + token.text(), token.key(), token.start(), token.end());
    }

    private static boolean isBound(Token argument) {
        return argument.kind() == Token.Kind.PARAMETER || argument.kind() == Token.Kind.STRING;
    }

    /** The arguments as the server is sent them, with a marker for each of {@link #bound}. */
    public String argumentList() {
        return arguments.stream()
                .map(argument -> isBound(argument) ? "?" : argument.text())
                .collect(Collectors.joining(", "));
    }

    /** The parameters and the strings, which travel as values. */
    public List<Token> bound() {
        return arguments.stream().filter(RoutineCall::isBound).toList();
    }

    /** The place that one of the user's parameters has among those that the server is sent. Both count from 1. */
    public int positionOf(int parameter) {
        List<Token> bound = bound();
        int first = returnsValue ? 2 : 1;
        if (parameter < first) {
            return Math.max(0, parameter);
        }
        return IntStream.range(0, bound.size())
                .filter(i -> bound.get(i).kind() == Token.Kind.PARAMETER)
                .skip(parameter - first)
                .map(i -> i + first)
                .findFirst()
                .orElse(0);
    }
}
