package org.fedjdbc.rewrite.dialect;

import java.util.function.Predicate;
import org.fedjdbc.rewrite.logical.Scalar;

/** What is known, while a statement is planned, of the values that an expression will have. */
public interface Bounds {
    /** Whether a constant or parameter is NULL or has a trait. The plan is then kept only for values that agree. */
    boolean has(Scalar value, Predicate<Object> trait);

    /** The most characters that a string can have. */
    long maxLength(Scalar text);
}
