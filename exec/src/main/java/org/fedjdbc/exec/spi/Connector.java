package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.Wrapper;
import org.fedjdbc.rewrite.dialect.HomeDialect;

/** One kind of database, as a remote server and perhaps as the home. Nothing here needs a connection or the database's driver until it is called. */
public interface Connector extends Wrapper {
    /** A catalog is parsed with the {@link Connectors#wrappers}, so each of its servers has one. */
    static Connector of(Server server) {
        return (Connector) server.wrapper();
    }

    static Remote remoteOf(Server server) {
        return of(server).remote(server);
    }

    /** A URL with the scheme of one of these is this connector's. */
    default List<JdbcDriver> drivers() {
        return List.of();
    }

    default Connection connect(String url, Properties properties) throws SQLException {
        return Drivers.connect(url, properties, drivers());
    }

    Remote remote(Server server);

    /** The options that an import gives a table. */
    default Map<String, String> tableOptions(Server server, RemoteRelation table, Options ofImport) {
        return table.namedBy("schema_name", "table_name", ofImport);
    }

    /** Whether a foreign table's columns are the server's in their order, whatever their names. */
    default boolean matchesColumnsByPosition() {
        return false;
    }

    /** A server's options that set up a session in ways that a cluster's sessions would not share. */
    default List<String> sessionOptions() {
        return List.of();
    }

    /** Whether its servers record the decisions of atomic commits, if the home cannot. */
    default boolean keepsDecisions() {
        return false;
    }

    /** Whether the home at this URL is gone, with all that was written to it, when its connection is. */
    default boolean isTransient(String url) {
        return false;
    }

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
}
