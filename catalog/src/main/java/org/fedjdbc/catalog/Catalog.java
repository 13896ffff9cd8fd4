package org.fedjdbc.catalog;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The servers, logins, foreign tables, views and partitioned tables of one catalog file. */
public record Catalog(
        List<Server> servers,
        List<UserMapping> mappings,
        List<ForeignTable> tables,
        List<SchemaImport> imports,
        List<VirtualTable> virtualTables) {
    private static final String CLASSPATH = "classpath:";

    public Catalog {
        servers = List.copyOf(servers);
        mappings = List.copyOf(mappings);
        tables = List.copyOf(tables);
        imports = List.copyOf(imports);
        virtualTables = List.copyOf(virtualTables);
    }

    /** One without views or partitioned tables. */
    public Catalog(
            List<Server> servers, List<UserMapping> mappings, List<ForeignTable> tables, List<SchemaImport> imports) {
        this(servers, mappings, tables, imports, List.of());
    }

    /** Reads the file at a path, or the resource after {@code classpath:}. */
    public static Source read(String location) {
        if (!location.startsWith(CLASSPATH)) {
            Path file = Path.of(location);
            return new Source(location, TextFiles.read(file), folderOf(file));
        }
        String resource = location.substring(CLASSPATH.length()).replaceFirst("^/", "");
        ClassLoader loader =
                requireNonNullElse(Thread.currentThread().getContextClassLoader(), Catalog.class.getClassLoader());
        try (InputStream in = loader.getResourceAsStream(resource)) {
            if (in == null) {
                throw new CatalogException("There is no resource " + resource + " on the classpath.");
            }
            return new Source(
                    location,
                    TextFiles.decode(in.readAllBytes(), location),
                    Path.of("").toAbsolutePath());
        } catch (IOException e) {
            throw new CatalogException("Cannot read " + location + " (" + e + ").");
        }
    }

    /**
     * Parses CREATE FOREIGN TABLE statements on this catalog's servers. Their names may come from a remote, so
     * references to secrets are not expanded.
     *
     * @param name what errors call the text
     */
    public List<ForeignTable> parseTables(String name, String ddl) {
        Map<String, Server> known = servers.stream().collect(Collectors.toMap(Server::name, server -> server));
        OptionReader reader = new OptionReader(Path.of(""), true);
        List<ForeignTable> parsed = new ArrayList<>();
        CatalogLexer lexer = new CatalogLexer(name, ddl);
        while (lexer.hasNext()) {
            List<Word> statement = lexer.statement();
            Words words = new Words(statement, 0);
            words.expect("CREATE", "FOREIGN", "TABLE");
            words.accept("IF", "NOT", "EXISTS");
            TableDefinition table = new TableDefinition(statement, words);
            Server server = known.get(table.serverName());
            if (server == null) {
                throw Definitions.unknownServer(table.server(), known.keySet());
            }
            parsed.add(table.build(server, reader, new Partitioning()));
        }
        return parsed;
    }

    /** Where a catalog file's relative paths start. */
    public static Path folderOf(Path file) {
        return file.toAbsolutePath().resolveSibling("");
    }

    /** The mapping for a login of the home database, or else the one for PUBLIC.  */
    public Optional<UserMapping> mapping(Server server, String login) {
        return mappings.stream()
                .filter(mapping -> mapping.server().equals(server.name()))
                .filter(mapping -> rank(mapping.login(), login) > 0)
                .max(Comparator.comparingInt(mapping -> rank(mapping.login(), login)))
                .or(() -> Optional.of(new UserMapping(null, server.name(), Options.NONE))
                        .filter(none -> !server.wrapper().needsUserMapping()));
    }

    /** Those that are declared, and not imported. */
    public List<ForeignTable> tablesOn(Server server) {
        return tables.stream().filter(table -> table.server().equals(server)).toList();
    }

    /** The server that the option {@code via} names. */
    public Optional<Server> cluster(Server server) {
        return server.options()
                .text("via")
                .flatMap(via -> servers.stream()
                        .filter(other -> other.wrapper().isCluster()
                                && (other.name().equals(via)
                                        || other.name().equals(new Name(via.strip(), false).folded())))
                        .findFirst());
    }

    private static int rank(@Nullable Name mapped, String login) {
        if (mapped == null) {
            return 1;
        }
        return mapped.text().equals(login) ? 3 : mapped.folded().equals(login) ? 2 : 0;
    }

    /** A catalog's text. Equal sources give equal catalogs, so one can stand for it in a cache. */
    public record Source(String name, String text, Path folder) {
        public Catalog parse(List<Wrapper> wrappers) {
            return new CatalogScript(name, text, wrappers).catalog(folder);
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
