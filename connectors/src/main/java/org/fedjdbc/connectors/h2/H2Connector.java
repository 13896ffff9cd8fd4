package org.fedjdbc.connectors.h2;

import static org.fedjdbc.connectors.generic.ErrorRules.code;

import java.util.List;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.generic.ErrorRules;
import org.fedjdbc.connectors.generic.GenericConnector;
import org.fedjdbc.connectors.generic.GenericRemote;
import org.fedjdbc.connectors.generic.GenericRemoteDialect;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.JdbcDriver;
import org.fedjdbc.exec.spi.Remote;

/** H2, as a remote only. */
public final class H2Connector extends GenericConnector {
    private static final ErrorRules ERRORS = new ErrorRules(
            List.of(code(23503, Fault.HAS_CHILDREN), code(23506, Fault.MISSING_PARENT)),
            ErrorRules.STANDARD.column(),
            // As in "PUBLIC.ONE_EMAIL INDEX PUBLIC.ONE_EMAIL_INDEX_5 ON ..." and "OWNER: PUBLIC.PET FOREIGN KEY ...".
            "violation: \"(?:\\w+\\.)?(\\w+?)(?:_INDEX_\\w+ ON | INDEX |: )");

    @Override
    public List<JdbcDriver> drivers() {
        return List.of(new JdbcDriver("h2", "org.h2.Driver", "com.h2database:h2"));
    }

    @Override
    public Remote remote(Server server) {
        return new GenericRemote(new GenericRemoteDialect(), ERRORS);
    }
}
