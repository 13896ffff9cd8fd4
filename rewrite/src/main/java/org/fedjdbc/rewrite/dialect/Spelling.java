package org.fedjdbc.rewrite.dialect;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * How a server writes something around its operands, or why it cannot. Deciding reads {@link #obstacle} and {@link
 * #copies}, and printing calls {@link #apply}, so both follow the same answer.
 */
public final class Spelling {
    private static final String SAME = "{0}";
    public static final Spelling AS_IS = of(operands -> operands.get(0));

    private final Function<List<Sql>, Sql> printer;
    private final IntUnaryOperator copies;
    private final @Nullable String obstacle;

    private Spelling(Function<List<Sql>, Sql> printer, IntUnaryOperator copies, @Nullable String obstacle) {
        this.printer = printer;
        this.copies = copies;
        this.obstacle = obstacle;
    }

    public static Spelling none(String reason) {
        return new Spelling(
                operands -> {
                    throw new IllegalStateException("Printing what was not admitted: " + reason);
                },
                operand -> 1,
                reason);
    }

    /** @param template as for {@link Sql#format} */
    public static Spelling of(String template) {
        return template.equals(SAME)
                ? AS_IS
                : of(operands -> Sql.format(template, operands)).copying(operand -> mentions(template, operand));
    }

    /** @param printer writes each operand once, unless {@link #copying} says otherwise */
    public static Spelling of(Function<List<Sql>, Sql> printer) {
        return new Spelling(printer, operand -> 1, null);
    }

    public static Spelling joined(String separator) {
        return of(operands -> Sql.join(separator, operands));
    }

    public static Spelling function(String name) {
        return joined(", ").then(name + "({0})");
    }

    /** @param template has the first operand as {@code {0}}, and the list of the others as {@code {1}} */
    public static Spelling listed(String template) {
        return of(operands ->
                        Sql.format(template, operands.get(0), Sql.join(", ", operands.subList(1, operands.size()))))
                .copying(operand -> mentions(template, Math.min(operand, 1)));
    }

    private static int mentions(String template, int operand) {
        int count = 0;
        for (int open = template.indexOf('{'); open >= 0; open = template.indexOf('{', open + 1)) {
            count += template.charAt(open + 1) - '0' == operand ? 1 : 0;
        }
        return count;
    }

    /** @param times how often the operand at each position is written */
    public Spelling copying(IntUnaryOperator times) {
        return new Spelling(printer, times, obstacle);
    }

    public Spelling onlyIf(boolean possible, String reason) {
        return possible || obstacle != null ? this : none(reason);
    }

    public Spelling then(String template) {
        return then(of(template));
    }

    /** This, as the one operand of {@code outer}. */
    public Spelling then(Spelling outer) {
        if (obstacle != null || outer.isAsIs()) {
            return this;
        }
        return isAsIs() || outer.obstacle != null
                ? outer
                : new Spelling(
                        operands -> outer.apply(apply(operands)), operand -> copies(operand) * outer.copies(0), null);
    }

    /** @param templates what is first written around the operand at each position */
    public Spelling after(IntFunction<String> templates) {
        return new Spelling(
                operands -> apply(IntStream.range(0, operands.size())
                        .mapToObj(i -> Sql.format(templates.apply(i), operands.get(i)))
                        .toList()),
                operand -> copies(operand) * mentions(templates.apply(operand), 0),
                obstacle);
    }

    public boolean isAsIs() {
        return equals(AS_IS);
    }

    public Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    /** How often an operand is written, at most. */
    public int copies(int operand) {
        return copies.applyAsInt(operand);
    }

    public Sql apply(Sql... operands) {
        return apply(List.of(operands));
    }

    public Sql apply(List<Sql> operands) {
        return printer.apply(operands);
    }
}
