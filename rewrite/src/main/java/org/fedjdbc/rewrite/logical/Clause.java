package org.fedjdbc.rewrite.logical;

import java.util.List;
import java.util.function.UnaryOperator;

/** An operator between a block's FROM and its select list. From the bottom up, they come in the order in which they are permitted here. */
public sealed interface Clause extends Node
        permits Filter, Aggregation, Window, HomeClause, Distinct, Sort, Limit, Lock, Apply {
    Node input();

    Clause over(Node other);

    @Override
    default List<Node> inputs() {
        return List.of(input());
    }

    @Override
    default Node map(UnaryOperator<Node> change) {
        Node changed = change.apply(input());
        return changed == input() ? this : over(changed);
    }
}
