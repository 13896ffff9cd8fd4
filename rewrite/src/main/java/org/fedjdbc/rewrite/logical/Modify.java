package org.fedjdbc.rewrite.logical;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table with the rows of its input. For UPDATE, DELETE and MERGE, the target is among what the input reads.
 *
 * @param rows what is assigned: a list for each row of VALUES, or else one for all the rows of the input
 * @param homeOnly why only the home can run the statement, if its very form says so
 */
public record Modify(
        Verb verb,
        Relation target,
        List<List<Assignment>> rows,
        Node input,
        @Nullable String homeOnly) implements Node {
    public enum Verb {
        INSERT,
        UPDATE,
        DELETE,
        MERGE
    }

    /** @param value null for the server's own default */
    public record Assignment(int column, @Nullable Scalar value) {}

    /** A write to one of the home's own tables. */
    public static Modify atHome(Verb verb, Relation target, QueryNode input) {
        return new Modify(verb, target, List.of(), input, "the table is the home's");
    }

    /** Before any rule has run, the input is a query. */
    public QueryNode query() {
        return (QueryNode) input;
    }

    public List<Assignment> assignments() {
        return rows.get(0);
    }

    public List<Integer> columns() {
        return assignments().stream().map(Assignment::column).toList();
    }

    public Modify over(Node other) {
        return new Modify(verb, target, rows, other, homeOnly);
    }

    @Override
    public List<Node> inputs() {
        return List.of(input);
    }

    @Override
    public Node map(UnaryOperator<Node> change) {
        return over(change.apply(input));
    }
}
