package org.fedjdbc.connectors.duckdb;

import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.generic.GenericRemote;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Drivers;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TypeProbe;
import org.fedjdbc.rewrite.dialect.HomeDialect;

/** DuckDB. */
public final class DuckDbConnector implements Connector {
    @Override
    public List<String> schemes() {
        return List.of("duckdb");
    }

    @Override
    public Remote remote(Server server) {
        return new GenericRemote("duckdb");
    }

    @Override
    public Optional<Home> home(String url, Properties properties) {
        return Optional.of(new DuckDbHome());
    }

    @Override
    public Optional<HomeDialect> assumedHome() {
        return Optional.of(new DuckDbHomeDialect(List.of("main"), true));
    }

    @Override
    public ImportedTypes importedTypes(HomeDialect home, Connection connection) {
        return new DuckDbImportedTypes((DuckDbHomeDialect) home);
    }

    @Override
    public ListingStyle listingStyle(TypeProbe home) {
        return new DuckDbListing(home);
    }

    @Override
    public Properties homeDefaults() {
        Properties defaults = new Properties();
        if (Drivers.isPresent("duckdb")) {
            defaults.putAll(DuckDbHome.defaults());
        }
        return defaults;
    }
}
