package org.fedjdbc.rewrite.dialect;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How faithful a server's own comparison of a bare column is. Only that one can use an index.
 *
 * @param exact the values for which it is the home's comparison; null for none
 * @param superset those for which it accepts at least the right rows, and so can be sent beside the exact one; null for none
 * @param joins whether the same holds between two columns of one type and collation
 */
public record Fidelity(
        @Nullable Predicate<Object> exact, @Nullable Predicate<Object> superset, boolean joins) {
    public static final Fidelity NONE = new Fidelity(null, null, false);

    public static Fidelity exactFor(Predicate<Object> values) {
        return new Fidelity(values, null, true);
    }

    public static Fidelity supersetFor(Predicate<Object> values) {
        return new Fidelity(null, values, true);
    }
}
