package org.fedjdbc.rewrite.rule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.logical.Apply;
import org.fedjdbc.rewrite.logical.Fetch;
import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scan;
import org.fedjdbc.rewrite.logical.With;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.remote.Targets;

/** Applies the rules to a statement's queries, outermost first, so that what a server takes whole is never divided. */
public final class Optimizer {
    private enum Needs {
        NOTHING,
        PUSHDOWN,
        RESHAPING;

        boolean isMetBy(PlannerOptions options) {
            return this == NOTHING || (this == PUSHDOWN ? options.pushdown() : options.reshaping());
        }
    }

    private record Step(Rule rule, Needs needs) {}

    private static final List<Step> STEPS = List.of(
            new Step(new SendSetOperation(), Needs.RESHAPING),
            new Step(new GroupLeadingOperands(), Needs.RESHAPING),
            new Step(new PushDemandIntoOperands(), Needs.NOTHING),
            new Step(new DropUnusedStar(), Needs.NOTHING),
            new Step(new InlineCommonTables(), Needs.NOTHING),
            new Step(new SplitAggregationOverUnion(), Needs.RESHAPING),
            new Step(new SendJoins(), Needs.RESHAPING),
            new Step(new SendDerivedTables(), Needs.RESHAPING),
            new Step(new SendScans(), Needs.NOTHING),
            new Step(new PushFiltersIntoDerivedTables(), Needs.PUSHDOWN),
            new Step(new SendFilters(), Needs.PUSHDOWN),
            new Step(new MatchJoinKeys(), Needs.PUSHDOWN),
            new Step(new FetchUsedColumns(), Needs.NOTHING),
            new Step(new SendAggregation(), Needs.RESHAPING),
            new Step(new SendPartialAggregation(), Needs.RESHAPING),
            new Step(new SendHaving(), Needs.RESHAPING),
            new Step(new SendLimitBelowOuterJoins(), Needs.PUSHDOWN),
            new Step(new SendLimit(), Needs.PUSHDOWN),
            new Step(new SendLock(), Needs.NOTHING),
            new Step(new PlanSubqueries(), Needs.NOTHING));

    private final RuleContext context;
    private final List<Rule> rules;
    /** Several expressions or readers may share a query, whose text must be planned once. */
    private final Set<QueryNode> planned = new HashSet<>();

    private final Deque<QueryNode> commonTables = new ArrayDeque<>();

    private Optimizer(RuleContext context, PlannerOptions options) {
        this.context = context;
        this.rules = STEPS.stream()
                .filter(step -> step.needs().isMetBy(options))
                .map(Step::rule)
                .toList();
    }

    /** A plan in which every foreign table that is read at all is inside a {@link Fetch}. It may be just one of those. */
    public static Node optimize(QueryNode query, Binding binding, Targets targets, PlannerOptions options) {
        RuleContext context = new RuleContext(binding, targets);
        Optional<Fetch> whole = options.streaming() ? SendWholeQuery.apply(query, context) : Optional.empty();
        return whole.isPresent() ? whole.get() : new Optimizer(context, options).statement(query);
    }

    /** In the order in which they are tried. */
    static List<Rule> allRules() {
        return STEPS.stream().map(Step::rule).toList();
    }

    private Node statement(QueryNode query) {
        context.binding().recursiveBodies().forEach(this::planLater);
        QueryNode body = rewrite(query);
        List<QueryNode> shared = new ArrayList<>();
        while (!commonTables.isEmpty()) {
            shared.add(rewrite(commonTables.remove()));
        }
        return shared.isEmpty() ? body : new With(body, List.copyOf(shared));
    }

    private void planLater(QueryNode commonTable) {
        if (planned.add(commonTable)) {
            commonTables.add(commonTable);
        }
    }

    private QueryNode rewrite(QueryNode original) {
        QueryNode query = original;
        for (Rule rule : rules) {
            query = rule.apply(query, context);
        }
        return (QueryNode) query.map(this::descend);
    }

    private Node descend(Node node) {
        if (node instanceof QueryNode query) {
            return rewrite(query);
        } else if (node instanceof Apply apply
                && !planned.add(apply.expression().query())) {
            return descend(apply.input());
        } else if (node instanceof Scan scan && scan.relation().origin() instanceof Relation.Derived derived) {
            planLater(derived.query());
        }
        return node.map(this::descend);
    }
}
