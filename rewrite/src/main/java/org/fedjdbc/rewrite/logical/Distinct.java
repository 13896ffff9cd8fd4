package org.fedjdbc.rewrite.logical;

import java.util.List;

/** Keeps one row for each combination of the block's values. */
public record Distinct(Node input, List<Scalar> values) implements Clause {

    @Override
    public Distinct over(Node other) {
        return new Distinct(other, values);
    }
}
