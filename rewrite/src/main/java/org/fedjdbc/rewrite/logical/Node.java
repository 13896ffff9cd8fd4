package org.fedjdbc.rewrite.logical;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An operator of a relational plan. Nodes are immutable, and a rewrite makes new ones. They are told apart by identity.
 *
 * <p>Expressions name their columns by id, and hold their aggregates and window functions in place: {@link Aggregation}
 * and {@link Window} say where in the plan those are computed.
 */
public sealed interface Node permits FromNode, Clause, QueryNode, With, Modify, Opaque {
    default List<Node> inputs() {
        return List.of();
    }

    /** This node over other inputs, or itself if they are the same. */
    default Node map(UnaryOperator<Node> change) {
        return this;
    }

    /** This node and all below it, parents first. */
    default List<Node> descendants() {
        List<Node> found = new ArrayList<>();
        collect(this, found);
        return found;
    }

    private static void collect(Node node, List<Node> found) {
        found.add(node);
        node.inputs().forEach(input -> collect(input, found));
    }
}
