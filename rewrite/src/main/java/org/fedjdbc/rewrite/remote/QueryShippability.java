package org.fedjdbc.rewrite.remote;

import static org.fedjdbc.rewrite.dialect.Obstacles.first;
import static org.fedjdbc.rewrite.dialect.Obstacles.unless;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.RowLock;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Aggregate;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Sort;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Window;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.type.Collation.Use;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Decides whether a server can run the clauses of a query with their exact meaning. */
record QueryShippability(Target target, Tally tally) {
    QueryShippability(Target target) {
        this(target, new Tally(target.dialect()));
    }

    private RemoteDialect dialect() {
        return target.dialect();
    }

    ScalarShippability scalars(Scope scope) {
        return new ScalarShippability(target, scope, tally);
    }

    /** The outermost query. */
    Optional<String> statement(QueryNode rows, Select shaped) {
        return first(rows.values(), value -> scale(value, rows))
                .or(() -> select(shaped, Scope.EMPTY))
                .or(() -> tally.obstacleToValues(dialect().maxValues()));
    }

    /** On a PostgreSQL home, {@code coalesce(price, 0)} gives 0 and not 0.00. */
    private Optional<String> scale(Scalar value, QueryNode rows) {
        Scalar core = value instanceof Aggregate aggregate && !aggregate.parts().isEmpty()
                ? aggregate.parts().get(0)
                : value;
        return unless(
                value.kind() != Kind.DECIMAL
                        || value.type().scale() != SqlType.ANY
                        || target.actual(core).isPresent()
                        || (dialect().can(Ability.SCALE_PER_VALUE)
                                && Trees.relations(rows).stream().allMatch(this::hasDeclaredScales)),
                "the server would give the result another number of decimal places");
    }

    private boolean hasDeclaredScales(Relation relation) {
        return !target.holds(relation)
                || target.facts().remoteTable(relation.foreignTable().orElseThrow()).columns().entrySet().stream()
                        .allMatch(column -> {
                            SqlType declared =
                                    relation.attributes().get(column.getKey()).type();
                            return !declared.is(Kind.DECIMAL)
                                    || declared.scale() == SqlType.ANY
                                    || declared.scale()
                                            == column.getValue().type().scale();
                        });
    }

    Optional<String> select(Select select, Scope outer) {
        return select.rows() instanceof Project block
                ? block(block, select.purpose(), outer)
                : set((SetOperation) select.rows(), outer);
    }

    private Optional<String> set(SetOperation set, Scope outer) {
        boolean union = set.operator() == SetOperation.Operator.UNION;
        return target.lacks(
                        union ? Ability.QUERIES : Ability.INTERSECT_AND_EXCEPT,
                        set.operator().name())
                .or(() -> unless(
                        !set.all() || union || dialect().can(Ability.INTERSECT_AND_EXCEPT_ALL),
                        "the server is not sent INTERSECT ALL or EXCEPT ALL"))
                .or(() -> unless(
                        set.values().stream().allMatch(value -> value.kind().hasEquality()),
                        "only the home knows the types of the combined columns"))
                .or(() -> first(
                        IntStream.range(0, set.fields().size()).boxed().toList(),
                        i -> dialect()
                                .obstacleToMixing(
                                        set.operands().stream()
                                                .<Scalar>map(operand ->
                                                        Relation.over(operand).column(i))
                                                .toList(),
                                        target)))
                .or(() -> probes(set, outer).isPresent()
                        ? Optional.empty()
                        : first(Select.operands(set, dialect()), operand -> select(operand, outer.inside(false))));
    }

    /** What is sent in place of a set operation, if the server prefers that and can run it. */
    Optional<Select> probes(SetOperation set, Scope outer) {
        return (dialect().prefersProbes() ? ProbedSets.of(set, target) : Optional.<Project>empty())
                .map(probed -> Select.of(probed, true))
                .filter(probed -> tally.times(1, () -> select(probed, outer.inside(false)))
                        .isEmpty());
    }

