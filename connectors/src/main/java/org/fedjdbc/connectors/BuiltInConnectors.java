package org.fedjdbc.connectors;

import java.util.List;
import org.fedjdbc.connectors.duckdb.DuckDbConnector;
import org.fedjdbc.connectors.files.FileConnector;
import org.fedjdbc.connectors.files.OssConnector;
import org.fedjdbc.connectors.generic.GenericConnector;
import org.fedjdbc.connectors.mysql.MySqlConnector;
import org.fedjdbc.connectors.oracle.OracleConnector;
import org.fedjdbc.connectors.postgresql.PostgresConnector;
import org.fedjdbc.connectors.trino.TrinoConnector;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Connectors;

/** Where each connector is registered. */
public final class BuiltInConnectors implements Connectors.Provider {
    private static final Connector GENERAL = new GenericConnector(url -> BuiltInConnectors.ALL.forUrl(url));
    private static final Connector DUCKDB = new DuckDbConnector();

    public static final Connectors ALL = new Connectors(
            List.of(
                    new MySqlConnector(),
                    new PostgresConnector(),
                    new OracleConnector(),
                    GENERAL,
                    new TrinoConnector(),
                    new OssConnector(),
                    new FileConnector(),
                    DUCKDB),
            GENERAL,
            DUCKDB);

    @Override
    public Connectors get() {
        return ALL;
    }
}
