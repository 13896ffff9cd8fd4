package org.fedjdbc.rewrite.bind;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.From;

/**
 * The values that are the same in all rows of a group, as MySQL infers them under ONLY_FULL_GROUP_BY: from unique keys,
 * from equalities, and through subqueries in FROM and the home's views.
 */
final class FunctionalDependencies {
    /** Rows that agree on all of {@code from} agree on {@code to}. */
    private record Rule(List<Scalar> from, Scalar to) {}

    /** @param optional whether an outer join may put NULLs in place of its rows */
    private record View(Relation relation, List<Name> name, boolean optional) {}

    private final HomeDialect home;
    private final Facts facts;
    private final List<Rule> rules = new ArrayList<>();
    private final List<View> views = new ArrayList<>();
    private final Set<Relation> relations = new HashSet<>();

    /** Columns that an equality keeps from being NULL in the table's own rows. */
    private final Set<Scalar> equated = new HashSet<>();

    private final Set<Scalar> determined = new HashSet<>();

    /** @param wanted the columns that will be asked about */
    FunctionalDependencies(Project block, List<Scalar> keys, Set<ColumnRef> wanted, Binding binding) {
        this.facts = binding.facts();
        this.home = binding.home();
        add(block, false);
        keys.forEach(key -> determined.add(plain(key)));
        for (int known = -1; known < determined.size(); ) {
            known = determined.size();
            for (Rule rule : rules) {
                if (rule.from().stream().allMatch(this::isDetermined)) {
                    determined.add(plain(rule.to()));
                }
            }
            if (known == determined.size() && !wanted.stream().allMatch(this::isDetermined)) {
                views.forEach(view -> askHome(view, wanted));
            }
        }
    }

    /** Only the home sees into its view, and it takes a grouped query just if the column depends on the keys. */
    private void askHome(View view, Set<ColumnRef> wanted) {
        List<ColumnRef> columns = IntStream.range(
                        0, view.relation().attributes().size())
                .mapToObj(view.relation()::column)
                .toList();
        List<ColumnRef> keys = columns.stream().filter(this::isDetermined).toList();
        // Keys that are all NULL cannot be told from the NULLs of an outer join.
        if (keys.isEmpty() || (view.optional() && keys.stream().noneMatch(equated::contains))) {
            return;
        }
        String grouped = " FROM "
                + view.name().stream().map(part -> home.quote(part.text())).collect(joining(".")) + " GROUP BY "
                + keys.stream().map(this::quoted).collect(joining(", "));
        columns.stream()
                .filter(column -> !keys.contains(column))
                .filter(column -> wanted.contains(column)
                        || rules.stream().anyMatch(rule -> rule.from().contains(column)))
                .filter(column -> facts.typeOf(Sql.text("(SELECT " + quoted(column) + grouped + ")"))
                        .isPresent())
                .forEach(determined::add);
    }

    private String quoted(ColumnRef column) {
        return home.quote(String.valueOf(
                column.relation().attributes().get(column.index()).name()));
    }

    boolean isDetermined(Scalar value) {
        if (determined.contains(plain(value)) || value.isValue()) {
            return true;
        }
        return value instanceof ColumnRef column
                ? !relations.contains(column.relation())
                : value instanceof Scalar.Call && value.parts().stream().allMatch(this::isDetermined);
    }

    /** An enum that is compared with text has another type there. */
    private static Scalar plain(Scalar value) {
        return value instanceof ColumnRef column && column.index() >= 0
                ? column.relation().column(column.index())
                : value;
    }

    /** @param optional whether an outer join may put NULLs in place of the block's rows, and so of its constants */
    private void add(Project block, boolean optional) {
        relations.addAll(block.relations());
        Set<Relation> nullable = block.from().optionalRelations();
        addEqualities(block.where(), block.relations(), List.of(), optional);
        for (Join join : block.joins()) {
            if (join.type() == From.JoinType.INNER) {
                addEqualities(join.on(), join.relations(), List.of(), optional || isInnerSide(join, block));
            } else if (join.type() != From.JoinType.FULL) {
                List<Relation> inner = (join.type() == From.JoinType.LEFT ? join.right() : join.left()).relations();
                // Whether a row finds a match depends on all its columns that the condition uses.
                List<Scalar> outer = join.on().stream()
                        .flatMap(condition -> Trees.freeColumns(condition.test()).stream())
                        .filter(column -> !inner.contains(column.relation()))
                        .map(Scalar.class::cast)
                        .toList();
                if (join.on().stream().allMatch(condition -> Trees.isStable(condition.test()))) {
                    addEqualities(join.on(), inner, outer, optional || isInnerSide(join, block));
                }
            }
        }
        for (Relation relation : block.relations()) {
            if (relation.origin() instanceof Relation.Derived derived) {
                addDerived(relation, derived, optional || nullable.contains(relation));
            } else if (relation.origin() instanceof Relation.Unknown
                    && relation.isComplete()
                    && relation.syntax() instanceof From.Table table) {
                views.add(new View(relation, table.name(), optional || nullable.contains(relation)));
            } else {
                for (List<Scalar> key : keys(relation)) {
                    IntStream.range(0, relation.attributes().size())
                            .forEach(i -> rules.add(new Rule(key, relation.column(i))));
                }
            }
        }
    }

