package org.fedjdbc.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.schema.Declarations;
import org.fedjdbc.exec.schema.Selection;
import org.fedjdbc.exec.session.ServerTables;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "import",
        description =
                "Prints CREATE FOREIGN TABLE statements for a server's schema, or else for each IMPORT FOREIGN SCHEMA in the catalog.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ImportCommand implements Callable<Integer> {
    /** The parts of an IMPORT FOREIGN SCHEMA statement. */
    static final class Wanted {
        @CommandLine.Option(
                names = "--server",
                required = true,
                paramLabel = "NAME",
                description = "A server of the catalog.")
        private String server;

        @CommandLine.Option(
                names = "--schema",
                required = true,
                paramLabel = "NAME",
                description = "Its schema, or MySQL database.")
        private String schema;

        @CommandLine.Option(
                names = "--into",
                paramLabel = "NAME",
                description = "The schema at home. By default none, so that bare names find the tables.")
        private @Nullable String into;

        @CommandLine.Option(names = "--limit-to", split = ",", paramLabel = "TABLE", description = "Only these tables.")
        private List<String> limitTo = new ArrayList<>();

        @CommandLine.Option(
                names = "--except",
                split = ",",
                paramLabel = "TABLE",
                description = "All but these tables.")
        private List<String> except = new ArrayList<>();

        @CommandLine.Option(names = "--option", paramLabel = "NAME=VALUE", description = "An import option.")
        private Map<String, String> options = new LinkedHashMap<>();

        private String statement() {
            return "IMPORT FOREIGN SCHEMA " + name(schema)
                    + list(" LIMIT TO", limitTo.stream().map(Wanted::name))
                    + list(" EXCEPT", except.stream().map(Wanted::name)) + " FROM SERVER " + name(server) + " INTO "
                    + name(requireNonNullElse(into, schema))
                    + list(
                            " OPTIONS",
                            options.entrySet().stream()
                                    .map(option -> name(option.getKey()) + " '"
                                            + option.getValue().replace("'", "''") + "'"));
        }

        private static String name(String text) {
            return Declarations.written(new Name(text.strip(), !text.strip().matches("[a-zA-Z_]\\w*")));
        }

        private static String list(String keyword, Stream<String> elements) {
            String joined = elements.collect(joining(", "));
            return joined.isEmpty() ? "" : keyword + " (" + joined + ")";
        }
    }

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec command;

    @CommandLine.Mixin
    private HomeOptions home;

    @CommandLine.ArgGroup(exclusive = false)
    private @Nullable Wanted wanted;

    @Override
    public Integer call() throws SQLException {
        if (wanted != null && !wanted.limitTo.isEmpty() && !wanted.except.isEmpty()) {
            throw new CommandLine.ParameterException(command.commandLine(), "Give either --limit-to or --except.");
        }
        List<SchemaImport> imports =
                imports(Catalog.read(Settings.of(home.parsed().settings()).catalogLocation()));
        if (imports.isEmpty()) {
            throw new CommandLine.ParameterException(
                    command.commandLine(), "The catalog has no IMPORT FOREIGN SCHEMA. Give --server and --schema.");
        }
        boolean complete = true;
        try (Connection connection = home.connect()) {
            ServerTables servers =
                    new ServerTables(connection.unwrap(HomeConnection.class).session(), Duration.ZERO);
            for (SchemaImport from : imports) {
                complete &= print(servers, from);
            }
        }
        return complete ? 0 : 1;
    }

    private List<SchemaImport> imports(Catalog.Source file) {
        if (wanted == null) {
            return file.parse(BuiltInConnectors.ALL.wrappers()).imports();
        }
        List<SchemaImport> all = new Catalog.Source(
                        file.name(), file.text() + "\n;" + wanted.statement(), file.folder())
                .parse(BuiltInConnectors.ALL.wrappers())
                .imports();
        return all.subList(all.size() - 1, all.size());
    }

    /** Returns whether nothing was left out. */
    private boolean print(ServerTables servers, SchemaImport from) throws SQLException {
        Selection selection = servers.list(from);
        List<String> problems = new ArrayList<>();
        selection
                .missing(from)
                .forEach(name -> problems.add("Server \"%s\" has no table \"%s\".".formatted(from.server(), name)));
        servers.declarations(from, selection, wanted != null && wanted.into == null ? null : from.into())
                .forEach((name, ddl) -> {
                    // In a catalog file, that would read a secret and send it to the server.
                    if (ddl.contains("${")) {
                        problems.add("Table \"%s\" is left out, because it has \"${\" in a name or default."
                                .formatted(name));
                    } else {
                        command.commandLine().getOut().println(ddl + "\n");
                    }
                });
        problems.forEach(problem -> command.commandLine().getErr().println("fed: " + problem));
        return problems.isEmpty();
    }
}
