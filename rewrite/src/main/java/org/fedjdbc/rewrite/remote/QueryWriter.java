package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.AsOf;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Distinct;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.Limit;
import org.fedjdbc.rewrite.logical.Lock;
import org.fedjdbc.rewrite.logical.OneRow;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Sort;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.FileScan;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.type.Collation.Use;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Writes one statement for a server. It throws {@link NotPushable} rather than change a meaning. */
public final class QueryWriter {
    private final Target target;
    private final RemoteDialect dialect;
    private final Names names;
    private final ScalarWriter scalars;
    private final OrderWriter order;
    private final GroupWriter groups;

    private @Nullable Project outermost;

    public QueryWriter(Target target) {
        this(target, new Names());
    }

    QueryWriter(Target target, Names names) {
        this.names = names;
        this.target = target;
        this.dialect = target.dialect();
        this.scalars = new ScalarWriter(target, names, this);
        this.order = new OrderWriter(target, names, scalars);
        this.groups = new GroupWriter(target, names, scalars, order);
    }

    public Sql fragment(Project rows) {
        return fragment(rows, List::of);
    }

    /** @param moreConditions asked for while the tables' names are in force */
    public Sql fragment(Project rows, Supplier<List<Sql>> moreConditions) {
        rows.fields().forEach(field -> checkScale(field.value(), rows));
        Project block = rows.has(Distinct.class) ? selectFrom(rows) : rows;
        outermost = block;
        Sql sql = block(block, this::fetched, moreConditions);
        NotPushable.unless(
                sql.slots().size() <= dialect.maxValues(), "it has too many values for one remote statement");
        return sql;
    }

    /** Checks that a condition can be written over these tables. */
    public void check(FromNode from, Scalar condition) {
        from(from);
        NotPushable.unless(
                condition(condition).slots().size() <= dialect.maxValues() / 2,
                "it has too many values for one remote statement");
    }

    /**
     * Prepares an IN test for values that are known only when the plan runs.
     *
     * @param exact if not, the result may accept more rows, or all of them
     */
    public Function<List<?>, Sql> deferredIn(Scalar subject, boolean exact) {
        return new DeferredIn(target, names.snapshot(), subject, exact);
    }

    public String nameOf(ColumnRef column) {
        return scalars.reference(column).toString();
    }

    /** A query whose rows stay on the server. */
    public Sql unconverted(QueryNode rows) {
        rows.fields().forEach(field -> checkScale(field.value(), rows));
        if (rows instanceof Project block && !block.has(Distinct.class)) {
            return block(block, this::value, List::of);
        }
        return dialect.can(Ability.MIXED_TYPES) ? query(rows, false) : block(selectFrom(rows), this::value, List::of);
    }

    /** @param name what to call the table that a statement changes; null for a new alias */
    public String declareChanged(Relation relation, @Nullable String name) {
        return names.declare(relation, name != null ? names.reserve(name) : names.fresh());
    }

    /** A value that is assigned to a column. */
    public Sql value(Scalar value) {
        return dialect.stored(scalars.write(value), value.type());
    }

    public Sql condition(Scalar test) {
        if (test instanceof Scalar.Constant constant) {
            return Sql.text(Boolean.TRUE.equals(constant.value()) ? "1 = 1" : "1 = 0");
        }
        NotPushable.unless(
                dialect.can(Ability.QUERIES) || test instanceof Scalar.Call || test instanceof Scalar.HomeOnly,
                "this server is sent only tests of a column");
        return test instanceof Scalar.Subquery in
                        && in.form() == Scalar.Subquery.Form.IN
                        && names.grouped(in).isEmpty()
                ? scalars.in(in)
                : scalars.condition(test);
    }

    private Sql fetched(Scalar value) {
        NotPushable.unless(value.kind() != Kind.NULL, "only the home knows the type of a bare NULL");
        if (value instanceof ColumnRef column
                && names.grouped(column).isEmpty()
                && target.actual(column).isPresent()) {
            return dialect.fetch(scalars.name(column), target.actual(column).orElseThrow(), column.type());
        }
        return dialect.transport(scalars.write(value), value.type());
    }

