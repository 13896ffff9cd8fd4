package org.fedjdbc.connectors.duckdb;

import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.generic.GenericConnector;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.JdbcDriver;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TypeProbe;
import org.fedjdbc.rewrite.dialect.HomeDialect;

/** DuckDB. */
public final class DuckDbConnector extends GenericConnector {
    public static final JdbcDriver DRIVER =
            new JdbcDriver("duckdb", "org.duckdb.DuckDBDriver", "org.duckdb:duckdb_jdbc");

    @Override
    public List<JdbcDriver> drivers() {
        return List.of(DRIVER);
    }

    @Override
    public Remote remote(Server server) {
        return new DuckDbRemote();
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
        if (DRIVER.isPresent()) {
            defaults.putAll(DuckDbHome.defaults());
        }
        return defaults;
    }

    @Override
    public boolean isTransient(String url) {
        return url.matches("jdbc:duckdb:(:?memory:.*|;.*)?");
    }
}
