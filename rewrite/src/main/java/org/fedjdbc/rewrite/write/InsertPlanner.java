package org.fedjdbc.rewrite.write;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.bind.ComparisonLimits;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.bind.QueryBinder;
import org.fedjdbc.rewrite.logical.Modify;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.physical.WritePlan.Scratch;
import org.fedjdbc.rewrite.place.Fragments;
import org.fedjdbc.rewrite.query.QueryPlanner;
import org.fedjdbc.rewrite.remote.Targets;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;
import org.fedjdbc.rewrite.syntax.Write;
import org.jspecify.annotations.Nullable;

/** Plans an INSERT into a foreign table: straight to its server, as a stream from the home, or else through a copy at home. */
record InsertPlanner(WriteContext context, Write.Insert insert, Mention target) {
    WritePlan plan() {
        ForeignStatement statement = context.statement();
        Destination whole =
                context.destination(requireNonNull(context.mentions().get(target)));
        // A new row goes into the table itself, and conflicts with none in the tables that inherit from it.
        Destination destination = whole.only(whole.remote().inherited());
        if (insert.resolvesConflicts()) {
            destination.requireChangeable("conflict clause, IGNORE or REPLACE");
            ComparisonLimits.checkClause(destination.table(), statement.source(), insert.conflict(), statement.home());
        }
        Binding binding = context.without(List.of(target)).binding();
        QueryNode source = QueryBinder.bind(insert.reading(), binding);
        if (!binding.isComplete()) {
            throw Refusal.unsupported(
                    "A write to foreign table \"%s\" cannot read foreign tables in its conflict clause or RETURNING list. Read them beforehand."
                            .formatted(destination.table()));
        }
        StagedText staged =
                new StagedText(statement.source(), destination, target, insert.table(), context.text(binding));
        List<Integer> columns = columns(source, staged);
        WritePlan.Readback readback = staged.readback(insert.returning());
        Modify write = new ModifyBinder(binding, destination).insert(insert, columns, source, context.wantsRows());

        DirectWrites direct = new DirectWrites(destination, binding, context.options());
        boolean given = !insert.insertion().rows().isEmpty();
        String obstacle = direct.obstacle(write, given).orElse(null);
        if (obstacle == null) {
            return given ? direct.values(write, readback) : direct.statement(write);
        }
        return StreamedInserts.plan(write, insert.reading(), destination, binding)
                .filter(streamed -> context.mentions().size() == 1)
                .orElseGet(() -> throughHome(write, columns, staged, binding, readback, obstacle));
    }

    private List<Integer> columns(QueryNode source, StagedText staged) {
        Write.Insertion insertion = insert.insertion();
        if (insertion.columns() == null || insert.returning() != null) {
            context.facts().relyOnDeclaration(staged.destination().table());
        }
        int width = !insertion.rows().isEmpty()
                ? insertion.rows().get(0).size()
                : source.openEnded()
                        ? staged.destination().width()
                        : source.fields().size();
        List<Integer> columns = staged.columns(insertion, width);
        new ServerValues(staged).checkDefaultOrder(insertion, columns);
        return columns;
    }

    private WritePlan throughHome(
            Modify write,
            List<Integer> columns,
            StagedText staged,
            Binding binding,
            WritePlan.@Nullable Readback readback,
            String obstacle) {
        new ServerValues(staged).check(insert.insertion(), columns);
        List<Set<Integer>> inserted = staged.provided(insert.insertion(), columns);
        staged.insertInto(insert.resolvesConflicts() ? Scratch.PROPOSED : Scratch.COPY, insert);
        PlannerOptions options = insert.resolvesConflicts() ? context.options().withoutLookups() : context.options();
        Plan first = QueryPlanner.plan(write.query(), binding, staged.text(), options)
                .under(write)
                .noting(WriteContext.notes(obstacle));
        return insert.resolvesConflicts()
                ? new Upserts(staged.destination(), staged, new Fragments(binding, new Targets(binding, options)))
                        .plan(insert, columns, write.query(), first, inserted, readback)
                : new WritePlan.Staged(
                        staged.destination(),
                        null,
                        first,
                        null,
                        List.of(),
                        inserted,
                        Map.of(),
                        readback,
                        false,
                        List.of(),
                        List.of());
    }
}
