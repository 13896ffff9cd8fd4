package org.fedjdbc.conformance.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import jdk.net.ExtendedSocketOptions;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.connectors.postgresql.KeepAliveSockets;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options by which a server is reached. */
class ServerOptionsTest {
    private static final Map<Engine, Store> REMOTES = new EnumMap<>(Engine.class);

    @TempDir
    static Path folder;

    private static Store home;
    private static TlsPeer.Identity server;
    private static TlsPeer.Identity client;

    @BeforeAll
    static void create() throws Exception {
        home = Store.create(Engine.POSTGRESQL);
        REMOTES.put(
                Engine.POSTGRESQL,
                Store.create(Engine.POSTGRESQL)
                        .run("CREATE VIEW who AS SELECT current_setting('application_name') AS name"));
        for (Engine engine : List.of(Engine.MARIADB, Engine.CONNECTOR_J)) {
            REMOTES.put(
                    engine,
                    Store.create(engine)
                            .run(
                                    "CREATE FUNCTION mark() RETURNS char(20) NO SQL RETURN @mark",
                                    "CREATE VIEW who AS SELECT mark() AS name"));
        }
        server = TlsPeer.Identity.create(folder, "server");
        client = TlsPeer.Identity.create(folder, "client");
        Files.copy(
                folder.resolve("server.crt"),
                Files.createDirectory(folder.resolve("trusted")).resolve("1a2b.0"));
    }

    /** Fills in {host}, {port}, {db}, {user}, {password} and {url}. */
    private static String fill(String text, Store remote) {
        String filled = text.replace("{url}", remote.url())
                .replace("{host}", remote.host())
                .replace("{port}", "" + remote.port())
                .replace("{db}", remote.name());
        for (String setting : List.of("user", "password")) {
            filled = filled.replace(
                    "{" + setting + "}", remote.url().replaceFirst(".*[?&]" + setting + "=([^&]*).*", "$1"));
        }
        return filled;
    }

    private static String read(Store remote, String options, String login) throws Exception {
        Path file = Files.writeString(
                Files.createTempFile(folder, "catalog", ".sql"),
                fill("""
                CREATE SERVER r FOREIGN DATA WRAPPER %s OPTIONS (%s);
                CREATE USER MAPPING FOR PUBLIC SERVER r OPTIONS (%s);
                CREATE FOREIGN TABLE who (name text) SERVER r""".formatted(remote.engine().isMySql() ? "mysql_fdw" : "postgres_fdw", options, login), remote));
        try (Connection connection =
                DriverManager.getConnection(home.url().replace("jdbc:", "jdbc:fed:") + "&fed.catalog=" + file)) {
            return Answer.rows(connection, "SELECT name FROM who").get(0);
        }
    }

    private static String read(Store remote, String options) throws Exception {
        return read(remote, options, "user '{user}', password '{password}'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "host 'db.invalid', hostaddr '{host}', port '{port}'",
                "host '{host},{host}', port '{port}', target_session_attrs 'read-write', load_balance_hosts 'random'",
                "host '{host}', port '{port}', target_session_attrs 'prefer-standby', sslcertmode 'disable', ssl_min_protocol_version 'TLSv1.3'",
                "host '{host}', port '{port}', keepalives_idle '30', keepalives_count '3', require_auth '!gss'"
            })
    void postgresIsReached(String options) throws Exception {
        assertThat(read(REMOTES.get(Engine.POSTGRESQL), options + ", dbname '{db}', application_name 'mine'"))
                .contains("mine");
    }

    @Test
    void theNextHostIsTriedWhenOneFails() throws Exception {
        Store remote = REMOTES.get(Engine.POSTGRESQL);
        try (Relay broken = new Relay(remote)) {
            broken.cutAfter(0);
            assertThat(read(
                            remote,
                            "host '127.0.0.1,{host}', port '%d,{port}', dbname '{db}'".formatted(broken.port())))
                    .contains("FedJDBC");
            assertThat(broken.connectionsMade()).isPositive();
        }
    }

