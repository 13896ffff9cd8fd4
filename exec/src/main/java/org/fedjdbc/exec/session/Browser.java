package org.fedjdbc.exec.session;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.exec.cache.Fact;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.UncheckedSqlException;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at the foreign tables for a listing, which goes on without a server that does not answer.
 * It fails only if that server takes the open transaction with it, since the application must hear of the rollback.
 */
public final class Browser {
    private record Browsed(Table table) implements Fact<Optional<RemoteTable>> {}

    private static final Logger LOG = LoggerFactory.getLogger(Browser.class);

    private final Session session;
    private final ServerTables servers;

    public Browser(Session session) {
        this.session = session;
        this.servers = new ServerTables(session, Duration.ZERO);
    }

    /** None on a home that cannot use them. */
    public List<Table> tables() throws SQLException {
        if (!session.atHome().hasKnownHome()) {
            return List.of();
        }
        session.catalog().refresh("");
        boolean atStake = session.global().reachesServers();
        return Jdbc.checked(
                () -> servers.all((from, error) -> tolerate("the import at " + from.location(), error, atStake)));
    }

    /** What the table's server says of it, if it answers. */
    public Optional<RemoteTable> remote(Table table) throws SQLException {
        boolean atStake = session.global().reachesServers();
        return Jdbc.checked(() -> {
            try {
                return session.factCache()
                        .fact(
                                new Browsed(table),
                                () -> servers.ask(
                                        table.server(),
                                        connection -> session.remote(table.server())
                                                .remote()
                                                .table(connection, table)));
            } catch (SQLException e) {
                tolerate("foreign table \"" + table + "\"", e, atStake);
                return Optional.empty();
            }
        });
    }

    private void tolerate(String subject, SQLException error, boolean atStake) {
        if (atStake && !session.global().reachesServers()) {
            throw new UncheckedSqlException(error);
        }
        LOG.warn("The listing lacks what only the server knows of {}. {}", subject, error.getMessage());
    }
}
