package org.fedjdbc.connectors.postgresql;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.SchemaImport;

/** The schemas in which a session looks for a bare name. */
final class PostgresSearchPath {
    private static final Pattern PATH_ENTRY = Pattern.compile("\"((?:[^\"]|\"\")*)\"|[^\\s,]+");

    private PostgresSearchPath() {}

    /** The server leaves out the schemas that it lacks, but those of the catalog are there all the same. */
    static List<String> of(String setting, String user, List<String> found, Catalog catalog) {
        Set<String> known = Stream.concat(
                        catalog.tables().stream().flatMap(table -> Stream.ofNullable(table.schema())),
                        catalog.imports().stream().map(SchemaImport::into))
                .map(Name::folded)
                .collect(Collectors.toSet());
        return Stream.concat(
                        PATH_ENTRY
                                .matcher(setting)
                                .results()
                                .map(entry -> entry.group(1) != null
                                        ? entry.group(1).replace("\"\"", "\"")
                                        : new Name(entry.group(), false).folded())
                                .map(schema -> schema.equals("$user") ? user : schema)
                                .map(schema -> schema.equals("pg_temp")
                                        ? found.stream()
                                                .filter(own -> own.startsWith("pg_temp_"))
                                                .findFirst()
                                                .orElse(schema)
                                        : schema)
                                .filter(schema -> found.contains(schema) || known.contains(schema)),
                        found.stream())
                .distinct()
                .toList();
    }
}
