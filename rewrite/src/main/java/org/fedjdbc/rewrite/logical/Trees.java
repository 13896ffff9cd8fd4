package org.fedjdbc.rewrite.logical;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Questions about whole trees of expressions and queries. */
public final class Trees {
    private Trees() {}

    /** Visits an expression and its operands, but not its subqueries' own expressions, nor below where {@code enter} says no. */
    public static void walk(Scalar scalar, Predicate<Scalar> enter) {
        if (enter.test(scalar)) {
            scalar.parts().forEach(part -> walk(part, enter));
        }
    }

    public static <T> List<T> find(Collection<? extends Scalar> roots, Class<T> wanted) {
        List<T> found = new ArrayList<>();
        roots.forEach(root -> walk(root, node -> !wanted.isInstance(node) || !found.add(wanted.cast(node))));
        return found;
    }

    /** Every query that {@code rows} is made of, itself included, each once. */
    public static Set<Rows> queries(Rows rows) {
        Set<Rows> found = new LinkedHashSet<>();
        collect(rows, found);
        return found;
    }

    private static void collect(Rows rows, Set<Rows> found) {
        if (found.add(rows)) {
            inputs(rows).forEach(input -> collect(input, found));
            subqueries(rows.scalars()).forEach(subquery -> collect(subquery.rows(), found));
        }
    }

    /** The operands of a set operation, or the derived tables of a block. */
    private static List<Rows> inputs(Rows rows) {
        if (rows instanceof Rows.Block block) {
            return block.relations().stream()
                    .flatMap(relation -> relation.origin() instanceof Relation.Derived derived
                            ? Stream.of(derived.rows())
                            : Stream.empty())
                    .toList();
        }
        return ((Rows.SetOperation) rows).operands();
    }

    public static List<Scalar.Subquery> subqueries(Collection<? extends Scalar> roots) {
        List<Scalar.Subquery> found = new ArrayList<>();
        roots.forEach(root -> walk(root, node -> !(node instanceof Scalar.Subquery subquery) || found.add(subquery)));
        return found;
    }

    /** Every relation that {@code rows} reads, at any depth. */
    public static List<Relation> relations(Rows rows) {
        return queries(rows).stream()
                .flatMap(query -> query instanceof Rows.Block block ? block.relations().stream() : Stream.empty())
                .toList();
    }

    /** Every relation that the expression's subqueries read. */
    public static List<Relation> relations(Scalar scalar) {
        return subqueries(List.of(scalar)).stream()
                .flatMap(subquery -> relations(subquery.rows()).stream())
                .toList();
    }

    /** The expression, its operands, and all expressions of its subqueries. */
    public static List<Scalar> nodes(Scalar scalar) {
        List<Scalar> nodes = new ArrayList<>();
        walk(scalar, nodes::add);
        for (Scalar.Subquery subquery : subqueries(List.of(scalar))) {
            queries(subquery.rows()).forEach(query -> query.scalars().forEach(root -> walk(root, nodes::add)));
        }
        return nodes;
    }

    /** The columns that an expression takes from outside itself. */
    public static List<Scalar.ColumnRef> freeColumns(Scalar scalar) {
        Set<Relation> inner = new HashSet<>(relations(scalar));
        return nodes(scalar).stream()
                .flatMap(node -> node instanceof Scalar.ColumnRef column && !inner.contains(column.relation())
                        ? Stream.of(column)
                        : Stream.empty())
                .toList();
    }

    public static boolean isCorrelated(Rows rows) {
        return !freeColumns(new Scalar.Subquery(Scalar.Subquery.Form.EXISTS, List.of(), rows, SqlType.BOOLEAN))
                .isEmpty();
    }

    /** Whether it only filters one table, to see if there is a row or to aggregate them all, and is correlated nowhere else. */
    public static boolean isPlainSearch(Scalar.Subquery subquery) {
        if (!(subquery.rows() instanceof Rows.Block block
                        && block.from() instanceof Relation table
                        && table.origin() instanceof Relation.Foreign)
                || !block.ordering().isEmpty()
                || block.distinct()
                || !subqueries(block.scalars()).isEmpty()
                || !block.results().stream().allMatch(result -> Set.of(table).containsAll(freeRelations(result)))) {
            return false;
        }
        return subquery.form() == Scalar.Subquery.Form.EXISTS
                ? block.grouping() == null && block.results().stream().allMatch(Trees::isPerRow)
                : subquery.form() == Scalar.Subquery.Form.SCALAR
                        && new Rows.Grouping(List.of(), List.of()).equals(block.grouping())
                        && block.results().stream()
                                .allMatch(result ->
                                        result instanceof Scalar.Aggregate aggregate && !aggregate.distinct());
    }