    private Optional<String> block(Project block, Select.Purpose purpose, Scope outer) {
        Scope rows = outer.withOptional(block.from().optionalRelations()).seeing(block.relations());
        boolean hasTable = !(block.from() instanceof OneRow);
        boolean plain = !block.has(Aggregation.class)
                && !block.has(Distinct.class)
                && !block.has(Sort.class)
                && !block.isPaged()
                && block.from().asRelation().isPresent();
        return unless(
                        !(block.has(Distinct.class) && block.has(Sort.class)),
                        "it is sorted by something that it does not select")
                .or(() -> block.has(Distinct.class) && block.has(Window.class)
                        ? target.lacks(Ability.DISTINCT_WINDOWS, "DISTINCT over window functions")
                        : Optional.empty())
                .or(() -> first(
                        block.homeClauses(),
                        clause -> scalars(outer).operand(new Operands(target, outer).result(clause))))
                .or(() ->
                        plain ? Optional.empty() : target.lacks(Ability.QUERIES, "joins, grouping, ordering or limits"))
                .or(() -> unless(
                        block.relations().size() <= dialect().maxJoined(), "it joins more tables than the server can"))
                .or(() -> hasTable
                        ? from(block.from(), outer.withOptional(rows.optional()))
                        : unless(block.where().isEmpty(), "it has a condition but no table"))
                .or(() -> conditions(block.where(), rows))
                .or(() -> block.has(Aggregation.class) ? grouped(block, purpose, rows) : results(block, purpose, rows))
                .or(() -> block.find(Lock.class).flatMap(lock -> lock(lock.request(), block, purpose, rows)));
    }

    private Optional<String> conditions(List<Condition> conditions, Scope scope) {
        return first(Condition.tests(conditions), scalars(scope)::condition);
    }

    private Optional<String> grouped(Project block, Select.Purpose purpose, Scope rows) {
        List<Scalar> keys = block.groupKeys().stream().distinct().toList();
        List<Aggregate> aggregates =
                Trees.find(block.results(), Aggregate.class).stream().distinct().toList();
        Scope groups = rows.grouping(
                block.relations(),
                Stream.concat(keys.stream(), aggregates.stream()).toList());
        Operands operands = new Operands(target, rows);
        ScalarShippability scalars = scalars(rows);
        return (keys.isEmpty()
                        ? total(block, aggregates)
                        : first(keys, key -> scalars.operand(operands.sorted(key, Use.EQUALITY))))
                .or(() -> first(aggregates, each -> tally.aggregate(each, () -> scalars.aggregate(each))))
                .or(() -> operands.needComputing(keys) ? computedKeys(block) : Optional.empty())
                .or(() -> conditions(block.having(), groups))
                .or(() -> results(block, purpose, groups));
    }

    private Optional<String> total(Project block, List<Aggregate> aggregates) {
        return unless(
                        dialect().can(Ability.SUBQUERY_BESIDE_TOTAL)
                                || block.values().stream().noneMatch(QueryShippability::hasUnaggregatedSubquery),
                        "the server allows no subquery beside an aggregate of all rows")
                .or(() -> unless(
                        block.having().isEmpty()
                                || dialect().can(Ability.FILTERED_EXTREMES)
                                || aggregates.stream()
                                        .noneMatch(aggregate ->
                                                aggregate.function().name().matches("MIN|MAX")),
                        "the server may skip HAVING on a minimum or maximum of no rows"));
    }

    private static boolean hasUnaggregatedSubquery(Scalar scalar) {
        return scalar instanceof Scalar.Subquery
                || (!(scalar instanceof Aggregate)
                        && scalar.parts().stream().anyMatch(QueryShippability::hasUnaggregatedSubquery));
    }

