package org.fedjdbc.connectors.trino;

import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Remote;

/** A Trino cluster, which has tables of its own and can also read other servers'. */
public final class TrinoConnector implements Connector {
    @Override
    public String name() {
        return "trino_fdw";
    }

    @Override
    public Remote remote(Server server) {
        return new TrinoRemote();
    }
}
