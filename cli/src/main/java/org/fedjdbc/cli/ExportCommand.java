package org.fedjdbc.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.CatalogException;
import org.fedjdbc.cli.trino.TrinoExport;
import org.fedjdbc.connectors.BuiltInConnectors;
import picocli.CommandLine;

@CommandLine.Command(
        name = "export",
        description = "Writes the catalog in another program's terms.",
        subcommands = ExportCommand.Trino.class)
final class ExportCommand {
    @CommandLine.Command(
            name = "trino",
            description =
                    "Writes Trino's catalog properties for the servers, and its DDL for tables of files. No secret is written.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class Trino implements Callable<Integer> {
        @CommandLine.Spec
        private CommandLine.Model.CommandSpec command;

        @CommandLine.Option(
                names = "--catalog",
                paramLabel = "FILE",
                required = true,
                defaultValue = "${env:FED_CATALOG}",
                description = "The catalog file. By default $FED_CATALOG.")
        private String catalog;

        @CommandLine.Option(
                names = "--out",
                paramLabel = "DIR",
                required = true,
                description = "Where to write. Files of the same names are replaced.")
        private Path folder;

        @Override
        public Integer call() {
            TrinoExport export = new TrinoExport(Catalog.read(catalog).parse(BuiltInConnectors.ALL.wrappers()));
            PrintWriter out = command.commandLine().getOut();
            try {
                Files.createDirectories(folder);
                for (Map.Entry<String, String> file : export.files().entrySet()) {
                    out.println("Wrote " + Files.writeString(folder.resolve(file.getKey()), file.getValue()));
                }
            } catch (IOException e) {
                throw new CatalogException("Cannot write to " + folder + " (" + e + ").");
            }
            export.remarks().forEach(out::println);
            return 0;
        }
    }
}
