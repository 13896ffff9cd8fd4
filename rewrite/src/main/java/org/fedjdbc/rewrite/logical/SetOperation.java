package org.fedjdbc.rewrite.logical;

import java.util.List;
import java.util.function.UnaryOperator;
import org.fedjdbc.rewrite.syntax.Span;
import org.jspecify.annotations.Nullable;

/**
 * UNION, INTERSECT or EXCEPT, from left to right.
 *
 * @param spans where each operand is written
 */
public record SetOperation(
        Operator operator,
        boolean all,
        List<QueryNode> operands,
        List<Span> spans,
        List<Field> fields,
        boolean openEnded,
        Demand demand,
        List<String> notes)
        implements QueryNode {
    public enum Operator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    public SetOperation(
            Operator operator,
            boolean all,
            List<QueryNode> operands,
            List<Span> spans,
            List<Field> fields,
            boolean openEnded) {
        this(operator, all, operands, spans, fields, openEnded, Demand.ALL, List.of());
    }

    /** Whether it is UNION ALL, which compares no rows. */
    public boolean concatenates() {
        return all && operator == Operator.UNION;
    }

    public Span span() {
        return spans.get(0).to(spans.get(spans.size() - 1));
    }

    public SetOperation over(List<QueryNode> others, List<Span> written) {
        return new SetOperation(operator, all, others, written, fields, openEnded, demand, notes);
    }

    @Override
    public SetOperation demanding(Demand less) {
        return new SetOperation(operator, all, operands, spans, fields, openEnded, less.fittedTo(this), notes);
    }

    @Override
    public SetOperation noting(String note) {
        return new SetOperation(operator, all, operands, spans, fields, openEnded, demand, Lists.append(notes, note));
    }

    @Override
    public List<Scalar> scalars() {
        return values();
    }

    @Override
    public List<Node> inputs() {
        return List.copyOf(operands);
    }

    @Override
    public Node map(UnaryOperator<Node> change) {
        return over(
                operands.stream()
                        .map(operand -> (QueryNode) change.apply(operand))
                        .toList(),
                spans);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