    private Optional<String> computedKeys(Project block) {
        return unless(
                        block.scalars().stream()
                                .allMatch(scalar -> block.relations().containsAll(Trees.freeRelations(scalar))),
                        "the server cannot group a correlated subquery in this way")
                .or(tally::addTable);
    }

    private Optional<String> results(Project block, Select.Purpose purpose, Scope scope) {
        Operands operands = new Operands(target, scope);
        ScalarShippability scalars = scalars(scope);
        return first(block.values(), value -> scalars.operand(operands.selected(value, purpose)))
                .or(() -> first(block.sortKeys(), scalars::sortKey))
                .or(() -> block.find(Limit.class)
                        .flatMap(limit -> scalars.count(limit.count())
                                .or(() -> scalars.count(limit.offset()))
                                .or(() -> Optional.ofNullable(limit.offset() == null ? null : limit.count())
                                        .flatMap(count -> dialect().obstacleToPage(count, target)))));
    }

    /** Servers differ on what else a locking clause reaches, so only the outermost query has one. */
    private Optional<String> lock(RowLock lock, Project block, Select.Purpose purpose, Scope rows) {
        return unless(
                        purpose == Select.Purpose.FETCHED
                                && !block.has(Aggregation.class)
                                && lock.relations().containsAll(block.relations())
                                && block.relations().stream()
                                        .allMatch(relation -> target.holds(relation)
                                                && !rows.optional().contains(relation)),
                        "the server would lock other rows")
                .or(() -> unless(
                        !block.isPaged() || dialect().can(Ability.PAGED_LOCKS),
                        "the server cannot lock a limited number of rows"))
                .or(() -> dialect().lock(lock.exclusive(), lock.patience()).obstacle())
                .or(new SortedLock(target, block, rows)::obstacle);
    }

    Optional<String> from(FromNode input, Scope scope) {
        if (input instanceof Join join) {
            return from(join.left(), scope)
                    .or(() -> from(join.right(), scope.seeing(join.left().relations())))
                    .or(() -> join(join, scope.seeing(join.relations())));
        }
        Relation relation = input.asRelation().orElseThrow();
        if (relation.origin() instanceof Relation.Foreign foreign && target.holds(relation)) {
            AsOf past = foreign.asOf();
            return tally.addTable()
                    .or(() -> past == null
                            ? Optional.empty()
                            : dialect()
                                    .asOf(past.scn())
                                    .obstacle()
                                    .or(() -> tally.addValues(
                                            past.moment().slots().size())));
        }
        if (relation.origin() instanceof Relation.Derived derived && relation.isComplete()) {
            return target.lacks(Ability.QUERIES, "subqueries")
                    .or(() -> unless(
                            !target.fetchedOnce().contains(derived.query()),
                            relation + " is fetched once for all its readers"))
                    .or(() -> unless(
                            !(derived.query() instanceof Project select && select.has(Sort.class) && !select.isPaged()),
                            "the server might drop the subquery's order"))
                    .or(() -> unless(
                            dialect().sourceLock().isEmpty() || !Select.needsFence(relation, scope, dialect()),
                            "the subquery could not lock its rows"))
                    .or(tally::addTable)
                    .or(() -> select(Select.of(input.subquery(), false), scope.inside(true)));
        }
        return Optional.of(relation + " is not on server " + target.server());
    }

    private Optional<String> join(Join join, Scope scope) {
        List<Scalar> tests = Condition.tests(join.on());
        Optional<String> full = join.type() != From.JoinType.FULL
                ? Optional.empty()
                : target.lacks(Ability.FULL_JOIN, "FULL JOIN")
                        .or(() -> unless(
                                tests.stream()
                                        .anyMatch(test -> Trees.equated(test).isPresent()),
                                "the server needs an equality for FULL JOIN"));
        return full.or(() -> unless(
                        dialect().can(Ability.ANY_SUBQUERY)
                                || Trees.subqueries(tests).isEmpty(),
                        "the server takes no subquery in a join's condition"))
                .or(() -> conditions(join.on(), scope));
    }
}
