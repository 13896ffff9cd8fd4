package org.fedjdbc.cli.trino;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.files.FilesConnector;
import org.fedjdbc.exec.spi.Cluster;

/** The files that let a Trino cluster reach what a catalog does. */
public final class TrinoExport {
    private final Map<String, String> files = new LinkedHashMap<>();
    private final List<String> leftOut = new ArrayList<>();
    private final Variables variables = new Variables();

    public TrinoExport(Catalog catalog) {
        List<String> statements = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Server server : catalog.servers()) {
            Map<String, String> properties = new CatalogProperties(server, catalog, variables).properties();
            if (!properties.isEmpty()) {
                add(server, properties);
            } else if (!server.wrapper().isCluster()) {
                leftOut.add("Server %s is left out: no connector is known for its URL.".formatted(server));
            }
        }
        for (ForeignTable table : catalog.tables()) {
            if (table.server().wrapper() instanceof FilesConnector) {
                ExternalTable external = new ExternalTable(table);
                external.obstacle()
                        .or(() -> taken.add(external.fullName())
                                ? Optional.empty()
                                : Optional.of("Trino has no name for it that differs from another table's"))
                        .ifPresentOrElse(
                                reason -> leftOut.add("Foreign table %s is left out: %s.".formatted(table, reason)),
                                () -> statements.addAll(external.statements()));
            }
        }
        if (!statements.isEmpty()) {
            files.put(
                    "tables.sql",
                    statements.stream().distinct().map(sql -> sql + ";\n").collect(joining("\n")));
        }
    }

    private void add(Server server, Map<String, String> properties) {
        String name = Cluster.nameOf(server);
        if (!name.matches("[a-z0-9_-]+") || name.equals("system") || files.containsKey(name + ".properties")) {
            throw server.location()
                    .error(
                            "A catalog of Trino cannot be called \"%s\", or is already. Give server \"%s\" the option via_catalog, of letters, digits and underscores."
                                    .formatted(name, server));
        }
        files.put(
                name + ".properties",
                properties.entrySet().stream().map(TrinoExport::line).collect(joining()));
    }

    /** Properties.store would add the date, and escape the colon of a reference. */
    private static String line(Map.Entry<String, String> property) {
        return property.getKey() + "="
                + property.getValue()
                        .chars()
                        .mapToObj(c -> c < ' ' || c > '~' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                        .collect(joining())
                + "\n";
    }

    /** The text of each, by its name. */
    public Map<String, String> files() {
        return files;
    }

    /** What the user has yet to do. */
    public List<String> remarks() {
        return Stream.concat(leftOut.stream(), variables.instructions()).toList();
    }
}
