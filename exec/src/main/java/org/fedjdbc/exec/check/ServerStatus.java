package org.fedjdbc.exec.check;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.CatalogException;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.catalog.Federation;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.recovery.Coordinator;
import org.fedjdbc.exec.recovery.HomeBranches;
import org.fedjdbc.exec.recovery.InDoubt;
import org.fedjdbc.exec.spi.Connectors;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TwoPhase;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/**
 * What {@code fed status} says of a server.
 *
 * @param latency of a round trip; null if it cannot be reached
 * @param error why it cannot be reached, or its branches cannot be listed
 */
public record ServerStatus(
        Server server,
        @Nullable Duration latency,
        List<InDoubt> inDoubt,
        @Nullable String error) {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Asks all servers at once. It opens no session, since that would start recovery. */
    public static List<ServerStatus> ofAll(
            Connectors connectors, String homeUrl, Properties homeProperties, Settings settings) throws SQLException {
        Federation federation =
                Federation.of(connectors, Catalog.read(settings.catalogLocation()), settings, homeUrl, homeProperties);
        Home home = federation
                .connector()
                .home(homeUrl, homeProperties)
                .orElseThrow(
                        () -> SqlState.UNSUPPORTED.exception("This database cannot be the home of foreign tables."));
        Coordinator coordinator;
        try (Connection connection = federation.connectHome()) {
            home.adaptToPooler(connection);
            coordinator = federation.coordination(home, home.login(connection)).coordinator();
        }
        return federation.catalog().servers().stream()
                .map(server -> CompletableFuture.supplyAsync(
                        () -> of(server, federation.catalog(), coordinator), Background.workers()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    private static ServerStatus of(Server server, Catalog catalog, Coordinator coordinator) {
        Duration latency = null;
        try (Link link = coordinator.linkTo(server)) {
            Connection connection = link.connection(PATIENCE, () -> false).jdbc();
            Remote remote = link.remote();
            remote.logIn(connection);
            TwoPhase product = remote.twoPhase().orElse(null);
            if (product != null) {
                product.search(connection, catalog.tablesOn(server));
            }
            long start = System.nanoTime();
            if (product != null && !remote.hasSessions()) {
                // A store has no ping.
                product.prepared(connection);
            } else if (!remote.isAlive(connection, PATIENCE)) {
                throw Link.lost();
            }
            latency = Duration.ofNanos(System.nanoTime() - start);
            return new ServerStatus(server, latency, inDoubt(connection, remote, coordinator), null);
        } catch (SQLException | CatalogException e) {
            return new ServerStatus(server, latency, List.of(), String.valueOf(e.getMessage()));
        }
    }

    /** A server that commits last has no branches, but the home's wait for its word. */
    private static List<InDoubt> inDoubt(Connection connection, Remote remote, Coordinator coordinator)
            throws SQLException {
        if (remote.twoPhase().isPresent()) {
            return InDoubt.on(connection, remote.twoPhase().orElseThrow(), coordinator.keeper());
        }
        Optional<HomeBranches> home = coordinator.homeBranches();
        return remote.lastResource().isPresent() && home.isPresent()
                ? home.get().inDoubt(connection, remote)
                : List.of();
    }

    public boolean isHealthy() {
        return error == null && inDoubt.isEmpty();
    }
}
