package org.fedjdbc.connectors.postgresql;

import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TypeProbe;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.type.Collation;

/** PostgreSQL. */
public final class PostgresConnector implements Connector {
    @Override
    public String name() {
        return "postgres_fdw";
    }

    @Override
    public List<String> schemes() {
        return List.of("postgresql");
    }

    @Override
    public Remote remote(Server server) {
        return new PostgresRemote();
    }

    @Override
    public Optional<Home> home(String url, Properties properties) {
        return Optional.of(new PostgresHome(url + properties.keySet()));
    }

    @Override
    public Optional<HomeDialect> assumedHome() {
        return Optional.of(new PostgresHomeDialect(
                15,
                List.of("public"),
                true,
                true,
                Set.of(),
                Map.of(),
                Map.of("default", Collation.CODE_POINTS, "C", Collation.CODE_POINTS),
                Set.of()));
    }

    @Override
    public ImportedTypes importedTypes(HomeDialect home, Connection connection) {
        return new PostgresImportedTypes((PostgresHomeDialect) home, connection);
    }

    @Override
    public ListingStyle listingStyle(TypeProbe home) {
        return new PostgresListing(home);
    }

    @Override
    public HomeDialect assuming(HomeDialect home, Catalog catalog) {
        return ((PostgresHomeDialect) home).assuming(catalog);
    }
}
