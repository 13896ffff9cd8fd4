package org.fedjdbc.rewrite.split;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Input;
import org.fedjdbc.rewrite.logical.Joined;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.remote.Target;
import org.jspecify.annotations.Nullable;

/** A fragment in the making: some relations of one block, and what their server is to do with them. */
final class Piece {
    /** A column that the home will match with {@code source}, so that only rows with such a value are needed. */
    record Link(Scalar.ColumnRef column, Scalar source) {}

    final Target target;
    Input input;

    /** Where the stand-in goes. The other members leave the home's text. */
    final Input anchor;

    final List<Input> absorbed = new ArrayList<>();
    final List<Scalar> filters = new ArrayList<>();
    final List<Link> links = new ArrayList<>();

    /** What the stand-in has, by its names there. */
    final Map<Scalar, String> outputs = new LinkedHashMap<>();

    final Set<Scalar> joined = new HashSet<>();
    Rows.@Nullable Grouping grouping;
    Rows.Ordering ordering = Rows.Ordering.NONE;
    boolean rescanned;
    String alias = "";

    Piece(Target target, Input input) {
        this.target = target;
        this.input = input;
        this.anchor = input;
    }

    List<Relation> relations() {
        return input.relations();
    }

    boolean has(Relation relation) {
        return relations().contains(relation);
    }

    /** Whether its relations lose their names to a made-up one. */
    boolean isMerged() {
        return input instanceof Joined;
    }

    Rows.Block query() {
        return query(outputs.keySet(), grouping, ordering);
    }

    Rows.Block query(Collection<Scalar> values, Rows.@Nullable Grouping groups, Rows.Ordering order) {
        return Rows.Block.of(
                List.copyOf(values),
                input,
                filters.stream().map(Condition::implied).toList(),
                groups,
                order);
    }

    /** The columns of this piece that the expressions use, each time that they do. */
    List<Scalar.ColumnRef> usedBy(Collection<Scalar> scalars) {
        return scalars.stream()
                .flatMap(scalar -> Trees.freeColumns(scalar).stream())
                .filter(column -> has(column.relation()))
                .toList();
    }

    /** The output that holds a column, whatever collation it is grouped by. */
    Optional<Scalar> outputFor(Scalar.ColumnRef column) {
        return outputs.keySet().stream()
                .filter(output -> output instanceof Scalar.ColumnRef held
                        && held.relation() == column.relation()
                        && held.index() == column.index())
                .findFirst();
    }
}
