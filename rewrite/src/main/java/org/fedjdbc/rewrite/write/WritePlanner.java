package org.fedjdbc.rewrite.write;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.bind.ComparisonLimits;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.bind.QueryBinder;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.physical.WritePlan.Scratch;
import org.fedjdbc.rewrite.place.Fragments;
import org.fedjdbc.rewrite.query.QueryPlanner;
import org.fedjdbc.rewrite.remote.Targets;
import org.fedjdbc.rewrite.splice.HomeText;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;
import org.fedjdbc.rewrite.syntax.Write;
import org.jspecify.annotations.Nullable;

/** Plans a write: on one server if it can run there whole, and otherwise through the home. */
public final class WritePlanner {
    private final ForeignStatement statement;
    private final Facts facts;
    private final Arguments arguments;
    private final HomeDialect home;
    private final PlannerOptions options;
    private final boolean wantsRows;
    private final Map<Mention, Table> mentions;
    private final List<String> notes = new ArrayList<>();
    private @Nullable Sql rehearsal;

    /** @param wantsRows whether the changed rows must come back even without RETURNING, as generated keys */
    public WritePlanner(
            ForeignStatement statement, Facts facts, Arguments arguments, PlannerOptions options, boolean wantsRows) {
        this.statement = statement;
        this.facts = facts;
        this.arguments = arguments;
        this.home = statement.home();
        this.options = options.withoutStreaming();
        this.wantsRows = wantsRows;
        this.mentions = new LinkedHashMap<>(statement.mentions());
    }

    /** After {@link #plan}: a query by which the home can find mistakes in a statement that it will not see. */
    public Optional<Sql> rehearsal() {
        return Optional.ofNullable(rehearsal);
    }

    public WritePlan plan() {
        Write write = statement.write().orElse(null);
        if (write instanceof Write.Insert insert) {
            Mention target = mentionAt(insert.table().nameSpan()).orElse(null);
            return target == null
                    ? atHome(write, insert.resolvesConflicts() ? options.withoutLookups() : options)
                    : insert(insert, target);
        } else if (write instanceof Write.Change change) {
            return change(change);
        }
        return atHome(write, options.withoutReshaping());
    }

    private Optional<Mention> mentionAt(Span name) {
        return mentions.keySet().stream()
                .filter(mention -> mention.span().start() == name.start())
                .findFirst();
    }

    private Binding binding(@Nullable Mention unbound) {
        Map<Integer, Table> byOffset = new HashMap<>();
        mentions.forEach((mention, table) -> byOffset.put(mention.span().start(), table));
        Optional.ofNullable(unbound)
                .ifPresent(mention -> byOffset.remove(mention.span().start()));
        return new Binding(statement.source(), home, facts, arguments, byOffset);
    }

    private HomeText text(Binding binding) {
        return new HomeText(binding, mentions, statement.labels(facts));
    }

    private WritePlan atHome(@Nullable Write write, PlannerOptions allowed) {
        Binding binding = binding(null);
        QueryNode rows = write == null ? null : QueryBinder.bind(write.reading(), binding);
        if (rows == null || !binding.isComplete()) {
            return new WritePlan.AtHome(QueryPlanner.wholeTables(statement, facts));
        }
        return new WritePlan.AtHome(QueryPlanner.plan(rows, binding, text(binding), allowed));
    }

    private QueryNode bindWhole(Write write, Binding binding, Table table) {
        QueryNode rows = QueryBinder.bind(write.reading(), binding);
        if (!binding.isComplete()) {
            throw Refusal.unsupported(
                    "A write to foreign table \"%s\" cannot read foreign tables in its conflict clause or RETURNING list. Read them beforehand."
                            .formatted(table));
        }
        return rows;
    }

    private Optional<WritePlan> direct(
            Destination destination, Binding binding, Function<DirectWrites, WritePlan> planning) {
        try {
            NotPushable.unless(
                    options.reshaping(), options.pushdown() ? "a value needs converting" : "fed.pushdown is off");
            return Optional.of(planning.apply(new DirectWrites(
                    destination,
                    binding,
                    new Targets(binding, options).of(destination.table().server()))));
        } catch (NotPushable e) {
            notes.add("The write goes through the home: " + e.reason() + ".");
            return Optional.empty();
        }
    }

