package org.fedjdbc.rewrite.rule;

import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.SetOperation;

/** One rewrite of one query. It leaves the queries inside that to their own turn. */
interface Rule {
    /** The query itself, if the rule does not apply. */
    QueryNode apply(QueryNode query, RuleContext context);

    interface OnProject extends Rule {
        Project rewrite(Project select, RuleContext context);

        @Override
        default QueryNode apply(QueryNode query, RuleContext context) {
            return query instanceof Project select ? rewrite(select, context) : query;
        }
    }

    interface OnSetOperation extends Rule {
        QueryNode rewrite(SetOperation set, RuleContext context);

        @Override
        default QueryNode apply(QueryNode query, RuleContext context) {
            return query instanceof SetOperation set ? rewrite(set, context) : query;
        }
    }
}
