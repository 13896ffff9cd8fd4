package org.fedjdbc.connectors.sqlite;

import java.util.List;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.generic.GenericConnector;
import org.fedjdbc.exec.spi.JdbcDriver;
import org.fedjdbc.exec.spi.Remote;

/** SQLite, as a remote only. */
public final class SqliteConnector extends GenericConnector {
    @Override
    public List<JdbcDriver> drivers() {
        return List.of(new JdbcDriver("sqlite", "org.sqlite.JDBC", "org.xerial:sqlite-jdbc"));
    }

    @Override
    public Remote remote(Server server) {
        return new SqliteRemote();
    }
}
