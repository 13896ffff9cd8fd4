package org.fedjdbc.cli;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.statement.OfflinePlanner;
import picocli.CommandLine;

@CommandLine.Command(name = "explain", description = "Shows what each server is sent, what the home runs, and why.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ExplainSubcommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec command;

    @CommandLine.Mixin
    private HomeOptions home;

    @CommandLine.ArgGroup(multiplicity = "1")
    private Script script;

    @CommandLine.Option(names = "--analyze", description = "Run the statement too, and show rows and time.")
    private boolean analyze;

    @CommandLine.Option(names = "--verbose", description = "Show each server's own plan.")
    private boolean verbose;

    @CommandLine.Option(names = "--offline", description = "Connect to nothing, and plan from the declared columns.")
    private boolean offline;

    @Override
    public Integer call() throws SQLException {
        if (offline && (analyze || verbose)) {
            throw new CommandLine.ParameterException(
                    command.commandLine(),
                    "--analyze and --verbose need a connection, and so cannot go with --offline.");
        }
        PrintWriter out = command.commandLine().getOut();
        FedUrl url = home.parsed();
        for (String sql : script.statements(url.homeUrl())) {
            (offline
                            ? OfflinePlanner.explain(
                                    BuiltInConnectors.ALL, Settings.of(url.settings()), url.homeUrl(), sql)
                            : online(sql))
                    .forEach(out::println);
        }
        return 0;
    }

    private List<String> online(String sql) throws SQLException {
        try (Connection connection = home.connect();
                Statement statement = connection.createStatement()) {
            return Jdbc.rows(
                    statement.executeQuery(
                            "EXPLAIN " + (analyze ? "ANALYZE " : "") + (verbose ? "VERBOSE " : "") + sql),
                    row -> {
                        StringJoiner line = new StringJoiner(" ");
                        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                            line.add(row.getString(i));
                        }
                        return line.toString();
                    });
        }
    }
}
