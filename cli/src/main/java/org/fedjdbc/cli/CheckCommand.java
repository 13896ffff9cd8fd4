package org.fedjdbc.cli;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.check.CatalogCheck;
import org.fedjdbc.exec.check.Finding;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.session.Session;
import picocli.CommandLine;

@CommandLine.Command(
        name = "check",
        description = "Compares the catalog with its servers and the home, and says how to fix what differs.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec command;

    @CommandLine.Mixin
    private HomeOptions home;

    @CommandLine.Option(names = "--offline", description = "Connect to nothing, and check the file alone.")
    private boolean offline;

    @Override
    public Integer call() throws SQLException {
        PrintWriter out = command.commandLine().getOut();
        FedUrl url = home.parsed();
        if (offline) {
            out.println(size(CatalogCheck.offline(BuiltInConnectors.ALL, Settings.of(url.settings()), url.homeUrl()))
                    + ". The file has no mistakes.");
            return 0;
        }
        try (Connection connection = home.connect()) {
            Session session = connection.unwrap(HomeConnection.class).session();
            List<Finding> findings = CatalogCheck.run(session);
            findings.forEach(out::println);
            long faults = findings.stream().filter(Finding::fault).count();
            out.printf(
                    "%s. Faults: %d, notes: %d.%n",
                    size(session.federation().catalog()), faults, findings.size() - faults);
            return faults == 0 ? 0 : 1;
        }
    }

    private static String size(Catalog catalog) {
        return "Servers: %d, foreign tables: %d, imports: %d"
                .formatted(
                        catalog.servers().size(),
                        catalog.tables().size(),
                        catalog.imports().size());
    }
}
