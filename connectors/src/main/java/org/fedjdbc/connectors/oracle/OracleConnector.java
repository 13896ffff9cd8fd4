package org.fedjdbc.connectors.oracle;

import java.util.List;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Remote;

/** Oracle, as a remote only. */
public final class OracleConnector implements Connector {
    @Override
    public String name() {
        return "oracle_fdw";
    }

    @Override
    public List<String> schemes() {
        return List.of("oracle");
    }

    @Override
    public Remote remote(Server server) {
        return new OracleRemote(server);
    }
}
