package org.fedjdbc.connectors.sqlserver;

import java.util.List;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.generic.GenericConnector;
import org.fedjdbc.exec.spi.JdbcDriver;
import org.fedjdbc.exec.spi.Remote;

/** SQL Server, as a remote only. */
public final class SqlServerConnector extends GenericConnector {
    @Override
    public List<JdbcDriver> drivers() {
        return List.of(new JdbcDriver(
                "sqlserver", "com.microsoft.sqlserver.jdbc.SQLServerDriver", "com.microsoft.sqlserver:mssql-jdbc"));
    }

    @Override
    public Remote remote(Server server) {
        return new SqlServerRemote();
    }
}
