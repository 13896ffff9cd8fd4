package org.fedjdbc.rewrite.logical;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.syntax.From;
import org.jspecify.annotations.Nullable;

/** A join of two inputs. */
public final class Joined implements Input {
    private final From.JoinType type;
    private final Input left;
    private final Input right;
    private final List<Condition> on;
    private final From.@Nullable Join syntax;
    private final List<Relation> relations;

    public Joined(From.JoinType type, Input left, Input right, List<Condition> on, From.@Nullable Join syntax) {
        this.type = type;
        this.left = left;
        this.right = right;
        this.on = List.copyOf(on);
        this.syntax = syntax;
        this.relations = Stream.concat(left.relations().stream(), right.relations().stream())
                .toList();
    }

    public From.JoinType type() {
        return type;
    }

    public Input left() {
        return left;
    }

    public Input right() {
        return right;
    }

    public List<Condition> on() {
        return on;
    }

    /** Null for a comma. */
    public From.@Nullable Join syntax() {
        return syntax;
    }

    /** Whether USING or NATURAL makes it depend on the names of columns. */
    public boolean isByName() {
        return syntax != null && (syntax.natural() || !syntax.using().isEmpty());
    }

    @Override
    public List<Relation> relations() {
        return relations;
    }

    @Override
    public List<Joined> joins() {
        List<Joined> joins = new ArrayList<>(left.joins());
        joins.addAll(right.joins());
        joins.add(this);
        return joins;
    }
}
