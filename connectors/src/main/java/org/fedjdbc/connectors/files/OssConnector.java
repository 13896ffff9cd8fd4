package org.fedjdbc.connectors.files;

import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Remote;

/** CSV and Parquet files in a bucket of Alibaba Cloud OSS. */
public final class OssConnector implements Connector {
    @Override
    public String name() {
        return "oss_fdw";
    }

    @Override
    public Remote remote(Server server) {
        return new FilesRemote();
    }
}
