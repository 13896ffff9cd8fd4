package org.fedjdbc.rewrite.logical;

import java.util.List;

/** One row of no columns: the input of a SELECT without FROM, and what is left where a table has gone into a server's join. */
public record OneRow() implements FromNode {
    @Override
    public List<Relation> relations() {
        return List.of();
    }
}
