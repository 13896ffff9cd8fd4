package org.fedjdbc.cli;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.recovery.Recovery;
import picocli.CommandLine;

@CommandLine.Command(
        name = "recover",
        description = "Finishes the commits that a crash left half done, and prunes the decision table.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RecoverCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec command;

    @CommandLine.Mixin
    private HomeOptions home;

    @Override
    public Integer call() throws SQLException {
        try (Connection connection = home.connect()) {
            Recovery.Report report =
                    connection.unwrap(HomeConnection.class).session().recover();
            report.done().forEach(command.commandLine().getOut()::println);
            report.unfinished().forEach(command.commandLine().getErr()::println);
            if (report.unfinished().isEmpty()) {
                command.commandLine().getOut().println("Nothing is left in doubt.");
            }
            return report.unfinished().isEmpty() ? 0 : 1;
        }
    }
}
