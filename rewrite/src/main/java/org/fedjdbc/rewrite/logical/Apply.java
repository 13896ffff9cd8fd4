package org.fedjdbc.rewrite.logical;

import java.util.List;
import java.util.function.UnaryOperator;

/** Gives a subquery that the home runs a plan of its own. The expression itself stays as it was bound. */
public record Apply(Node input, Scalar.Subquery expression, QueryNode plan) implements Clause {
    @Override
    public Apply over(Node other) {
        return new Apply(other, expression, plan);
    }

    @Override
    public List<Node> inputs() {
        return List.of(input, plan);
    }

    @Override
    public Node map(UnaryOperator<Node> change) {
        return new Apply(change.apply(input), expression, (QueryNode) change.apply(plan));
    }
}
