package org.fedjdbc.exec.spi;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.exec.value.Coercion;
import org.fedjdbc.exec.value.Texts;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Reads the defaults that are plain constants. Nothing else that a server says is ever run by the home. */
public final class Constants {
    /** No backslash, since databases disagree on what it means. PostgreSQL adds a cast, and SQL Server parentheses. */
    private static final Pattern LITERAL = Pattern.compile(
            "(?i)\\(*+(?:[nb]?'((?:[^'\\\\\\p{Cntrl}]|'')*+)'|(-?\\d+(?:\\.\\d+)?|true|false))\\)*+(?:::[a-z ]+)?");

    private Constants() {}

    /** The expression's value as a column of this type would hold it, spelled so that every home reads it alike. */
    public static Optional<String> literal(@Nullable String expression, SqlType type) {
        Matcher literal = LITERAL.matcher(String.valueOf(expression).strip());
        if (!literal.matches()) {
            return Optional.empty();
        }
        String text = literal.group(1) != null ? literal.group(1).replace("''", "'") : literal.group(2);
        boolean bits = literal.group().regionMatches(true, 0, "b", 0, 1);
        boolean number = type.kind().isExactNumber() || type.kind().isFloat();
        boolean quotable = type.kind().isText() || type.kind().isCalendar() || type.is(Kind.ENUM);
        if (!type.is(Kind.BOOLEAN) && (bits || !(number || (quotable && literal.group(1) != null)))) {
            return Optional.empty();
        }
        try {
            Object value = requireNonNull(new Coercion(type, null).apply(text));
            return Optional.of(
                    quotable
                            ? quote(Texts.plain(value))
                            : value instanceof Boolean ? value.toString() : Texts.plain(value));
        } catch (Unfit e) {
            return Optional.empty();
        }
    }

    public static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
