package org.fedjdbc.rewrite.syntax;

import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the lexer and the parsers need to know of one home's SQL. A home states how it differs from {@link #CORE}. */
public record Grammar(Map<Terminal, List<String>> terminals, Set<Feature> features, Map<String, Precedence> operators) {
    /** A place in the grammar that each home fills with its own words or symbols. Longer symbols come first. */
    public enum Terminal {
        NAME_QUOTE,
        STRING_QUOTE,
        /** A character before which an escaping backslash stays in the string. */
        KEPT_ESCAPE,
        /** What opens a comment that runs to the end of the line. A final space stands for any blank. */
        LINE_COMMENT,
        LINE_END,
        /** What opens a block comment whose text the server may run. */
        EXECUTABLE_COMMENT,
        VARIABLE_PREFIX,
        /** A token of several characters, other than a free-form operator. */
        SYMBOL,
        PREFIX_OPERATOR,
        /** A word that stands for IS NULL or IS NOT NULL. */
        NULL_TEST,
        /** A function that takes no parentheses, besides the clock, the user and the role. */
        NILADIC_FUNCTION,
        /** A word between a write's verb and its table. */
        WRITE_MODIFIER,
        /** A command that evaluates expressions, which may hold queries. */
        EVALUATING_COMMAND
    }

    /** A form that a home has or lacks. */
    public enum Feature {
        /** A backslash escapes the next character in every string. */
        BACKSLASH_ESCAPES,
        /** {@code E'\n'}. */
        ESCAPE_STRINGS,
        /** {@code U&'...'} and {@code U&"..."}. */
        UNICODE_ESCAPES,
        /** {@code $tag$...$tag$}. */
        DOLLAR_QUOTES,
        NESTED_COMMENTS,
        NAMES_START_WITH_DIGITS,
        /** Any run of operator characters is an operator. */
        FREE_FORM_OPERATORS,
        /** {@code ??} stands for the operator {@code ?}. */
        DOUBLED_QUESTION_MARK,
        /** Any type's name before a string makes a literal, as DATE and TIMESTAMP do everywhere. */
        TYPED_LITERALS,
        /** INTERVAL takes any expression, and then needs a unit. */
        COMPUTED_INTERVALS,
        /** {@code ONLY (t)} and {@code t *}. */
        INHERITANCE,
        /** An INSERT may leave out INTO, and give its row as {@code SET a = 1}. */
        SHORT_INSERTS,
        /** {@code VALUES ROW(...)}, and an alias for the rows of an INSERT. */
        ROW_CONSTRUCTORS,
        /** UPDATE and DELETE can change any of the tables that they join, so {@code SET a.b} names a table, not a field. */
        MULTI_TABLE_CHANGES,

        /** The session's settings change the grammar in ways that the parser does not follow. */
        UNFAMILIAR
    }

    /** How tightly an infix operator binds, loosest first. */
    public enum Precedence {
        OR,
        XOR,
        AND,
        NOT,
        IS,
        COMPARISON,
        PATTERN,
        BIT_OR,
        BIT_AND,
        /** Every free-form operator. */
        OTHER,
        ADDITION,
        MULTIPLICATION,
        POWER,
        POSTFIX,
        SIGN
    }

    /** What all homes share. */
    public static final Grammar CORE = new Grammar(Map.of(), Set.of(), Map.of())
            .with(Terminal.NAME_QUOTE, "\"")
            .with(Terminal.STRING_QUOTE, "'")
            .with(Terminal.LINE_COMMENT, "--")
            .with(Terminal.LINE_END, "\n", "\r")
            .with(Terminal.SYMBOL, "<=", ">=", "<>", "!=", "||")
            .with(Terminal.PREFIX_OPERATOR, "-", "+")
            .with(Precedence.OR, "or")
            .with(Precedence.AND, "and")
            .with(Precedence.COMPARISON, "=", "<>", "!=", "<", "<=", ">", ">=")
            .with(Precedence.ADDITION, "+", "-")
            .with(Precedence.MULTIPLICATION, "*", "/", "%")
            .with(Precedence.POWER, "^");

    /** With the forms that several products have adopted. Text is read by it until the home's own is known. */
    public static final Grammar EXTENDED = CORE.with(
                    Feature.ESCAPE_STRINGS,
                    Feature.UNICODE_ESCAPES,
                    Feature.DOLLAR_QUOTES,
                    Feature.NESTED_COMMENTS,
                    Feature.FREE_FORM_OPERATORS,
                    Feature.TYPED_LITERALS,
                    Feature.INHERITANCE)
            .with(Terminal.SYMBOL, "::")
            .with(Terminal.NULL_TEST, "isnull", "notnull")
            .with(Terminal.NILADIC_FUNCTION, "user", "session_user", "current_schema", "current_catalog");

    /** With these in place of what the terminal had. */
    public Grammar with(Terminal terminal, String... spellings) {
        Map<Terminal, List<String>> all = new EnumMap<>(Terminal.class);
        all.putAll(terminals);
        all.put(terminal, List.of(spellings));
        return new Grammar(Collections.unmodifiableMap(all), features, operators);
    }

    public Grammar with(Feature... added) {
        Set<Feature> all = EnumSet.noneOf(Feature.class);
        all.addAll(features);
        Collections.addAll(all, added);
        return new Grammar(terminals, Collections.unmodifiableSet(all), operators);
    }

    public Grammar with(Precedence level, String... infixOperators) {
        Map<String, Precedence> all = new HashMap<>(operators);
        Stream.of(infixOperators).forEach(operator -> all.put(operator, level));
        return new Grammar(terminals, features, Map.copyOf(all));
    }

    public Grammar withIf(boolean condition, Feature feature) {
        return condition ? with(feature) : this;
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    public List<String> spellings(Terminal terminal) {
        return terminals.getOrDefault(terminal, List.of());
    }

    public boolean is(Terminal terminal, Token token) {
        return spellings(terminal).contains(token.key());
    }
}
