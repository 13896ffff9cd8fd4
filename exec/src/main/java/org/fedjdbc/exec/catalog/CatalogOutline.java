package org.fedjdbc.exec.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.rewrite.dialect.HomeDialect;

/**
 * The few tables of a catalog that a home's dialect depends on. Every connection asks for its dialect, and again after
 * each SET, so that must not cost more as the catalog grows.
 */
public final class CatalogOutline {
    private final Catalog catalog;

    /** One table for each collation that the catalog names. */
    private final List<ForeignTable> collated = new ArrayList<>();

    private final Map<Name, List<ForeignTable>> bySchema = new HashMap<>();

    public CatalogOutline(Catalog catalog) {
        this.catalog = catalog;
        Set<Name> collations = new HashSet<>();
        for (ForeignTable table : catalog.tables()) {
            if (collations.addAll(table.columns().stream()
                    .flatMap(column -> Stream.ofNullable(column.type().collation()))
                    .toList())) {
                collated.add(table);
            }
            if (table.schema() != null) {
                bySchema.computeIfAbsent(table.schema(), absent -> new ArrayList<>())
                        .add(table);
            }
        }
    }

    public HomeDialect dialect(Home home, Connection connection) throws SQLException {
        HomeDialect dialect = home.dialect(connection, only(collated));
        // Only a table behind another schema of the search path can lose its name to one of the home's.
        List<ForeignTable> behind = bySchema.entrySet().stream()
                .filter(schema -> dialect.searchPath().indexOf(dialect.foldTable(schema.getKey())) > 0)
                .flatMap(schema -> schema.getValue().stream())
                .toList();
        return behind.isEmpty()
                ? dialect
                : home.dialect(
                        connection,
                        only(Stream.concat(collated.stream(), behind.stream()).toList()));
    }

    private Catalog only(List<ForeignTable> tables) {
        List<ForeignTable> oneOfEachSchema =
                bySchema.values().stream().map(all -> all.get(0)).toList();
        return new Catalog(
                catalog.servers(),
                List.of(),
                Stream.concat(tables.stream(), oneOfEachSchema.stream()).toList(),
                catalog.imports());
    }
}
