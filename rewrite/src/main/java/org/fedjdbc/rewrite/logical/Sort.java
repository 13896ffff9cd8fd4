package org.fedjdbc.rewrite.logical;

import java.util.List;

/** ORDER BY. */
public record Sort(Node input, List<Scalar.SortKey> keys) implements Clause {

    /** The input itself if there are no keys. */
    public static Node of(Node input, List<Scalar.SortKey> keys) {
        return keys.isEmpty() ? input : new Sort(input, keys);
    }

    @Override
    public Sort over(Node other) {
        return new Sort(other, keys);
    }
}
