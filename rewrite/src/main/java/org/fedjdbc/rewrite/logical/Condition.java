package org.fedjdbc.rewrite.logical;

import java.util.List;
import org.fedjdbc.rewrite.syntax.Span;
import org.jspecify.annotations.Nullable;

/**
 * One operand of the top-level AND of a WHERE, ON or HAVING clause.
 *
 * @param span null if it is implied rather than written, as by USING
 */
public record Condition(Scalar test, @Nullable Span span) {
    public static Condition implied(Scalar test) {
        return new Condition(test, null);
    }

    public static List<Scalar> tests(List<Condition> conditions) {
        return conditions.stream().map(Condition::test).toList();
    }
}
