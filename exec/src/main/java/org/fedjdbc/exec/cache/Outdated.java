package org.fedjdbc.exec.cache;

import java.sql.SQLException;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.syntax.SqlState;

/** A table has been altered on its server, so the statement must be read anew. It has changed nothing yet. */
public final class Outdated extends SQLException {
    private static final long serialVersionUID = 1;

    public Outdated(Server server) {
        super(
                "A table has just been altered on server \"%s\". Nothing was changed. Run the statement again."
                        .formatted(server),
                SqlState.REMOTE_FAILED.code());
    }
}
