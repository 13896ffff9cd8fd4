package org.fedjdbc.rewrite.remote;

import java.util.Optional;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.logical.Project;

/** Whether a server can run a query with its meaning intact. */
public final class Shippability {
    private Shippability() {}

    /** Why the server cannot be sent this query, if it cannot. */
    public static Optional<String> obstacle(Target target, Project query) {
        try {
            new QueryWriter(target).fragment(query);
            return Optional.empty();
        } catch (NotPushable e) {
            return Optional.of(e.reason());
        }
    }
}