    /** On a PostgreSQL home, {@code coalesce(price, 0)} gives 0 and not 0.00. */
    private void checkScale(Scalar value, QueryNode rows) {
        Scalar core = value instanceof Aggregate aggregate && !aggregate.parts().isEmpty()
                ? aggregate.parts().get(0)
                : value;
        if (value.kind() != Kind.DECIMAL
                || value.type().scale() != SqlType.ANY
                || target.actual(core).isPresent()) {
            return;
        }
        boolean sameScales = Trees.relations(rows).stream()
                .filter(relation -> relation.origin() instanceof Relation.Foreign foreign
                        && foreign.table().server().equals(target.server()))
                .allMatch(relation ->
                        target
                                .facts()
                                .remoteTable(((Relation.Foreign) relation.origin()).table())
                                .columns()
                                .entrySet()
                                .stream()
                                .allMatch(column -> {
                                    SqlType declared = relation.attributes()
                                            .get(column.getKey())
                                            .type();
                                    return !declared.is(Kind.DECIMAL)
                                            || declared.scale() == SqlType.ANY
                                            || declared.scale()
                                                    == column.getValue().type().scale();
                                }));
        NotPushable.unless(
                dialect.can(Ability.SCALE_PER_VALUE) && sameScales,
                "the server would give the result another number of decimal places");
    }

    Sql existence(QueryNode rows) {
        boolean plain = rows instanceof Project block
                && !block.has(Aggregation.class)
                && !block.isOrdered()
                && block.fields().stream().allMatch(field -> Trees.isPerRow(field.value()));
        if (!plain) {
            return subquery(rows, false);
        }
        Project bare = ((Project) rows).without(Distinct.class).selecting(List.of());
        return names.inside(false, () -> block(bare, scalars::write, List::of));
    }

    /** @param compared whether it is the list of an IN, which MySQL does not allow a LIMIT in */
    Sql subquery(QueryNode rows, boolean compared) {
        // Without a limit its order means nothing, and Oracle refuses it.
        QueryNode needed =
                rows instanceof Project block && !block.isPaged() && !block.has(Lock.class) ? block.unordered() : rows;
        QueryNode wrapped =
                (compared && rows.isPaged()) || rows instanceof SetOperation ? Project.around(rows, null) : needed;
        return names.inside(false, () -> query(wrapped, compared));
    }

    private Sql query(QueryNode rows, boolean compared) {
        if (rows instanceof Project block && block.isOrdered() && block.has(Distinct.class)) {
            return block(selectFrom(rows), compared ? scalars::explicitlyCollated : scalars::write, List::of);
        }
        if (rows instanceof Project block) {
            return block(
                    block,
                    block.has(Distinct.class)
                            ? value -> scalars.sorted(value, Use.EQUALITY)
                            : compared ? scalars::explicitlyCollated : scalars::write,
                    List::of);
        }
        SetOperation set = (SetOperation) rows;
        target.require(
                set.operator() == SetOperation.Operator.UNION ? Ability.QUERIES : Ability.INTERSECT_AND_EXCEPT,
                set.operator().name());
        NotPushable.unless(
                !set.all()
                        || set.operator() == SetOperation.Operator.UNION
                        || dialect.can(Ability.INTERSECT_AND_EXCEPT_ALL),
                "the server is not sent INTERSECT ALL or EXCEPT ALL");
        NotPushable.unless(
                set.fields().stream().allMatch(field -> field.value().kind().hasEquality()),
                "only the home knows the types of the combined columns");
        IntStream.range(0, set.fields().size())
                .forEach(i -> dialect.admitTogether(
                        set.operands().stream()
                                .map(operand -> Relation.over(operand).column(i))
                                .collect(Collectors.toList()),
                        scalars));
        Project probed = dialect.prefersProbes() ? ProbedSets.of(set, target).orElse(null) : null;
        if (probed != null) {
            try {
                return names.inside(false, () -> query(probed, true));
            } catch (NotPushable e) {
                // The set operation itself may still be sent.
            }
        }
        boolean comparing = !set.concatenates();
        List<Sql> operands = set.operands().stream()
                .map(operand -> operand instanceof Project select && !select.isOrdered()
                        ? select
                        : Project.around(operand, null))
                .map(operand -> names.inside(false, () -> query(typedAs(operand, set), comparing)))
                .map(operand -> dialect.sourceLock().isEmpty() ? operand : Sql.format("({0})", operand))
                .toList();
        return Sql.join(" " + dialect.setOperator(set.operator().name()) + (set.all() ? " ALL " : " "), operands);
    }

