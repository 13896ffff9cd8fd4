package org.fedjdbc.rewrite.rule;

import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Demand;
import org.fedjdbc.rewrite.logical.HomeClause;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;

/**
 * Under EXISTS, nothing looks at the columns of a star.
 *
 * <pre>
 * Project a.* (any row)      Project
 *   Scan a                     Scan a
 * </pre>
 */
final class DropUnusedStar implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        if (select.demand().level() != Demand.Level.ANY_ROW
                || select.isOrdered()
                || select.has(Aggregation.class)
                || select.has(HomeClause.class)) {
            return select;
        }
        return select.withFields(select.fields().stream()
                .filter(field -> !(field.value() instanceof Scalar.ColumnRef) || context.isWritten(field.value()))
                .toList());
    }
}
