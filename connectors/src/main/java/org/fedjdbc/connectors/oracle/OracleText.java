package org.fedjdbc.connectors.oracle;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.fedjdbc.rewrite.dialect.Bounds;
import org.fedjdbc.rewrite.dialect.Spelling;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;

/**
 * Text expressions, for a server that takes an empty string as NULL.
 *
 * <p>Text that may be empty is kept <em>dotted</em>: with a dot before it, which changes neither equality nor order.
 * Whether an expression is dotted follows from its shape alone. A {@code char} always is, since blanks are its empty
 * string. Dotted {@code varchar} can only be an operand, since nothing tells whoever reads it to take the dot off.
 */
final class OracleText {
    /** In characters, each of which may take four of a VARCHAR2's 4,000 bytes. One is left for the dot. */
    static final int MAX_LENGTH = 999;

    static final String TOO_LONG = "Oracle computes only on text of up to " + MAX_LENGTH + " characters";

    /** A literal is a CHAR. Joined with another, it would compare without its padding, and blanks would become NULL. */
    static final String DOT_PADDED = "RTRIM(NULLIF(CAST('.' AS VARCHAR2(1)) || {0}, '.'))";

    /** A dotted {@code char}, with a blank after it so that it is never empty. */
    static final String PADDED = "SUBSTR({0} || ' ', 2)";

    /** The same with a blank only if it is empty, since Oracle does not drop one that overfills a column. */
    static final String ASSIGNED = "SUBSTR(DECODE({0}, '.', '. ', {0}), 2)";

    private static final int MAX_JOINED_PARAMETER = 250;

    private OracleText() {}

    static boolean isDotted(Scalar scalar) {
        if (scalar.kind() != Kind.TEXT) {
            return scalar.kind() == Kind.CHAR;
        }
        if (!(scalar instanceof Scalar.Call call)) {
            return isEmpty(scalar);
        }
        return switch (call.op()) {
            case TRIM, LTRIM, RTRIM, REPLACE -> true;
            case SUBSTRING ->
                !(call.part(1) instanceof Scalar.Constant from && Objects.equals(from.value(), 1L))
                        || isDotted(call.part(0));
            case CONCAT -> call.parts().stream().allMatch(OracleText::isDotted);
            default -> hasDottedOperand(call);
        };
    }

    private static boolean hasDottedOperand(Scalar.Call call) {
        return call.parts().stream().anyMatch(OracleText::isDotted);
    }

    private static boolean isEmpty(Scalar scalar) {
        return scalar instanceof Scalar.Constant constant && "".equals(constant.value());
    }

    /** Whether no string in a call can outgrow a VARCHAR2. */
    static boolean isShortEnough(Scalar.Call call, Bounds bounds) {
        if (call.op() == Op.CONCAT || call.op() == Op.REPLACE) {
            return maxLength(call, bounds) <= MAX_LENGTH;
        }
        return !(isDotted(call) || hasDottedOperand(call))
                || call.parts().stream()
                        .filter(part -> part.kind().isText() && !part.isValue())
                        .allMatch(text -> maxLength(text, bounds) <= MAX_LENGTH);
    }

    private static long maxLength(Scalar text, Bounds bounds) {
        if (text instanceof Scalar.Argument) {
            return bounds.has(text, value -> value.toString().length() <= MAX_JOINED_PARAMETER)
                    ? MAX_JOINED_PARAMETER
                    : MAX_LENGTH;
        }
        if (!(text instanceof Scalar.Call call)) {
            return Math.min(bounds.maxLength(text), MAX_LENGTH + 1);
        }
        long[] parts = call.parts().stream()
                .filter(part -> part.kind().isText())
                .mapToLong(part -> maxLength(part, bounds))
                .toArray();
        long length = switch (call.op()) {
            case DIGITS -> 20;
            case CONCAT -> LongStream.of(parts).sum();
            case REPLACE -> parts[0] * Math.max(1, parts[2]);
            default -> LongStream.of(parts).max().orElse(0);
        };
        return Math.min(length, MAX_LENGTH + 1);
    }

    /** A comparison or a choice, with all the strings among its operands in one form. */
    static Spelling alike(Scalar.Call call, Spelling operation) {
        return isDotted(call) || hasDottedOperand(call)
                ? operation.after(i -> call.part(i).kind().isText() ? dotted(call.part(i)) : "{0}")
                : operation;
    }

    private static String dotted(Scalar text) {
        return isEmpty(text) ? "'.'" : isDotted(text) ? "{0}" : "NULLIF('.' || {0}, '.')";
    }

    /** A function, with its operands as Oracle's functions take them, where NULL stands for an empty string too. */
    static Spelling bare(Scalar.Call call, Spelling function) {
        return function.after(i -> isEmpty(call.part(i)) ? "NULL" : isDotted(call.part(i)) ? "SUBSTR({0}, 2)" : "{0}");
    }

    /** @param function of the {@link #bare} operands, which is to be NULL just when one of the call's is */
    static Spelling strict(Scalar.Call call, Spelling function) {
        if (!isDotted(call) && call.op() != Op.CONCAT) {
            return bare(call, function);
        }
        Spelling value = bare(call, function).then(isDotted(call) ? "('.' || {0})" : "({0})");
        List<Integer> nullable = IntStream.range(0, call.parts().size())
                .filter(i -> !(call.part(i) instanceof Scalar.Argument
                        || (call.part(i) instanceof Scalar.Constant constant && constant.value() != null)))
                .boxed()
                .toList();
        return nullable.isEmpty()
                ? value
                : Spelling.of(operands -> Sql.format(
                                "CASE WHEN {0} THEN {1} END",
                                Sql.join(
                                        " AND ",
                                        nullable.stream()
                                                .map(i -> operands.get(i).then(" IS NOT NULL"))
                                                .toList()),
                                value.apply(operands)))
                        .copying(i -> value.copies(i) + (nullable.contains(i) ? 1 : 0));
    }

    static Spelling length(Scalar.Call call) {
        return alike(call, Spelling.of(isDotted(call.part(0)) ? "(LENGTH({0}) - 1)" : "LENGTH({0})"));
    }

    static Spelling like(Scalar.Call call) {
        Sql escape = Sql.text(escape(call).replace("'", "''"));
        return alike(
                call, Spelling.of(pair -> Sql.format("({0} LIKE {1} ESCAPE '{2}')", pair.get(0), pair.get(1), escape)));
    }

    static String escape(Scalar.Call like) {
        return like.parts().size() == 2 ? "\\" : String.valueOf(((Scalar.Constant) like.part(2)).value());
    }

    /** Oracle refuses an escape character before anything but a wildcard or itself. */
    static boolean isPattern(Object pattern, String escape) {
        return pattern.toString().matches("(?s)(?:[^\\%1$s]|\\%1$s[%%_\\%1$s])*+".formatted(escape));
    }
}
