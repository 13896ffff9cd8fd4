package org.fedjdbc.rewrite.rule;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.bind.Aggregates;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.DerivedTable;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * Aggregates each branch of a UNION ALL first, so that each can be summed up on its own database.
 *
 * <pre>
 * Aggregation by k: sum(n)      Aggregation by k: sum(sum)
 *   UnionAll                      UnionAll
 *     Project a                     Aggregation by k: sum(n)
 *     Project b                       Project a
 *                                   Aggregation by k: sum(n)
 *                                     Project b
 * </pre>
 */
final class SplitAggregationOverUnion implements Rule.OnProject {
    @Override
    public Project rewrite(Project select, RuleContext context) {
        if (!(select.has(Aggregation.class)
                && select.from() instanceof DerivedTable table
                && table.query() instanceof SetOperation union
                && union.concatenates()
                && isSpread(union))) {
            return select;
        }
        Relation relation = table.relation();
        List<Scalar.Aggregate> aggregates = Trees.find(select.results(), Scalar.Aggregate.class);
        List<Scalar.ColumnRef> keys = columnsOutsideAggregates(select, relation);
        boolean splits = !aggregates.isEmpty()
                && relation.name() != null
                && !((Relation.Derived) relation.origin()).renamed()
                && !context.binding().isPinned(relation)
                && context.binding().dependentKeys(select).isEmpty()
                // A branch without keys has a row even when it has no input, which must not make a group.
                && (select.groupKeys().isEmpty() || !keys.isEmpty())
                && select.scalars().stream().allMatch(Trees::isStable)
                && union.operands().stream().allMatch(branch -> isGroupable(branch, union))
                && aggregates.stream()
                        .allMatch(aggregate -> isAdditive(aggregate, relation) && context.isWritten(aggregate))
                && keys.stream().allMatch(key -> isKey(key, select) && context.isWritten(key));
        if (!splits) {
            return select;
        }
        List<Scalar> outputs = Stream.<Scalar>concat(
                        keys.stream().map(key -> relation.column(key.index())),
                        aggregates.stream()
                                .flatMap(aggregate -> Aggregates.partials(aggregate, context.home()).stream()))
                .distinct()
                .toList();
        List<Field> fields = IntStream.range(0, outputs.size())
                .mapToObj(i -> new Field(
                        outputs.get(i) instanceof Scalar.ColumnRef key
                                ? relation.attributes().get(key.index()).name()
                                : context.binding().source().unusedName("fed_p" + i),
                        new Scalar.ResultRef(i, outputs.get(i).type())))
                .toList();
        List<QueryNode> branches = union.operands().stream()
                .<QueryNode>map(branch -> grouped((Project) branch, outputs, fields, context.home()))
                .toList();
        return select.replacing(
                table,
                new DerivedTable(
                        relation,
                        new SetOperation(union.operator(), true, branches, union.spans(), fields, false),
                        outputs));
    }

    private static boolean isSpread(SetOperation union) {
        boolean home = Trees.relations(union).stream()
                .map(Relation::origin)
                .anyMatch(origin -> origin instanceof Relation.Local || origin instanceof Relation.Unknown);
        return Trees.foreignTables(union).stream().map(Table::server).distinct().count() + (home ? 1 : 0) > 1;
    }

    private static List<Scalar.ColumnRef> columnsOutsideAggregates(Project select, Relation relation) {
        return Trees.looseColumns(select.scalars()).stream()
                .filter(column -> column.relation() == relation)
                .toList();
    }

    /** A branch needs names for its columns, and the union's types before it is combined with the others. */
    private static boolean isGroupable(QueryNode branch, SetOperation union) {
        return branch instanceof Project select
                && select.text() instanceof Project.Written
                && !select.isOrdered()
                && !select.openEnded()
                && !Trees.isCorrelated(select)
                && select.fields().stream()
                                .map(Field::name)
                                .filter(Objects::nonNull)
                                .distinct()
                                .count()
                        == union.fields().size()
                && IntStream.range(0, union.fields().size()).allMatch(i -> {
                    SqlType own = select.fields().get(i).value().type();
                    SqlType common = union.fields().get(i).value().type();
                    return own.kind() == common.kind()
                            && (!own.is(Kind.DECIMAL) || own.scale() == common.scale())
                            && Objects.equals(own.collation(), common.collation());
                });
    }

    private static boolean isAdditive(Scalar.Aggregate aggregate, Relation relation) {
        return !aggregate.distinct()
                && aggregate.parts().stream()
                        .allMatch(argument -> argument instanceof Scalar.ColumnRef column
                                && column.relation() == relation
                                && column.kind() != Kind.OTHER);
    }

    /** Grouping picks one of several equal values, which only grouping itself cannot tell apart. */
    private static boolean isKey(Scalar.ColumnRef key, Project select) {
        Collation collation = key.type().collation();
        boolean exact = collation == null
                ? key.kind() != Kind.DECIMAL || key.type().scale() != SqlType.ANY
                : collation.exactEquality();
        boolean onlyGrouped = select.groupKeys().contains(key)
                && select.scalars().stream()
                        .filter(root -> !root.equals(key))
                        .flatMap(root -> Trees.freeColumns(root).stream())
                        .noneMatch(key::equals);
        return key.kind().hasEquality() && (exact || onlyGrouped);
    }

    private static Project grouped(Project branch, List<Scalar> outputs, List<Field> names, HomeDialect home) {
        Relation rows = Relation.over(branch, new Name("fed_branch", false));
        List<Field> fields = IntStream.range(0, outputs.size())
                .mapToObj(i -> new Field(names.get(i).name(), over(rows, outputs.get(i), home)))
                .toList();
        List<Scalar> keys = fields.stream()
                .map(Field::value)
                .filter(Scalar.ColumnRef.class::isInstance)
                .toList();
        return new Project(
                new Aggregation(FromNode.of(rows), keys),
                fields,
                false,
                new Project.Around(branch.syntax().span()));
    }

    /** A key or partial result, in terms of one branch's columns. */
    private static Scalar over(Relation branch, Scalar output, HomeDialect home) {
        if (!(output instanceof Scalar.Aggregate partial)) {
            return branch.column(((Scalar.ColumnRef) output).index());
        }
        List<Scalar> arguments = partial.parts().stream()
                .map(argument -> over(branch, argument, home))
                .toList();
        Scalar.Aggregate.Function function = partial.function().spelled();
        return new Scalar.Aggregate(
                function,
                false,
                arguments,
                arguments.isEmpty()
                        ? partial.type()
                        : Aggregates.resultType(function, arguments.get(0).type(), home));
    }
}
