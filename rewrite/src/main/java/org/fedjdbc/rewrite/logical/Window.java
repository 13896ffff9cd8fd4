package org.fedjdbc.rewrite.logical;

import java.util.List;

/** Computes window functions, which see all the rows that reach it. */
public record Window(Node input, List<Scalar.Window> functions) implements Clause {

    @Override
    public Window over(Node other) {
        return new Window(other, functions);
    }
}
