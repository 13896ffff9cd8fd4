package org.fedjdbc.connectors.generic;

import java.util.function.Function;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Drivers;
import org.fedjdbc.exec.spi.Remote;

/** Any database with a JDBC driver. One that has a connector of its own is handed to that. */
public final class GenericConnector implements Connector {
    private final Function<String, Connector> byUrl;

    public GenericConnector(Function<String, Connector> byUrl) {
        this.byUrl = byUrl;
    }

    @Override
    public Remote remote(Server server) {
        String url = server.options().text("url").orElseThrow().strip();
        return byUrl.apply(url) instanceof GenericConnector
                ? new GenericRemote(Drivers.scheme(url))
                : byUrl.apply(url).remote(server);
    }
}
