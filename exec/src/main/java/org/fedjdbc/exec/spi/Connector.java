package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.dialect.HomeDialect;

/** One kind of database, as a remote server and perhaps as the home. */
public interface Connector {
    /** As CREATE SERVER names it. A database without a wrapper of its own is reached through the general one. */
    default String name() {
        return "jdbc_fdw";
    }

    /** The words after {@code jdbc:} in its URLs. */
    default List<String> schemes() {
        return List.of();
    }

    Remote remote(Server server);

    /** Nothing if statements can only be passed through to such a home. */
    default Optional<Home> home(String url, Properties properties) {
        return Optional.empty();
    }

    /** The home's connection properties, where the application gives none. */
    default Properties homeDefaults() {
        return new Properties();
    }

    /** Such a home with its usual settings, for planning without a connection. */
    default Optional<HomeDialect> assumedHome() {
        return Optional.empty();
    }

    /** The {@link #assumedHome}, if it had whatever the catalog names and only a connection could confirm. */
    default HomeDialect assuming(HomeDialect home, Catalog catalog) {
        return home;
    }

    /** @param home the dialect of this connector's {@link #home} */
    default ImportedTypes importedTypes(HomeDialect home, Connection connection) {
        return (column, options) -> ImportedTypes.standard(column).toString();
    }

    /** How the home's driver lists a plain table. */
    default ListingStyle listingStyle(TypeProbe home) throws SQLException {
        return field -> home.describe(
                field,
                meta -> new ColumnType(
                        meta.getColumnType(1), meta.getColumnTypeName(1), meta.getPrecision(1), meta.getScale(1), 10));
    }

    static Remote remoteOf(Server server) {
        return Connectors.installed().named(server.wrapper().toString()).remote(server);
    }
}
