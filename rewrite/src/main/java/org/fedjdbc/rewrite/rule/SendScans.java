package org.fedjdbc.rewrite.rule;

import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scan;

/**
 * Fetches each foreign table that no larger fetch has taken.
 *
 * <pre>
 * Scan a      Fetch
 *               Scan a
 * </pre>
 */
final class SendScans implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        return select.replacing(
                node -> node instanceof Scan scan && scan.relation().origin() instanceof Relation.Foreign foreign
                        ? Fetch.of(foreign.table().server(), scan)
                        : node);
    }
}
