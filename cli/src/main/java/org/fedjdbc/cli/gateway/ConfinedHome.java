package org.fedjdbc.cli.gateway;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.connectors.generic.GenericRemote;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the connections that clients use, through which SQL can reach neither the catalog nor this machine's files. */
public final class ConfinedHome {
    /** @param scratch the folder into which an embedded home may spill */
    record Lease(
            HomeConnection connection,
            HomeKind kind,
            @Nullable Path scratch) implements AutoCloseable {
        @Override
        public void close() {
            Jdbc.attempt("close a connection", connection::close);
            delete(scratch);
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

    /** With any of these, LOAD DATA LOCAL makes a MySQL driver send a file of this machine. */
    private static final Pattern LOCAL_FILES = Pattern.compile("(?i)LocalInfile\\w*+(?!=false\\b)");

    private final FedUrl url;
    private final HomeKind kind;
    private final Settings settings;
    private final boolean privileged;

    /** @param privileged whether the home's login may have access to the files of the home's machine */
    public ConfinedHome(FedUrl url, boolean privileged) throws SQLException {
        this.url = url;
        this.kind = HomeKind.of(url.homeUrl());
        this.settings = Settings.of(url.settings());
        this.privileged = privileged;
        if (settings.is(Setting.DDL, "true")) {
            throw SqlState.BAD_CONFIGURATION.exception(
                    "fed.ddl=true would let clients change the catalog. Take it out of the URL, and edit the file instead.");
        }
        if (LOCAL_FILES.matcher(url.homeUrl()).find()) {
            throw SqlState.BAD_CONFIGURATION.exception(
                    "LOAD DATA LOCAL would let clients read this machine's files. Take its option out of the URL.");
        }
    }

    Lease connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(url.homeProperties());
        switch (kind) {
            case MARIADB -> properties.setProperty("allowLocalInfile", "false");
            case CONNECTOR_J -> properties.setProperty("allowLoadLocalInfile", "false");
            default -> {}
        }
        Path scratch = kind == HomeKind.DUCKDB ? newScratch() : null;
        Lease lease = null;
        try {
            lease = new Lease(
                    new HomeConnection(Session.open(BuiltInConnectors.ALL, url.homeUrl(), properties, settings)),
                    kind,
                    scratch);
            confine(lease.connection().session().connection(), scratch);
            return lease;
        } catch (SQLException | RuntimeException e) {
            if (lease != null) {
                lease.close();
            }
            delete(scratch);
            throw e;
        }
    }

    private void confine(Connection home, @Nullable Path scratch) throws SQLException {
        if (!privileged && kind.reachesFiles(home)) {
            throw SqlState.BAD_CONFIGURATION.exception(
                    "The home's login has access to the files of the home's machine, and so would every client. Use a login without that right, or give --privileged-home.");
        }
        if (scratch != null) {
            // The order matters. DuckDB leaves its temporary folder open to SQL, so each connection has its own.
            Jdbc.execute(home, """
                    SET temp_directory = '%s';
                    SET autoinstall_known_extensions = false;
                    SET autoload_known_extensions = false;
                    SET allow_persistent_secrets = false;
                    SET allowed_configs = ['TimeZone'];
                    SET enable_external_access = false;
                    SET lock_configuration = true
                    """.formatted(scratch.toString().replace("'", "''")));
        }
    }

    /** A database that runs inside this JVM, such as H2, has routines that read and write this machine's files. */
    static void refuseEmbeddedRoutines(HomeConnection connection, String sql) throws SQLException {
        Optional<Server> called = sql.indexOf('@') < 0
                ? Optional.empty()
                : connection
                        .session()
                        .analyze(sql)
                        .flatMap(statement -> statement
                                .call()
                                .flatMap(call -> statement.tables().linkedServer(call.server())));
        if (called.map(Connector::remoteOf)
                .filter(GenericRemote.class::isInstance)
                .isPresent()) {
            throw SqlState.UNSUPPORTED.exception(
                    "Through the gateway, routines can be called only on PostgreSQL, MySQL, MariaDB and Oracle servers.");
        }
    }

    private static Path newScratch() throws SQLException {
        try {
            return Files.createTempDirectory("fed-gateway");
        } catch (IOException e) {
            throw SqlState.LIMIT_EXCEEDED.exception("Cannot make a folder under java.io.tmpdir (" + e + ").");
        }
    }

    private static void delete(@Nullable Path folder) {
        if (folder != null && Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            } catch (IOException | UncheckedIOException e) {
                LOG.warn("Cannot delete {}: {}", folder, e.toString());
            }
        }
    }
}