    private static boolean isInnerSide(Join join, Project block) {
        return block.joins().stream()
                .anyMatch(outer -> (outer.type().keepsLeft()
                                && outer.right().joins().contains(join))
                        || (outer.type().keepsRight() && outer.left().joins().contains(join)));
    }

    /**
     * @param targets the relations whose columns the conditions pin down
     * @param given what else each needs
     */
    private void addEqualities(
            List<Condition> conditions, List<Relation> targets, List<Scalar> given, boolean optional) {
        Deque<Scalar> tests =
                new ArrayDeque<>(conditions.stream().map(Condition::test).toList());
        while (!tests.isEmpty()) {
            if (!(tests.remove() instanceof Scalar.Call call)) {
                continue;
            }
            if (call.op() == Op.AND) {
                tests.addAll(call.parts());
            }
            boolean equality =
                    call.op() == Op.EQUAL || (call.op() == Op.IN && call.parts().size() == 2);
            for (int side = 0; equality && side < 2; side++) {
                Scalar other = call.part(1 - side);
                if (call.part(side) instanceof ColumnRef column && targets.contains(column.relation())) {
                    equated.add(plain(column));
                    if (other instanceof ColumnRef || (other.isValue() && !optional)) {
                        rules.add(new Rule(
                                Stream.concat(given.stream(), Stream.of(other)).toList(), column));
                    }
                }
            }
        }
    }

    private void addDerived(Relation relation, Relation.Derived derived, boolean optional) {
        // The columns of a WITH query's own tables would stand for the rows of each of its readers.
        if (!(derived.query() instanceof Project block)
                || !relation.isComplete()
                || !block.homeClauses().isEmpty()
                || block.relations().stream().anyMatch(relations::contains)) {
            return;
        }
        add(block, optional);
        Aggregation grouping = block.find(Aggregation.class).orElse(null);
        // A group whose keys are all NULL cannot be told from the NULLs of an outer join.
        boolean distinguishable = !optional
                || (grouping != null
                        && grouping.keys().stream()
                                .anyMatch(key -> key instanceof ColumnRef column && isNeverNull(column)));
        for (int i = 0; i < block.fields().size(); i++) {
            Scalar value = block.fields().get(i).value();
            rules.add(new Rule(List.of(relation.column(i)), value));
            if (!optional || value instanceof ColumnRef) {
                rules.add(new Rule(List.of(value), relation.column(i)));
            }
            if (grouping != null && distinguishable) {
                rules.add(new Rule(grouping.keys(), relation.column(i)));
            }
        }
    }

    /** The unique keys that hold no NULL here. */
    private List<List<Scalar>> keys(Relation relation) {
        List<List<Integer>> keys = new ArrayList<>();
        if (relation.origin() instanceof Relation.Foreign foreign) {
            RemoteTable remote = facts.remoteTable(foreign.table());
            keys.addAll(remote.uniqueKeys());
            keys.add(remote.hasPrimaryKey() ? List.of() : foreign.table().declaredKey());
        } else {
            List<String> names = relation.attributes().stream()
                    .map(attribute -> String.valueOf(attribute.name()))
                    .toList();
            homeKeys(relation).uniqueKeys().stream()
                    .filter(names::containsAll)
                    .forEach(key -> keys.add(key.stream().map(names::indexOf).toList()));
        }
        return keys.stream()
                .filter(key ->
                        !key.isEmpty() && key.stream().map(relation::column).allMatch(this::isNeverNull))
                .map(key -> key.stream().<Scalar>map(relation::column).toList())
                .toList();
    }

    /** Of the home's own columns, this is known only for those in unique keys. */
    private boolean isNeverNull(ColumnRef column) {
        if (column.index() < 0 || equated.contains(plain(column))) {
            return column.index() >= 0;
        }
        if (column.relation().origin() instanceof Relation.Foreign foreign) {
            Table table = foreign.table();
            return table.declaredKey().contains(column.index())
                    || !facts.remoteTable(table).column(table, column.index()).nullable();
        }
        return homeKeys(column.relation())
                .required()
                .contains(String.valueOf(
                        column.relation().attributes().get(column.index()).name()));
    }

    private Facts.HomeKeys homeKeys(Relation relation) {
        return relation.origin() instanceof Relation.Local && relation.syntax() instanceof From.Table table
                ? facts.homeKeys(table.name())
                : Facts.HomeKeys.NONE;
    }
}