    public static Set<Relation> freeRelations(Scalar scalar) {
        return freeColumns(scalar).stream()
                .map(Scalar.ColumnRef::relation)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Whether evaluating it again, or less often, changes nothing. A view might hide a volatile function. */
    public static boolean isStable(Scalar scalar) {
        return nodes(scalar).stream()
                        .noneMatch(node -> node instanceof Scalar.HomeOnly odd && odd.volatility() != Volatility.STABLE)
                && relations(scalar).stream().noneMatch(relation -> relation.origin() instanceof Relation.Unknown);
    }

    /** Whether each row gives one value that depends on no other row. */
    public static boolean isPerRow(Scalar scalar) {
        return !(scalar instanceof Scalar.Aggregate || scalar instanceof Scalar.Window)
                && !(scalar instanceof Scalar.HomeOnly odd && odd.volatility() == Volatility.UNKNOWN)
                && scalar.parts().stream().allMatch(Trees::isPerRow);
    }

    /** Whether the expression cannot be true, or cannot be non-NULL, while all columns of {@code relations} are NULL. */
    public static boolean rejectsNulls(Scalar test, Collection<Relation> relations) {
        if (test instanceof Scalar.Call call
                && (call.op() == Op.AND || call.op() == Op.OR || call.op() == Op.IS_TRUE)) {
            Predicate<Scalar> rejects = part -> rejectsNulls(part, relations);
            return call.op() == Op.OR
                    ? call.parts().stream().allMatch(rejects)
                    : call.parts().stream().anyMatch(rejects);
        }
        if (test instanceof Scalar.Call call
                && call.op() == Op.NOT
                && call.part(0) instanceof Scalar.Call inner
                && inner.op() == Op.IS_NULL) {
            return isNullWith(inner.part(0), relations);
        }
        if (test instanceof Scalar.Subquery in && in.form() == Scalar.Subquery.Form.IN) {
            return in.parts().stream().anyMatch(part -> isNullWith(part, relations));
        }
        return isNullWith(
                (test instanceof Scalar.Call call && call.op() == Op.IN_LIST) ? call.part(0) : test, relations);
    }

    /** Whether the expression is NULL whenever all columns of {@code relations} are. */
    public static boolean isNullWith(Scalar scalar, Collection<Relation> relations) {
        if (scalar instanceof Scalar.Call call) {
            return switch (call.op()) {
                case AND, OR, IS_NULL, IS_TRUE, NOT_DISTINCT, CASE, COALESCE, IN_LIST -> false;
                case IN, NULLIF -> isNullWith(call.part(0), relations);
                default -> call.parts().stream().anyMatch(part -> isNullWith(part, relations));
            };
        }
        return scalar instanceof Scalar.ColumnRef column && relations.contains(column.relation());
    }

    /** The expression with everything that is not a call replaced. */
    public static Scalar substitute(Scalar scalar, UnaryOperator<Scalar> replacement) {
        if (scalar instanceof Scalar.Call call) {
            return new Scalar.Call(
                    call.op(),
                    call.parts().stream()
                            .map(part -> substitute(part, replacement))
                            .toList(),
                    call.type());
        }
        return replacement.apply(scalar);
    }

    /** Whether it only compares columns and values, so that it cannot fail on any row. */
    public static boolean isSimpleTest(Scalar scalar) {
        if (scalar instanceof Scalar.Call call) {
            return call.type().is(Kind.BOOLEAN) && call.parts().stream().allMatch(Trees::isSimpleTest);
        }
        return scalar instanceof Scalar.ColumnRef || scalar instanceof Scalar.ResultRef || scalar.isValue();
    }

    /** The two columns that a condition says are equal. */
    public static Optional<List<Scalar.ColumnRef>> equated(Scalar test) {
        return test instanceof Scalar.Call call
                        && call.op() == Op.EQUAL
                        && call.part(0) instanceof Scalar.ColumnRef left
                        && call.part(1) instanceof Scalar.ColumnRef right
                        && left.relation() != right.relation()
                ? Optional.of(List.of(left, right))
                : Optional.empty();
    }

    /**
     * Whether the query joins tables and makes values out of NULLs. When MariaDB merges such a query into an outer join,
     * it may test those values before it knows whether the row matched. A LIMIT keeps it from merging.
     */
    public static boolean isUnsafeToMerge(Rows rows) {
        List<Relation> relations = relations(rows);
        return rows instanceof Rows.Block block
                && block.grouping() == null
                && !block.distinct()
                && !block.ordering().isPaged()
                && relations.size() > 1
                && queries(rows).stream()
                        .flatMap(query -> query.fields().stream())
                        .anyMatch(field -> !isNullWith(field.value(), relations));
    }
}
