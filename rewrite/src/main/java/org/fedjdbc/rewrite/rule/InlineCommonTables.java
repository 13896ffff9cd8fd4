package org.fedjdbc.rewrite.rule;

import org.fedjdbc.rewrite.logical.DerivedTable;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scan;

/**
 * Plans a WITH query that has one reader as that reader's own subquery, so that filters can reach it.
 *
 * <pre>
 * Scan w      DerivedTable w
 *               Project
 * </pre>
 */
final class InlineCommonTables implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        return select.replacing(node -> node instanceof Scan scan
                        && scan.relation().origin() instanceof Relation.Derived derived
                        && context.binding().hasOneReader(derived.query())
                ? DerivedTable.of(scan.relation(), derived.query())
                : node);
    }
}
