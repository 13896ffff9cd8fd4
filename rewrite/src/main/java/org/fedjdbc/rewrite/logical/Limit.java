package org.fedjdbc.rewrite.logical;

import org.fedjdbc.rewrite.syntax.Span;
import org.jspecify.annotations.Nullable;

/** LIMIT and OFFSET, of which it has at least one. The span is null if it is not the one that the user wrote. */
public record Limit(
        Node input,
        @Nullable Scalar count,
        @Nullable Scalar offset,
        @Nullable Span span) implements Clause {

    @Override
    public Limit over(Node other) {
        return new Limit(other, count, offset, span);
    }
}
