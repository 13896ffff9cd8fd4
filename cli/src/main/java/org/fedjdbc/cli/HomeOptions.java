package org.fedjdbc.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Console;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import org.fedjdbc.FedDriver;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which home and catalog to use. */
final class HomeOptions {
    @Option(names = "--catalog", paramLabel = "FILE", description = "The catalog file. By default $FED_CATALOG.")
    private @Nullable String catalog;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The home database's own JDBC URL. By default an embedded DuckDB.")
    private String url = "jdbc:";

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "The login on the home. Its password is taken from $FED_PASSWORD, or asked for.")
    private @Nullable String user;

    private @Nullable String password = System.getenv("FED_PASSWORD");

    Connection connect() throws SQLException {
        return loggedIn(() -> requireNonNull(new FedDriver().connect(fedUrl(), properties())));
    }

    /** On a terminal, asks for the password and tries again if the home refuses a login without one. */
    <T> T loggedIn(Jdbc.Work<T> work) throws SQLException {
        try {
            return work.run();
        } catch (SQLException e) {
            // PostgreSQL's driver reports a missing password as a rejected connection.
            boolean refused = requireNonNullElse(e.getSQLState(), "").matches("28...|08004");
            Console console = refused && password == null ? System.console() : null;
            char[] typed = console == null ? null : console.readPassword("Password: ");
            if (typed == null) {
                throw e;
            }
            password = new String(typed);
            return work.run();
        }
    }

    FedUrl parsed() throws SQLException {
        return FedUrl.parse(fedUrl(), properties());
    }

    private String fedUrl() throws SQLException {
        if (!url.startsWith("jdbc:")) {
            throw SqlState.BAD_CONFIGURATION.exception(
                    "--url takes a JDBC URL, such as jdbc:postgresql://localhost/app.");
        }
        return url.startsWith(FedUrl.PREFIX) ? url : FedUrl.PREFIX + url.substring("jdbc:".length());
    }

    private Properties properties() {
        Properties properties = new Properties();
        Optional.ofNullable(catalog).ifPresent(value -> properties.setProperty(Setting.CATALOG.key(), value));
        Optional.ofNullable(user).ifPresent(value -> properties.setProperty("user", value));
        Optional.ofNullable(password).ifPresent(value -> properties.setProperty("password", value));
        return properties;
    }
}
