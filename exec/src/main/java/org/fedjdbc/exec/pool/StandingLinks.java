package org.fedjdbc.exec.pool;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.fedjdbc.catalog.Server;

/** Links for work that comes back every few seconds. Their pools stay open in between, so that it needs no new login. */
public final class StandingLinks {
    private final ConnectionPools pools;
    private final BooleanSupplier wanted;
    private final Map<Server, Link> anchors = new HashMap<>();

    /** @param wanted whether more such work is to come */
    public StandingLinks(ConnectionPools pools, BooleanSupplier wanted) {
        this.wanted = wanted;
        this.pools = pools;
    }

    /** A new link, for the caller to close. */
    public synchronized Link to(Server server) throws SQLException {
        if (wanted.getAsBoolean() && !anchors.containsKey(server)) {
            anchors.put(server, new Link(server, pools, Borrower.urgent()));
        }
        return new Link(server, pools, Borrower.urgent());
    }

    public synchronized void release() {
        anchors.values().forEach(Link::close);
        anchors.clear();
    }
}