    private Project typedAs(Project block, SetOperation set) {
        return block.selecting(IntStream.range(0, block.fields().size())
                .mapToObj(i -> typedAs(
                        block.fields().get(i).value(),
                        set.fields().get(i).value().type()))
                .toList());
    }

    private Scalar typedAs(Scalar value, SqlType type) {
        if (value.kind() == Kind.NULL) {
            return new Scalar.Constant(null, type);
        }
        boolean mixed = type.kind().isCalendar() || (type.kind().isText() && value.kind() != type.kind());
        return mixed && !dialect.can(Ability.MIXED_TYPES) ? new Scalar.Call(Op.WIDEN, List.of(value), type) : value;
    }

    /** A plain block that reads {@code rows} and takes over its ordering, which servers restrict after DISTINCT. */
    private static Project selectFrom(QueryNode rows) {
        if (!(rows instanceof Project distinct)) {
            return Project.around(rows, null);
        }
        Project all = Project.around(distinct.unordered(), null);
        List<Scalar.SortKey> keys = new ArrayList<>();
        for (Scalar.SortKey key : distinct.sortKeys()) {
            int position = distinct.values().indexOf(key.value());
            NotPushable.unless(position >= 0, "it is sorted by something that it does not select");
            keys.add(new Scalar.SortKey(all.values().get(position), key.descending(), key.nullsFirst()));
        }
        Project sorted = all.adding(input -> Sort.of(input, keys));
        Project limited = distinct.find(Limit.class)
                .map(limit -> sorted.adding(limit::over))
                .orElse(sorted);
        return distinct.find(Lock.class).map(lock -> limited.adding(lock::over)).orElse(limited);
    }

    private Sql block(Project block, Function<Scalar, Sql> field, Supplier<List<Sql>> moreConditions) {
        block.homeClauses().forEach(scalars::write);
        if (block.has(Aggregation.class)
                || block.has(Distinct.class)
                || block.has(Sort.class)
                || block.isPaged()
                || block.from().asRelation().isEmpty()) {
            target.require(Ability.QUERIES, "joins, grouping, ordering or limits");
        }
        Sql.Builder rest = new Sql.Builder();
        boolean hasTable = !(block.from() instanceof OneRow);
        if (hasTable) {
            NotPushable.unless(
                    block.relations().size() <= dialect.maxJoined(), "it joins more tables than the server can");
            names.noteOptional(block.from().optionalRelations());
            rest.add(" FROM ").add(from(block.from()));
        } else {
            rest.add(dialect.noTable());
        }
        NotPushable.unless(hasTable || block.where().isEmpty(), "it has a condition but no table");
        List<Sql> where = new ArrayList<>(conditions(block.where()));
        List<Sql> added = moreConditions.get();
        where.addAll(added);
        Sql source = rest.clause(" WHERE ", " AND ", where).build();
        source = dialect.holdsFiles() ? FileScans.narrow(source, block, added, this, names) : source;
        Sql.Builder tail = new Sql.Builder()
                .add(!block.has(Aggregation.class) ? source : groups.grouped(block, source, this::conditions));
        List<Sql> fields = IntStream.range(0, block.fields().size())
                .mapToObj(i -> field.apply(block.fields().get(i).value()).then(" AS c" + (i + 1)))
                .toList();
        return new Sql.Builder()
                .add(block.has(Distinct.class) ? "SELECT DISTINCT " : "SELECT ")
                .add(fields.isEmpty() ? Sql.text("1") : Sql.join(", ", fields))
                .add(tail.clause(" ORDER BY ", ", ", order.sortKeys(block.sortKeys()))
                        .build())
                .add(block.find(Limit.class).map(order::paging).orElse(Sql.EMPTY))
                .add(lock(block))
                .build();
    }

