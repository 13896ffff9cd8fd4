package org.fedjdbc.rewrite.logical;

import java.util.List;

/** What else a block has that only the home understands, such as DISTINCT ON, ROLLUP or the rows of VALUES. */
public record HomeClause(Node input, List<Scalar.HomeOnly> parts) implements Clause {

    @Override
    public HomeClause over(Node other) {
        return new HomeClause(other, parts);
    }
}
