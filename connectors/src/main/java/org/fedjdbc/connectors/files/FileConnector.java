package org.fedjdbc.connectors.files;

import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Remote;

/** CSV and Parquet files in local folders. */
public final class FileConnector implements Connector {
    @Override
    public String name() {
        return "file_fdw";
    }

    @Override
    public Remote remote(Server server) {
        return new FilesRemote();
    }
}
