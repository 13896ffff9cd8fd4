package org.fedjdbc.connectors.h2;

import java.util.List;
import org.fedjdbc.connectors.generic.GenericConnector;
import org.fedjdbc.exec.spi.JdbcDriver;

/** H2, as a remote only. */
public final class H2Connector extends GenericConnector {
    @Override
    public List<JdbcDriver> drivers() {
        return List.of(new JdbcDriver("h2", "org.h2.Driver", "com.h2database:h2"));
    }
}