    private List<Sql> conditions(List<Condition> conditions) {
        return conditions.stream().map(condition -> condition(condition.test())).toList();
    }

    public Sql from(FromNode input) {
        if (input instanceof Join join) {
            Sql left = from(join.left());
            Sql right = Sql.format(join.right() instanceof Join ? "({0})" : "{0}", from(join.right()));
            if (join.type() == From.JoinType.FULL) {
                target.require(Ability.FULL_JOIN, "FULL JOIN");
                NotPushable.unless(
                        join.on().stream()
                                .anyMatch(condition ->
                                        Trees.equated(condition.test()).isPresent()),
                        "the server needs an equality for FULL JOIN");
            }
            NotPushable.unless(
                    dialect.can(Ability.ANY_SUBQUERY)
                            || Trees.subqueries(join.on().stream()
                                            .map(Condition::test)
                                            .toList())
                                    .isEmpty(),
                    "the server takes no subquery in a join's condition");
            String keyword = join.type() == From.JoinType.INNER ? "JOIN" : join.type() + " JOIN";
            return Sql.format(
                    "{0} " + keyword + " {1} ON {2}",
                    left,
                    right,
                    join.on().isEmpty() ? Sql.text("1 = 1") : Sql.join(" AND ", conditions(join.on())));
        }
        Relation relation = input.asRelation().orElseThrow();
        if (relation.origin() instanceof Relation.Foreign foreign
                && foreign.table().server().equals(target.server())) {
            AsOf past = foreign.asOf();
            String name = target.facts().remoteTable(foreign.table()).name();
            String alias = names.declare(relation);
            return (dialect.holdsFiles()
                            ? Sql.slot(new FileScan(foreign.table(), name, alias, List.of(), false))
                            : Sql.text(foreign.only() ? dialect.only(name) : name))
                    .then(past == null ? Sql.EMPTY : dialect.asOf(past.scn(), past.moment()))
                    .then(" " + alias);
        }
        if (relation.origin() instanceof Relation.Derived derived && relation.isComplete()) {
            target.require(Ability.QUERIES, "subqueries");

            NotPushable.unless(
                    !(derived.query() instanceof Project select && select.has(Sort.class) && !select.isPaged()),
                    "the server might drop the subquery's order");
            boolean fenced = !dialect.can(Ability.MERGE_ANY_SUBQUERY)
                    && names.isOptional(relation)
                    && Trees.isUnsafeToMerge(derived.query());
            NotPushable.unless(!fenced || dialect.sourceLock().isEmpty(), "the subquery could not lock its rows");
            return Sql.format(
                    "({0}{1}) " + names.declare(relation),
                    names.inside(true, () -> query(derived.query(), false)),
                    fenced ? dialect.paging(Sql.text(Long.toString(Long.MAX_VALUE)), null) : Sql.EMPTY);
        }
        throw new NotPushable(relation + " is not on server " + target.server());
    }

    Sql window(Scalar.Window window) {
        return groups.window(window);
    }

    private String lock(Project block) {
        RowLock lock = block.find(Lock.class).map(Lock::request).orElse(null);
        if (lock == null) {
            return block.from() instanceof OneRow ? "" : dialect.sourceLock();
        }
        // Servers differ on what else a locking clause reaches.
        NotPushable.unless(
                block.equals(outermost)
                        && !block.has(Aggregation.class)
                        && lock.relations().containsAll(block.relations())
                        && block.relations().stream()
                                .allMatch(relation ->
                                        relation.origin() instanceof Relation.Foreign && !names.isOptional(relation)),
                "the server would lock other rows");
        NotPushable.unless(
                !block.isPaged() || dialect.can(Ability.PAGED_LOCKS),
                "the server cannot lock a limited number of rows");
        return dialect.lock(lock.exclusive(), lock.patience());
    }
}
