package org.fedjdbc.conformance.trino;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Store;

/** The Trino in {@code FED_TEST_TRINO_URL}, which must have dynamic catalogs and reach the test servers. */
final class Cluster {
    static final String URL = System.getenv("FED_TEST_TRINO_URL");
    private static final Set<String> CATALOGS = ConcurrentHashMap.newKeySet();

    private Cluster() {}

    static Store store() {
        return new Store(Engine.H2, "cluster", URL);
    }

    /** Has the cluster reach a database, as a catalog of the database's name. */
    static void attach(Store store) {
        String connector = store.engine() == Engine.POSTGRESQL
                ? "postgresql"
                : store.engine() == Engine.MARIADB ? "mariadb" : "mysql";
        attach(
                store.name(),
                connector,
                Map.of(
                        "connection-url",
                        store.engine().isMySql() ? store.url().replace("/" + store.name(), "/") : store.url()));
    }

    static void attach(String catalog, String connector, Map<String, String> properties) {
        if (CATALOGS.add(catalog)) {
            store().run("CREATE CATALOG %s USING %s WITH (%s)"
                    .formatted(
                            catalog,
                            connector,
                            properties.entrySet().stream()
                                    .map(property -> "\"%s\" = '%s'".formatted(property.getKey(), property.getValue()))
                                    .collect(joining(", "))));
        }
    }

    static void detachAll() {
        CATALOGS.forEach(catalog -> store().run("DROP CATALOG " + catalog));
        CATALOGS.clear();
    }

    /** A {@code trino_fdw} server whose tables are the database's. */
    static String showing(Store store, String server) {
        attach(store);
        String url = URL.replaceFirst(
                "(//[^/?]*)[^?]*", "$1/" + store.name() + "/" + (store.engine().isMySql() ? store.name() : "public"));
        return "CREATE SERVER %s FOREIGN DATA WRAPPER trino_fdw OPTIONS (url '%s');\nCREATE USER MAPPING FOR PUBLIC SERVER %1$s;\n"
                .formatted(server, url);
    }

    /** The server {@code cluster}. */
    static String declared(String url, int minRows) {
        return "CREATE SERVER cluster FOREIGN DATA WRAPPER trino_fdw OPTIONS (url '%s', via_min_rows '%d');\nCREATE USER MAPPING FOR PUBLIC SERVER cluster;\n"
                .formatted(url, minRows);
    }

    /** A database's own server, which may be read through {@link #declared}. */
    static String via(Store store, String server, String... options) {
        attach(store);
        return store.asServer(
                server,
                Stream.concat(Stream.of("via 'cluster'", "via_catalog '" + store.name() + "'"), Stream.of(options))
                        .toArray(String[]::new));
    }
}
