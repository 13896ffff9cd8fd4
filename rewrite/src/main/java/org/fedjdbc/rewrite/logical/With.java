package org.fedjdbc.rewrite.logical;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A query, and the plans of the WITH queries that have several readers or are recursive. */
public record With(QueryNode body, List<QueryNode> commonTables) implements Node {
    @Override
    public List<Node> inputs() {
        return Stream.<Node>concat(Stream.of(body), commonTables.stream()).toList();
    }

    @Override
    public Node map(UnaryOperator<Node> change) {
        return new With(
                (QueryNode) change.apply(body),
                commonTables.stream()
                        .map(table -> (QueryNode) change.apply(table))
                        .toList());
    }
}
