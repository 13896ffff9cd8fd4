package org.fedjdbc.rewrite.logical;

import java.util.List;

/** WHERE or, above an {@link Aggregation}, HAVING. */
public record Filter(Node input, List<Condition> conditions) implements Clause {

    /** The input itself if there are no conditions. */
    public static Node of(Node input, List<Condition> conditions) {
        return conditions.isEmpty() ? input : new Filter(input, List.copyOf(conditions));
    }

    @Override
    public Filter over(Node other) {
        return new Filter(other, conditions);
    }
}
