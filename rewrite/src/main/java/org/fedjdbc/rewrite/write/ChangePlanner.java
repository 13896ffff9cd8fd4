package org.fedjdbc.rewrite.write;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.bind.QueryBinder;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Modify;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.query.QueryPlanner;
import org.fedjdbc.rewrite.splice.HomeText;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.Write;
import org.jspecify.annotations.Nullable;

/** Plans an UPDATE, DELETE or MERGE: as one statement on the table's server, or else through a copy at home. */
final class ChangePlanner {
    private final WriteContext context;
    private final Write.Change change;
    private final Binding binding;
    private final HomeDialect home;
    private final Project block;
    private @Nullable Sql rehearsal;

    ChangePlanner(WriteContext whole, Write.Change change) {
        this.context = whole.without(change.deleted().stream()
                .flatMap(reference -> whole.mentionAt(reference.span()).stream())
                .toList());
        this.change = change;
        this.binding = context.binding();
        this.home = binding.home();
        this.block = (Project) QueryBinder.bind(change.reading(), binding);
    }

    /** After {@link #plan}. */
    Optional<Sql> rehearsal() {
        return Optional.ofNullable(rehearsal);
    }

    WritePlan plan() {
        List<Relation> changed = changedRelations();
        if (changed.stream().allMatch(relation -> relation.foreignTable().isEmpty()) && binding.isComplete()) {
            Plan plan = QueryPlanner.plan(block, binding, context.text(binding), options());
            return new WritePlan.AtHome(
                    changed.isEmpty()
                            ? plan
                            : plan.under(Modify.atHome(ModifyBinder.verbOf(change), changed.get(0), block)));
        }
        if (changed.size() != 1 || !binding.isComplete()) {
            throw Refusal.unsupported(
                    "A statement that involves a foreign table can change only one table. Name each column with its table, and use one statement for each.");
        }
        Relation relation = changed.get(0);
        From.Table written = (From.Table) relation.syntax();
        Destination destination =
                context.destination(relation.foreignTable().orElseThrow()).only(written.only());
        destination.requireChangeable(change.verb().toUpperCase(Locale.ROOT));
        StagedText staged = new StagedText(
                binding.source(),
                destination,
                context.mentionAt(written.nameSpan()).orElseThrow(),
                written,
                context.text(binding));
        Modify write = new ModifyBinder(binding, destination)
                .change(
                        change,
                        relation,
                        change.assignments().stream().map(staged::column).toList(),
                        block,
                        context.wantsRows());

        DirectWrites direct = new DirectWrites(destination, binding, context.options());
        String obstacle = direct.obstacle(write, false).orElse(null);
        if (obstacle != null) {
            return throughHome(write, staged, obstacle);
        }
        rehearsal = asQuery();
        return direct.statement(write);
    }

    /** The changed table must keep its place and its name in the text. */
    private PlannerOptions options() {
        PlannerOptions plain = context.options().withoutReshaping();
        return change.lenient() ? plain.withoutLookups() : plain;
    }

    /** Its tables and conditions, in a query that gives no rows. */
    private Sql asQuery() {
        HomeText check = context.text(binding);
        check.replace(change.head(), "SELECT 1 FROM");
        check.replace(
                change.middle(),
                block.syntax().from().stream()
                                .anyMatch(from ->
                                        from.span().start() >= change.middle().end())
                        ? ","
                        : "");
        return check.finishWithoutRows(change.reading().paging().span());
    }

    private List<Relation> changedRelations() {
        List<Relation> relations = block.relations();
        if (!change.deleted().isEmpty()) {
            Set<String> names = change.deleted().stream()
                    .map(name -> home.foldTable(name.parts().get(name.parts().size() - 1)))
                    .collect(Collectors.toSet());
            return relations.stream()
                    .filter(relation -> relation.name() != null && names.contains(home.foldTable(relation.name())))
                    .toList();
        }
        if (relations.size() == 1
                || !change.verb().equals("update")
                || !home.grammar().has(Grammar.Feature.MULTI_TABLE_CHANGES)) {
            return relations.subList(0, 1);
        }
        List<Field> columns = block.fields()
                .subList(
                        block.fields().size() - change.assignments().size(),
                        block.fields().size());
        List<Relation> owners = columns.stream()
                .flatMap(column -> Trees.freeRelations(column.value()).stream())
                .distinct()
                .toList();
        return owners.isEmpty() ? relations.subList(0, 1) : owners;
    }

    private WritePlan throughHome(Modify write, StagedText staged, String obstacle) {
        Relation relation = write.target();
        Destination destination = staged.destination();
        Map<Integer, Boolean> assigned = staged.assigned(change.setLists());
        Write.Returning returning = change.returning();
        List<Scalar.ColumnRef> returned = block.syntax().items().stream()
                .filter(item -> returning != null
                        && item.span().start() >= returning.list().start())
                .flatMap(item -> binding.fieldsOf(item).stream())
                .flatMap(field -> Trees.freeColumns(field.value()).stream())
                .toList();
        // Columns of other tables can come only from the statement itself.
        boolean returnsAtHome = returned.stream().anyMatch(column -> column.relation() != relation);
        List<Integer> fromCopy = returned.stream()
                .filter(column -> returnsAtHome && column.relation() == relation)
                .map(Scalar.ColumnRef::index)
                .distinct()
                .toList();
        WritePlan.Readback readback = returnsAtHome ? null : staged.readback(returning);
        staged.change(change, block.relations(), returnsAtHome);
        List<Span> rewritten = new ArrayList<>(List.of(staged.written().span()));
        if (returning != null) {
            returning.items().stream()
                    .filter(item -> !returnsAtHome || item.expression() instanceof Expression.Star)
                    .forEach(item -> rewritten.add(item.span()));
        }
        new WholeRows(staged, staged.text()::replace).inChange(block, relation, binding, rewritten);
        List<Set<Integer>> inserted = change.insertions().stream()
                .flatMap(insertion ->
                        staged
                                .provided(
                                        insertion,
                                        staged.columns(
                                                insertion,
                                                insertion.rows().get(0).size()))
                                .stream())
                .distinct()
                .toList();
        if (inserted.size() > 1) {
            throw Refusal.unsupported(
                    "The INSERT clauses of a MERGE into foreign table \"%s\" must all give values for the same columns."
                            .formatted(destination.table()));
        }
        ServerValues serverValues = new ServerValues(staged);
        serverValues.check(change.assignments());
        serverValues.checkReturned(fromCopy, assigned, inserted);
        Stream<Integer> needed = Stream.concat(
                destination.key().stream(),
                (returning != null || context.wantsRows() ? destination.allColumns() : assigned.keySet()).stream());
        List<Field> fields = Stream.concat(
                        block.fields().stream(), needed.map(column -> new Field(null, relation.column(column))))
                .toList();
        RowLock lock = RowLock.forWrite(relation);
        Project locked = block.withFields(fields).adding(rows -> new Lock(rows, lock));
        Plan plan = QueryPlanner.plan(locked, binding, staged.text(), options())
                .under(write)
                .noting(WriteContext.notes(obstacle));
        Fragment existing = plan.fragments().stream()
                .filter(fragment -> lock.equals(fragment.lock()))
                .findFirst()
                .orElseThrow();
        return new WritePlan.Staged(
                destination,
                null,
                plan,
                existing,
                List.of(),
                inserted,
                assigned,
                readback,
                returnsAtHome,
                fromCopy.stream()
                        .filter(column -> !assigned.containsKey(column))
                        .toList(),
                List.of());
    }
}
