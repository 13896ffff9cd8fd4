package org.fedjdbc.rewrite.logical;

import java.util.List;

/** Groups rows. With no keys at all it makes one group, even of no rows. */
public record Aggregation(Node input, List<Scalar> keys) implements Clause {

    @Override
    public Aggregation over(Node other) {
        return new Aggregation(other, keys);
    }
}
