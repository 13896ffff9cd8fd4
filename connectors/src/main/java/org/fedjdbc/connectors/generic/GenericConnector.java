package org.fedjdbc.connectors.generic;

import static org.fedjdbc.catalog.OptionRules.Level.TABLE;

import org.fedjdbc.catalog.OptionFormat;
import org.fedjdbc.catalog.OptionRules;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.CommonOptions;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Remote;

/** A database that is known only by its JDBC URL. The connector of a product with no wrapper of its own extends this. */
public class GenericConnector implements Connector {
    @Override
    public String name() {
        return "jdbc_fdw";
    }

    @Override
    public OptionRules rules() {
        return CommonOptions.database().add(TABLE, OptionFormat.TEXT, "schema_name");
    }

    @Override
    public void check(Server server) {
        if (server.options().find("url").isEmpty()) {
            throw CommonOptions.missing(server, "url");
        }
    }

    @Override
    public Remote remote(Server server) {
        return new GenericRemote(new GenericRemoteDialect(), ErrorRules.STANDARD);
    }
}
