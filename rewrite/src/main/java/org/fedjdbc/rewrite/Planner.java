package org.fedjdbc.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.bind.ComparisonLimits;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.bind.InvisibleColumns;
import org.fedjdbc.rewrite.bind.QueryBinder;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.route.Router;
import org.fedjdbc.rewrite.split.Fragments;
import org.fedjdbc.rewrite.split.HomeText;
import org.fedjdbc.rewrite.split.Splitter;
import org.fedjdbc.rewrite.split.UnionAggregation;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Plans one statement, for parameters of given types. */
public final class Planner {
    private final ForeignStatement statement;
    private final Facts facts;
    private final Arguments arguments;
    private final Binding binding;
    private final @Nullable Rows rows;

    public Planner(ForeignStatement statement, Facts facts, Arguments arguments) {
        this.statement = statement;
        this.facts = facts;
        this.arguments = arguments;
        Map<Integer, Table> byOffset = new HashMap<>();
        statement
                .mentions()
                .forEach((mention, table) -> byOffset.put(mention.span().start(), table));
        this.binding = new Binding(statement.source(), statement.home(), facts, arguments, byOffset);
        this.rows = statement
                .query()
                .map(query -> QueryBinder.bind(query, binding))
                .filter(bound -> binding.isComplete())
                .orElse(null);
    }

    /**
     * The statement over empty tables, changed to return no rows. Running it lets the home report the statement's
     * mistakes, labels and types as it would for tables of its own. Nothing if it is not understood well enough.
     */
    public Optional<Sql> rehearsal() {
        return statement.query().filter(query -> rows != null).map(query -> {
            HomeText text = text().boundBy(binding);
            return isHarmless(requireNonNull(rows))
                    ? text.finish()
                    : text.finishWithoutRows(query.outermostPaging().span());
        });
    }

    /** Whether to run the rehearsal in full, since that gives truer types and touches nothing but empty tables. */
    private boolean isHarmless(Rows bound) {
        Scalar whole = new Scalar.Subquery(Scalar.Subquery.Form.EXISTS, List.of(), bound, SqlType.BOOLEAN);
        return statement.home().has(HomeDialect.Trait.TYPES_FOLLOW_PLAN)
                && Trees.nodes(whole).stream().noneMatch(Scalar.HomeOnly.class::isInstance)
                && Trees.relations(bound).stream()
                        .map(Relation::origin)
                        .allMatch(origin -> origin instanceof Relation.Foreign || origin instanceof Relation.Derived);
    }

    /**
     * Where a column of the result comes from.
     *
     * @param qualifier the name by which the statement knows its table
     * @param table null unless it is a foreign one
     */
    public record Provenance(String qualifier, @Nullable Table table, boolean nullable, boolean identity) {}

    /** By position in the result, for the columns that are a table's own. */
    public Map<Integer, Provenance> provenance() {
        Map<Integer, Provenance> found = new HashMap<>();
        if (!(rows instanceof Rows.Block block) || block.from() == null || binding.isOpenEnded(block)) {
            return found;
        }
        Set<Relation> optional = statement.home().has(HomeDialect.Trait.TYPES_FOLLOW_PLAN)
                ? block.from().optionalRelations()
                : Set.of();
        for (int i = 0; i < block.fields().size(); i++) {
            if (block.fields().get(i).value() instanceof Scalar.ColumnRef column
                    && column.index() >= 0
                    && column.relation().name() != null) {
                Table table = column.relation().origin() instanceof Relation.Foreign foreign ? foreign.table() : null;
                boolean required = table != null
                        && (table.fields().get(column.index()).declaration().notNull()
                                || !facts.remoteTable(table)
                                        .column(table, column.index())
                                        .nullable());
                found.put(
                        i,
                        new Provenance(
                                column.relation().name().text(),
                                table,
                                !required || optional.contains(column.relation()),
                                table != null
                                        && table.fields()
                                                .get(column.index())
                                                .declaration()
                                                .identity()));
            }
        }
        return found;
    }

    public boolean labelsShowParameters() {
        return binding.labelsShowParameters();
    }

    public Plan plan(PlannerOptions wanted) {
        // Only the home applies its session's limit, and only to a query that has the limits which the user wrote.
        PlannerOptions options =
                statement.home().has(HomeDialect.Trait.LIMITS_RESULTS) ? wanted.withoutReshaping() : wanted;
        return Router.plan(
                statement,
                facts,
                options.direct(),
                routed -> (routed == statement ? this : new Planner(routed, facts, arguments)).split(options));
    }

    private Plan split(PlannerOptions options) {
        if (rows == null) {
            statement.requireOnlyRead();
            return wholeTables(statement, facts);
        }
        Optional<String> regrouped = options.reshaping() && !binding.isFragile()
                ? UnionAggregation.rewrite(rows, binding)
                : Optional.empty();
        Plan plan = regrouped
                .flatMap(statement::reworded)
                .map(rewritten -> new Planner(rewritten, facts, arguments))
                .flatMap(planner -> Optional.ofNullable(planner.rows)
                        .map(bound -> new Splitter(planner.binding, planner.text(), options).plan(bound)))
                .orElse(null);
        return plan != null
                ? new Plan(plan.home(), plan.fragments(), true, plan.computedKinds(), plan.notes())
                : new Splitter(binding, text(), options).plan(rows);
    }

    public static Plan wholeTables(ForeignStatement statement, Facts facts) {
        HomeText text = new HomeText(statement.source(), statement.home(), statement.mentions())
                .labelled(statement.labels(facts))
                .boundBy(new Binding(statement.source(), statement.home(), facts, new Arguments(List.of()), Map.of()));
        List<Fragment> fragments = new ArrayList<>();
        for (Map.Entry<Mention, Table> mention : statement.mentions().entrySet()) {
            if (mention.getKey().flashback() != null) {
                throw Refusal.unsupported(
                        "Foreign table \"%s\" cannot be read with AS OF by a statement whose syntax is not understood. Check it for mistakes, or write it more plainly."
                                .formatted(mention.getValue()));
            }
            ComparisonLimits.checkText(mention.getValue(), statement.source(), statement.home());
            InvisibleColumns.checkText(
                    mention.getValue(), statement.source(), statement.source().span());
            Fragment scan = Fragments.scan(
                    fragments.size() + 1,
                    new Relation.Foreign(
                            mention.getValue(), null, mention.getKey().only()),
                    facts,
                    statement.home());
            facts.relyOnDeclaration(mention.getValue());
            fragments.add(scan);
            text.standIn(mention.getKey().span(), Sql.slot(scan));
        }
        return new Plan(
                text.finish(),
                fragments,
                false,
                EnumSet.allOf(Kind.class),
                List.of("Whole tables are fetched, because only the home understands the statement's structure."));
    }

    private HomeText text() {
        return new HomeText(statement.source(), statement.home(), statement.mentions())
                .labelled(statement.labels(facts));
    }
}
