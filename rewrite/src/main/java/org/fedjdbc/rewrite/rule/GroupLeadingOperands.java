package org.fedjdbc.rewrite.rule;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.SetOperation;

/**
 * Puts the first operands in an operation of their own, if they share a server. EXCEPT can be regrouped only from the
 * left, and trying only the longest run keeps planning linear.
 *
 * <pre>
 * Except              Except
 *   Project a1          Except
 *   Project a2            Project a1
 *   Project home          Project a2
 *                       Project home
 * </pre>
 */
final class GroupLeadingOperands implements Rule.OnSetOperation {
    @Override
    public QueryNode rewrite(SetOperation set, RuleContext context) {
        if (set.concatenates()) {
            return set;
        }
        List<QueryNode> operands = set.operands();
        Optional<Server> first = serverOf(operands.get(0), context);
        int run = (int) operands.stream()
                .takeWhile(operand ->
                        first.isPresent() && serverOf(operand, context).equals(first))
                .count();
        if (run < 2 || run == operands.size()) {
            return set;
        }
        SetOperation leading = new SetOperation(
                set.operator(),
                set.all(),
                operands.subList(0, run),
                set.spans().subList(0, run),
                set.fields(),
                set.openEnded());
        return set.over(
                Lists.concat(List.of(leading), operands.subList(run, operands.size())),
                Lists.concat(List.of(leading.span()), set.spans().subList(run, operands.size())));
    }

    private static Optional<Server> serverOf(QueryNode operand, RuleContext context) {
        return context.soleServer(FromNode.of(Relation.over(operand)));
    }
}
