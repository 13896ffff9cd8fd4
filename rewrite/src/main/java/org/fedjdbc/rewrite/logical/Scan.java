package org.fedjdbc.rewrite.logical;

import java.util.List;
import java.util.Optional;

/** Reads a table, view, function or WITH query. */
public record Scan(Relation relation) implements FromNode {
    @Override
    public List<Relation> relations() {
        return List.of(relation);
    }

    @Override
    public Optional<Relation> asRelation() {
        return Optional.of(relation);
    }
}
