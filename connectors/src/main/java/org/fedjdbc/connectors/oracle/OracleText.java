package org.fedjdbc.connectors.oracle;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.Bounds;
import org.fedjdbc.rewrite.dialect.NotPushable;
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

    private static final int MAX_JOINED_PARAMETER = 250;

    private final Scalar.Call call;
    private final List<Sql> operands;

    OracleText(Scalar.Call call, List<Sql> operands) {
        this.call = call;
        this.operands = operands;
    }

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

    static Sql dot(Sql text) {
        return Sql.format("NULLIF('.' || {0}, '.')", text);
    }

    /** A literal is a CHAR. Joined with another, it would compare without its padding, and blanks would become NULL. */
    static Sql dotPadded(Sql text) {
        return Sql.format("RTRIM(NULLIF(CAST('.' AS VARCHAR2(1)) || {0}, '.'))", text);
    }

    /** A dotted {@code char}, with a blank after it so that it is never empty. */
    static Sql padded(Sql dotted) {
        return Sql.format("SUBSTR({0} || ' ', 2)", dotted);
    }

    /** The same with a blank only if it is empty, since Oracle does not drop one that overfills a column. */
    static Sql assigned(Sql dotted) {
        return Sql.format("SUBSTR(DECODE({0}, '.', '. ', {0}), 2)", OracleRemoteDialect.repeatable(dotted));
    }

    /** Refuses a call in which a string might outgrow a VARCHAR2. */
    static void checkLengths(Scalar.Call call, Bounds bounds) {
        boolean grows = call.op() == Op.CONCAT || call.op() == Op.REPLACE;
        if (grows || isDotted(call) || hasDottedOperand(call)) {
            NotPushable.unless(
                    (grows
                                    ? Stream.<Scalar>of(call)
                                    : call.parts().stream()
                                            .filter(part -> part.kind().isText() && !part.isValue()))
                            .allMatch(text -> maxLength(text, bounds) <= MAX_LENGTH),
                    "Oracle computes only on text of up to " + MAX_LENGTH + " characters");
        }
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

    /** The operands of a comparison or a choice, with all the strings among them in one form. */
    List<Sql> alike() {
        return isDotted(call) || hasDottedOperand(call)
                ? IntStream.range(0, operands.size())
                        .mapToObj(i -> call.part(i).kind().isText() ? dotted(i) : operands.get(i))
                        .toList()
                : operands;
    }

    private Sql dotted(int operand) {
        Scalar part = call.part(operand);
        return isEmpty(part) ? Sql.text("'.'") : isDotted(part) ? operands.get(operand) : dot(operands.get(operand));
    }

    /** The operands as Oracle's functions take them, where NULL stands for an empty string too. */
    List<Sql> bare() {
        return IntStream.range(0, operands.size())
                .mapToObj(i -> isEmpty(call.part(i))
                        ? Sql.text("NULL")
                        : isDotted(call.part(i)) ? Sql.format("SUBSTR({0}, 2)", operands.get(i)) : operands.get(i))
                .toList();
    }

    /** @param result computed from the {@link #bare} operands, by a function that is NULL just when one of those is */
    Sql strict(Sql result) {
        if (!isDotted(call) && call.op() != Op.CONCAT) {
            return result;
        }
        List<Sql> present = IntStream.range(0, operands.size())
                .filter(i -> !(call.part(i) instanceof Scalar.Argument
                        || (call.part(i) instanceof Scalar.Constant constant && constant.value() != null)))
                .mapToObj(i -> Sql.format("{0} IS NOT NULL", OracleRemoteDialect.repeatable(operands.get(i))))
                .toList();
        Sql value = Sql.format(isDotted(call) ? "('.' || {0})" : "({0})", result);
        return present.isEmpty() ? value : Sql.format("CASE WHEN {0} THEN {1} END", Sql.join(" AND ", present), value);
    }

    Sql length() {
        return isDotted(call.part(0))
                ? Sql.format("(LENGTH({0}) - 1)", dotted(0))
                : Sql.format("LENGTH({0})", operands);
    }

    Sql like() {
        List<Sql> pair = alike();
        return Sql.format("({0} LIKE {1} ESCAPE '" + escape(call).replace("'", "''") + "')", pair);
    }

    static String escape(Scalar.Call like) {
        return like.parts().size() == 2 ? "\\" : String.valueOf(((Scalar.Constant) like.part(2)).value());
    }

    /** Oracle refuses an escape character before anything but a wildcard or itself. */
    static boolean isPattern(Object pattern, String escape) {
        return pattern.toString().matches("(?s)(?:[^\\%1$s]|\\%1$s[%%_\\%1$s])*+".formatted(escape));
    }
}
