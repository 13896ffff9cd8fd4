package org.fedjdbc.rewrite.logical;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A FROM clause, or a part of one. */
public sealed interface Input permits Relation, Joined {
    /** From left to right. */
    List<Relation> relations();

    /** Inner ones first. */
    default List<Joined> joins() {
        return List.of();
    }

    /** The relations whose columns an outer join may fill with NULL. */
    default Set<Relation> optionalRelations() {
        Set<Relation> optional = new HashSet<>();
        for (Joined join : joins()) {
            optional.addAll(join.type().keepsLeft() ? join.right().relations() : List.of());
            optional.addAll(join.type().keepsRight() ? join.left().relations() : List.of());
        }
        return optional;
    }
}
