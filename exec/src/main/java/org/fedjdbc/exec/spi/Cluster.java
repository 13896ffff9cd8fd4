package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.jspecify.annotations.Nullable;

/** What a server can do that reads other servers' tables, on behalf of those that name it in their option {@code via}. */
public interface Cluster {
    /**
     * Where a cluster is to look for a table.
     *
     * @param folder the URL of its files, if it is made of those
     * @param columns their names by position
     * @param obstacle why a cluster might find other rows than the table's; otherwise empty
     */
    record Source(String schema, String table, @Nullable String folder, Map<Integer, String> columns, String obstacle) {
        public static Source barred(String obstacle) {
            return new Source("", "", null, Map.of(), obstacle);
        }

        static Source inDatabase(Dictionary dictionary, Connection connection, RemoteTable direct) throws SQLException {
            List<String> name = TableFacts.unquoted(direct.name());
            if (name.isEmpty() || direct.name().contains("@")) {
                return barred("it is no plain table of its server");
            }
            String schema = name.size() > 1
                    ? name.get(0)
                    : dictionary.currentSchema(connection).orElse("");
            String own = name.get(name.size() - 1);
            if (!isOnlySpelling(schema, dictionary.schemas(connection))
                    || !isOnlySpelling(own, dictionary.list(connection, schema).keySet())) {
                return barred(
                        "the cluster might take another table for it; give it its schema, and a name that differs from others in more than case");
            }
            for (RemoteRelation relation : dictionary.describe(connection, schema, own)) {
                List<String> all = relation.columns().stream()
                        .map(RemoteRelation.Attribute::name)
                        .toList();
                if (!all.stream().allMatch(column -> isOnlySpelling(column, all))) {
                    return barred("the cluster cannot tell apart columns that differ only in case");
                }
            }
            Map<Integer, String> columns = new HashMap<>();
            direct.columns()
                    .forEach((position, column) ->
                            columns.put(position, String.join("", TableFacts.unquoted(column.name()))));
            return new Source(schema, own, null, columns, "");
        }

        private static boolean isOnlySpelling(String name, Collection<String> all) {
            return all.stream().filter(name::equalsIgnoreCase).toList().equals(List.of(name));
        }
    }

    /**
     * Another server's table as the cluster shows it.
     *
     * @param table with only the columns that arrive as they would from the server; null if the table cannot be read there
     * @param obstacle why it cannot; otherwise empty
     */
    record Mirror(@Nullable RemoteTable table, String obstacle) {}

    /**
     * @param routed the table on the cluster
     * @param direct what its own server says of it
     */
    Mirror mirror(Connection connection, Table routed, Source source, RemoteTable direct) throws SQLException;

    /** The schemas of another server as the cluster shows them. It throws if the cluster does not know that server. */
    List<String> schemasOf(Connection connection, Server cluster, Server other) throws SQLException;

    boolean isOutOfResources(SQLException error);

    static Cluster of(Server cluster) {
        return Connector.remoteOf(cluster).cluster().orElseThrow();
    }

    /** What a cluster calls a server. */
    static String nameOf(Server server) {
        return server.options().text("via_catalog").orElse(server.name()).toLowerCase(Locale.ROOT);
    }

    /** The schema in which a cluster has a table that is in none on its own server. */
    static String schemaOf(ForeignTable table) {
        Name schema = table.schema();
        return schema == null ? "public" : schema.text().toLowerCase(Locale.ROOT);
    }
}
