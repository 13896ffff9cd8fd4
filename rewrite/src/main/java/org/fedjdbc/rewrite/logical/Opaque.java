package org.fedjdbc.rewrite.logical;

import java.util.List;
import java.util.function.UnaryOperator;

/** A statement of which nothing is known but the rows that it needs. */
public record Opaque(List<Node> inputs) implements Node {
    @Override
    public Node map(UnaryOperator<Node> change) {
        return new Opaque(inputs.stream().map(change).toList());
    }
}