    private WritePlan insert(Write.Insert insert, Mention target) {
        Destination whole = Destination.of(requireNonNull(mentions.get(target)), facts, home, "updatable");
        // A new row goes into the table itself, and conflicts with none in the tables that inherit from it.
        Destination destination = whole.only(whole.remote().inherited());
        if (insert.resolvesConflicts()) {
            Appends.refuseChange(destination, "conflict clause, IGNORE or REPLACE");
            ComparisonLimits.checkClause(destination.table(), statement.source(), insert.conflict(), home);
        }
        Binding binding = binding(target);
        QueryNode rows = bindWhole(insert, binding, destination.table());
        StagedText staged = new StagedText(statement.source(), destination, target, insert.table(), text(binding));
        Write.Insertion insertion = insert.insertion();
        if (insertion.columns() == null || insert.returning() != null) {
            facts.relyOnDeclaration(destination.table());
        }
        int width = !insertion.rows().isEmpty()
                ? insertion.rows().get(0).size()
                : rows.openEnded() ? destination.width() : rows.fields().size();
        List<Integer> columns = staged.columns(insertion, width);
        new ServerValues(staged).checkDefaultOrder(insertion, columns);
        WritePlan.Readback readback = staged.readback(insert.returning());
        Optional<WritePlan> direct = insert.resolvesConflicts()
                ? Optional.empty()
                : direct(destination, binding, writes -> {
                    NotPushable.unless(
                            !columns.contains(-1)
                                    && Set.copyOf(columns).size() == columns.size()
                                    && insert.rowAlias() == null,
                            "the home must check the columns");
                    NotPushable.unless(
                            !insertion.rows().isEmpty() || (readback == null && !wantsRows), "the rows must come back");
                    return insertion.rows().isEmpty()
                            ? writes.insert(columns, rows)
                            : writes.values(insertion, columns, rows, readback);
                });
        if (direct.isEmpty() && mentions.size() == 1 && readback == null && !wantsRows && !rows.openEnded()) {
            direct = Appends.streamed(destination, statement.source(), insert, columns, rows);
        }
        if (direct.isPresent()) {
            return direct.get();
        }
        new ServerValues(staged).check(insertion, columns);
        List<Set<Integer>> inserted = staged.provided(insertion, columns);
        staged.insertInto(insert.resolvesConflicts() ? Scratch.PROPOSED : Scratch.COPY, insert);
        Plan first = noted(QueryPlanner.plan(
                rows, binding, staged.text(), insert.resolvesConflicts() ? options.withoutLookups() : options));
        if (!insert.resolvesConflicts()) {
            return new WritePlan.Staged(
                    destination,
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
        return new Upserts(destination, staged, new Fragments(binding, new Targets(binding, options.withoutLookups())))
                .plan(insert, columns, rows, first, inserted, readback);
    }

    private Plan noted(Plan plan) {
        return plan.noting(notes);
    }

    private WritePlan change(Write.Change change) {
        change.deleted().forEach(reference -> mentionAt(reference.span()).ifPresent(mentions::remove));
        Binding binding = binding(null);
        Project block = (Project) QueryBinder.bind(change.reading(), binding);
        List<Relation> changed = changedRelations(change, block);
        PlannerOptions allowed =
                change.lenient() ? options.withoutReshaping().withoutLookups() : options.withoutReshaping();
        if (changed.stream().noneMatch(relation -> relation.origin() instanceof Relation.Foreign)
                && binding.isComplete()) {
            return new WritePlan.AtHome(QueryPlanner.plan(block, binding, text(binding), allowed));
        }
        if (changed.size() != 1 || !binding.isComplete()) {
            throw Refusal.unsupported(
                    "A statement that involves a foreign table can change only one table. Name each column with its table, and use one statement for each.");
        }
        Relation relation = changed.get(0);
        From.Table written = (From.Table) relation.syntax();
        Destination destination = Destination.of(
                        ((Relation.Foreign) relation.origin()).table(), facts, home, "updatable")
                .only(written.only());
        Appends.refuseChange(destination, change.verb().toUpperCase(Locale.ROOT));
        StagedText staged = new StagedText(
                statement.source(), destination, mentionAt(written.nameSpan()).orElseThrow(), written, text(binding));
        Optional<WritePlan> direct = direct(destination, binding, writes -> {
            NotPushable.unless(
                    !change.verb().equals("merge") && !change.lenient(),
                    "only the home can run this kind of statement");
            NotPushable.unless(change.returning() == null && !wantsRows, "the rows must come back");
            return writes.change(block, relation, assignedValues(change, block, staged));
        });
        if (direct.isPresent()) {
            HomeText check = text(binding);
            check.replace(change.head(), "SELECT 1 FROM");
            check.replace(
                    change.middle(),
                    block.syntax().from().stream()
                                    .anyMatch(from -> from.span().start()
                                            >= change.middle().end())
                            ? ","
                            : "");
            rehearsal = check.finishWithoutRows(change.reading().paging().span());
            return direct.get();
        }
        return staged(change, block, relation, staged, binding, allowed);
    }

    private List<Relation> changedRelations(Write.Change change, Project block) {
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
                || !home.grammar().has(Grammar.Feature.MYSQL_TOKENS)) {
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

    private static Map<Integer, Optional<Scalar>> assignedValues(
            Write.Change change, Project block, StagedText staged) {
        Map<Integer, Optional<Scalar>> values = new LinkedHashMap<>();
        int next = 0;
        for (Write.Assignment assignment : change.assignments()) {
            int column = staged.column(assignment);
            NotPushable.unless(
                    assignment.whole() && column >= 0 && !values.containsKey(column),
                    "the home must check the assignments");
            values.put(
                    column,
                    assignment.value() == null
                            ? Optional.empty()
                            : Optional.of(block.fields().get(next++).value()));
        }
        return values;
    }

    private WritePlan staged(
            Write.Change change,
            Project block,
            Relation relation,
            StagedText staged,
            Binding binding,
            PlannerOptions allowed) {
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
                (returning != null || wantsRows ? destination.allColumns() : assigned.keySet()).stream());
        List<Field> fields = Stream.concat(
                        block.fields().stream(), needed.map(column -> new Field(null, relation.column(column))))
                .toList();
        RowLock lock = RowLock.forWrite(relation);
        Project locked = block.withFields(fields).adding(rows -> new Lock(rows, lock));
        Plan plan = noted(QueryPlanner.plan(locked, binding, staged.text(), allowed));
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