    @Test
    void keepAliveTimingsReachTheSocket() throws IOException {
        Properties settings = new Properties();
        settings.setProperty("keepalives_idle", "31");
        try (Socket socket = new KeepAliveSockets(settings).createSocket()) {
            assertThat(socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE)).isEqualTo(31);
        }
    }

    @Test
    void aServiceAndAPasswordFileGiveTheLogin() throws Exception {
        Store remote = REMOTES.get(Engine.POSTGRESQL);
        Files.writeString(
                folder.resolve("pgpass"),
                fill("# note\n*:*:other:*:wrong\n{host}:{port}:*:{user}:{password}\n*:*:*:*:wrong", remote));
        Path services = Files.writeString(folder.resolve("pg_service.conf"), fill("""
                [billing]
                host={host}
                port={port}
                dbname={db}
                passfile=pgpass
                application_name=service
                [revoking]
                sslcrl=list
                """, remote));
        System.setProperty("org.postgresql.pgservicefile", services.toString());
        try {
            assertThat(read(remote, "service 'billing', application_name 'stated'", "user '{user}'"))
                    .contains("stated");
            assertThatThrownBy(() -> read(remote, "service 'revoking'"))
                    .hasMessageContaining("\"sslcrl\" cannot be honoured");
            assertThatThrownBy(() -> read(remote, "service 'other'")).hasMessageContaining("names no service");
        } finally {
            System.clearProperty("org.postgresql.pgservicefile");
        }
    }

    @Test
    void aMySqlOptionFileWins() throws Exception {
        Store remote = REMOTES.get(Engine.MARIADB);
        String options = "host 'db.invalid', init_command 'SET @mark = 1', mysql_default_file 'my.cnf'";
        String text =
                "[client]\nhost={host}\nport={port}\nuser={user}\ndatabase={db}\ninit-command=SET @mark = 'file'\npassword=";
        assertThatThrownBy(() -> read(remote, options))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("There is no file");
        Files.writeString(folder.resolve("my.cnf"), fill(text + "\"{password}\"", remote));
        assertThat(read(remote, options, "username 'nobody', password 'wrong'")).contains("file");
        // The server's refusal quotes this word, so it shows whether the password is masked.
        Files.writeString(folder.resolve("my.cnf"), fill(text + "denied", remote));
        assertThatThrownBy(() -> read(remote, options))
                .hasMessageContaining("Access ***")
                .hasMessageNotContaining("denied");
    }

    /** Until a login has been used once, MySQL takes its password only over TLS. MariaDB here offers none. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "host '{host}', port '{port}'",
                "url 'jdbc:mariadb://{host}:{port}/{db}'",
                "url 'jdbc:mysql://{host}:{port}/{db}'"
            })
    void aNewLoginNeedsNoTlsOptions(String address) throws Exception {
        Store remote = REMOTES.get(Engine.MARIADB);
        String login = remote.name();
        remote.run("CREATE USER %s IDENTIFIED BY 'new'".formatted(login), "GRANT ALL ON * TO " + login);
        try {
            assertThat(read(remote, address + ", init_command 'USE {db}'", "user '{db}', password 'new'"))
                    .isNotNull();
        } finally {
            remote.run("DROP USER " + login);
        }
    }

    /** The test servers have no standby and, but for MySQL, no TLS. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRESQL  | sslmode 'require'                              | does not support SSL
            POSTGRESQL  | sslmode 'require', ssl_min_protocol_version 'TLSv1.3' | does not support SSL
            POSTGRESQL  | sslrootcert 'server.crt'                       | does not support SSL
            POSTGRESQL  | sslrootcert 'system'                           | does not support SSL
            POSTGRESQL  | sslcert 'client.crt', sslkey 'client.key'      | does not support SSL
            POSTGRESQL  | sslnegotiation 'direct'                        | Cannot connect
            POSTGRESQL  | channel_binding 'require'                      | Channel
            POSTGRESQL  | gssencmode 'require'                           | Cannot connect
            POSTGRESQL  | require_auth 'gss'                             | uthentication
            POSTGRESQL  | target_session_attrs 'standby'                 | targetServerType
            POSTGRESQL  | sslmode 'disable', sslrootcert 'server.crt'    | Remove one or the other
            MARIADB     | ssl_ca 'server.crt'                            | ssl not enabled
            MARIADB     | ssl_capath 'trusted'                           | ssl not enabled
            MARIADB     | ssl_cert 'client.crt', ssl_key 'client.key'    | ssl not enabled
            MARIADB     | ssl_cipher 'ECDHE-RSA-AES256-GCM-SHA384'       | ssl not enabled
            MARIADB     | ssl_cipher 'HIGH:!aNULL'                       | each by name
            MARIADB     | ssl_ca 'server.key'                            | names no certificate
            MARIADB     | ssl_cert 'client.crt'                          | unencrypted PEM key
            CONNECTOR_J | ssl_ca 'server.crt'                            | not provided by server
            CONNECTOR_J | ssl_cert 'client.crt', ssl_key 'client.key'    | not provided by server
            """)
    void whatIsRequiredIsNeverPassedOver(Engine engine, String options, String reason) {
        assumeTrue(!engine.isMySql() || Engine.serverIsMariaDb());
        assertThatThrownBy(() -> read(REMOTES.get(engine), "url '{url}', " + options))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRESQL  | sslrootcert 'server.crt', sslcert 'client.crt', sslkey 'client.rsa'  | TLSv1.3 .* CN=client
            POSTGRESQL  | sslcert 'client.crt', sslkey 'client.key', sslcertmode 'disable'     | .* anonymous
            POSTGRESQL  | sslmode 'require', ssl_max_protocol_version 'TLSv1.2', sslsni '0'    | TLSv1.2 .*
            POSTGRESQL  | sslrootcert 'client.crt'                                             | refused
            POSTGRESQL  | sslrootcert 'client.crt', sslsni '0'                                 | refused
            POSTGRESQL  | sslrootcert 'system', sslsni '0'                                     | refused
            POSTGRESQL  | sslrootcert 'server.crt', sslmode 'verify-full', host 'db.invalid'   | TLSv1.3 .*
            POSTGRESQL  | sslrootcert 'server.crt', sslmode 'verify-full', host 'other.invalid' | refused
            MARIADB     | ssl_ca 'server.crt', ssl_cert 'client.crt', ssl_key 'client.rsa'     | .* CN=client
            MARIADB     | ssl_capath 'trusted', ssl_cipher 'ECDHE-RSA-AES128-GCM-SHA256'       | .* TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 .*
            MARIADB     | connect_timeout '9'                                                  | .* anonymous
            CONNECTOR_J | connect_timeout '9'                                                  | .* anonymous
            MARIADB     | ssl_ca 'client.crt'                                                  | refused
            CONNECTOR_J | ssl_ca 'server.crt', ssl_cert 'client.crt', ssl_key 'client.key'     | .* CN=client
            CONNECTOR_J | ssl_capath 'trusted', ssl_cipher 'ECDHE-RSA-AES128-GCM-SHA256'       | .* TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 .*
            CONNECTOR_J | ssl_ca 'client.crt'                                                  | refused
            """)
    void theHandshakeIsAsTheOptionsSay(Engine engine, String options, String outcome) throws Exception {
        Store remote = REMOTES.get(engine);
        try (TlsPeer peer = new TlsPeer(remote, server, client)) {
            String address = engine.isMySql()
                    ? "url '%s//127.0.0.1:%d/', ".formatted(remote.url().replaceFirst("//.*", ""), peer.port())
                    : "hostaddr '127.0.0.1', port '%d', ".formatted(peer.port());
            assertThatThrownBy(() -> read(remote, address + options)).hasMessageContaining("Cannot connect");
            assertThat(peer.outcome()).matches(outcome);
        }
    }
}
