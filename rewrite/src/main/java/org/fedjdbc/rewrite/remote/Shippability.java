package org.fedjdbc.rewrite.remote;

import java.util.Optional;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;

/** Whether a server can run a query with its meaning intact. */
public final class Shippability {
    private Shippability() {}

    /** Why the server cannot be sent this query, if it cannot. */
    public static Optional<String> obstacle(Target target, Project query) {
        return new QueryShippability(target).statement(query, Select.fetched(query));
    }

    /** The same for a condition over these tables. It may take half of a statement's values. */
    static Optional<String> obstacle(Target target, FromNode from, Scalar test) {
        Tally tally = new Tally(target.dialect());
        QueryShippability query = new QueryShippability(target, tally);
        return tally.times(0, () -> query.from(from, Scope.EMPTY))
                .or(() -> query.scalars(Scope.EMPTY.seeing(from.relations())).condition(test))
                .or(() -> tally.obstacleToValues(target.dialect().maxValues() / 2));
    }
}
