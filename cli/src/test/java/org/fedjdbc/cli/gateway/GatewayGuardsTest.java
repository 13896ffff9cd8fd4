package org.fedjdbc.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.fedjdbc.cli.gateway.Served.column;
import static org.fedjdbc.cli.gateway.Served.failure;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaSqlException;
import org.apache.calcite.avatica.remote.Service;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the gateway keeps from its clients. */
@Timeout(60)
class GatewayGuardsTest {
    @TempDir
    Path folder;

    @Test
    void everyRequestNeedsALogin() throws Exception {
        try (Served served = new Served(folder, Served.USUAL, null)) {
            assertThatThrownBy(() -> served.connectAs("ada", "other")).hasMessageContaining("401");
            assertThatThrownBy(() -> served.connectAs("eve", "other")).hasMessageContaining("401");
            assertThat(post(served, "Basic !", "{}").statusCode()).isEqualTo(401);

            HttpResponse<String> nonsense = post(served, "Basic Ym9iOm90aGVy", "{nonsense");
            assertThat(nonsense.body()).contains("08P01").doesNotContain("\\tat ");
        }
    }

    private static HttpResponse<String> post(Served served, String authorization, String body) throws Exception {
        URI address = URI.create(served.gateway.url().replaceAll(".*url=|;.*", ""));
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(address)
                                .header("Authorization", authorization)
                                .POST(HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void sqlReachesNoFileAndNoSetting() throws Exception {
        Path out = folder.resolve("out");
        try (Served served = new Served(folder, Served.USUAL, null);
                Connection client = served.connect("fed.ddl=true", "enable_external_access=true", "user=root")) {
            String catalog = Files.readString(served.catalog);
            for (String sql : List.of(
                    "SELECT * FROM read_text('%s')".formatted(served.catalog),
                    "SELECT * FROM item, read_blob('%s')".formatted(served.catalog),
                    "SELECT * FROM glob('%s/*')".formatted(folder),
                    "COPY (SELECT 1) TO '%s'".formatted(out),
                    "EXPORT DATABASE '%s'".formatted(out),
                    "ATTACH '%s'".formatted(out),
                    "INSTALL '%s'".formatted(out),
                    "LOAD '%s'".formatted(out),
                    "CALL enable_logging(storage = 'file', storage_path = '%s')".formatted(out),
                    "SET profiling_output = '%s.json'".formatted(out),
                    "SET log_query_path = '%s'".formatted(out),
                    "SET temp_directory = '%s'".formatted(out),
                    "SET enable_external_access = true",
                    "RESET lock_configuration",
                    "SELECT getenv('PATH')",
                    "CALL file_write@r('00', '%s')".formatted(out),
                    "DROP FOREIGN TABLE item")) {
                AvaticaSqlException error = (AvaticaSqlException) failure(client, sql);
                assertThat(error.getErrorMessage())
                        .containsPattern(
                                "Permission Error|is locked|been locked|getenv does not exist|routines can be|only with fed.ddl");
                assertThat(error.getErrorMessage() + error.getStackTraces()).doesNotContain("remote-secret", "\tat ");
            }
            assertThat(folder.toFile().list()).containsExactlyInAnyOrder("catalog.sql", "logins");
            assertThat(served.catalog).hasContent(catalog);
            assertThat(column(client, "SELECT count(*) FROM item")).containsExactly("0");
        }
    }

    @Test
    void aFileIsReadOnlyThroughItsForeignTable() throws Exception {
        Path file = Files.writeString(folder.resolve("n.csv"), "7\n");
        String table = """
        CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
        CREATE FOREIGN TABLE n (n int) SERVER files OPTIONS (filename '%s', format 'csv');
        """.formatted(file);
        try (Served served = new Served(folder, Served.USUAL, null)) {
            Files.writeString(served.catalog, table, StandardOpenOption.APPEND);
            try (Connection client = served.connect()) {
                while (!Jdbc.attempt("find the new table", () -> column(client, "FROM n"))) {
                    Thread.sleep(50);
                }
                assertThat(column(client, "SELECT sum(n) FROM n")).containsExactly("7");
                assertThat(failure(client, "FROM n, read_csv('%s')".formatted(file))
                                .getMessage())
                        .contains("Permission");
                assertThat(failure(client, "SELECT (FROM read_csv('%s')) FROM n".formatted(file))
                                .getMessage())
                        .contains("Permission");
            }
        }
    }

    @Test
    void clientsShareNothing() throws Exception {
        try (Served served = new Served(folder, Served.USUAL, null);
                Connection ada = served.connect();
                Connection bob = served.connectAs("bob", "other")) {
            ResultSet adas = ada.createStatement().executeQuery("FROM range(300)");
            String adasId = ada.unwrap(AvaticaConnection.class).id;
            AvaticaConnection bobs = bob.unwrap(AvaticaConnection.class);
            assertThatThrownBy(() -> bobs.getService().apply(new Service.FetchRequest(adasId, 1, 100, 10)))
                    .hasMessageContaining("connection is closed");
            assertThatThrownBy(() -> bobs.getService().apply(new Service.FetchRequest(bobs.id, 1, 100, 10)))
                    .hasMessageContaining("statement is closed");
            bobs.getService().apply(new Service.CloseConnectionRequest(adasId));
            assertThat(Jdbc.rows(adas, row -> 1)).hasSize(300);

            Jdbc.execute(ada, "CREATE TABLE own (id int)");
            assertThat(failure(bob, "FROM own").getMessage()).contains("does not exist");
            String scratch =
                    column(ada, "SELECT current_setting('temp_directory')").get(0);
            assertThat(failure(bob, "FROM glob('%s/*')".formatted(scratch)).getMessage())
                    .contains("Permission");
            ada.close();
            assertThat(Path.of(scratch)).doesNotExist();
        }
    }

    @Test
    void anAbandonedConnectionIsRolledBackAndItsPlaceFreed() throws Exception {
        try (Served served = new Served(folder, new Limits(1, Duration.ofMillis(1500), Duration.ZERO), null)) {
            Connection client = served.connect("transparent_reconnection=true");
            client.setAutoCommit(false);
            Statement statement = client.createStatement();
            statement.execute("INSERT INTO item (id) VALUES (1)");
            assertThatThrownBy(served::connect).hasMessageContaining("1 connections open");
            while (!column(served.remote, "SELECT count(*) FROM information_schema.sessions")
                    .equals(List.of("1"))) {
                Thread.sleep(50);
            }
            assertThat(catchThrowableOfType(SQLException.class, () -> statement.execute("SELECT 1"))
                            .getSQLState())
                    .isEqualTo("08003");
            while (!Jdbc.attempt("connect", () -> served.connect().close())) {
                Thread.sleep(50);
            }
            assertThat(column(served.remote, "SELECT id FROM item")).isEmpty();
        }
    }

    @Test
    void requestsAndStatementsHaveLimits() throws Exception {
        try (Served served = new Served(folder, new Limits(1, Duration.ofMinutes(1), Duration.ofSeconds(1)), null);
                Connection client = served.connect()) {
            assertThat(failure(client, "SELECT 1" + " ".repeat(17 << 20)).getSQLState())
                    .isEqualTo("HV090");
            assertThat(failure(client, "SELECT sum(hash(range)) FROM range(1000000000000)")
                            .getMessage())
                    .containsIgnoringCase("interrupt");
            assertThatThrownBy(() -> {
                        for (int i = 0; i <= Limits.STATEMENTS_PER_CONNECTION; i++) {
                            client.createStatement();
                        }
                    })
                    .hasMessageContaining("1000 statements");
        }
    }

    @Test
    void servesOverTls() throws Exception {
        Path keys = folder.resolve("keys.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", keys.toString()));
        keytool.addAll(List.of(
                "-genkeypair -keyalg EC -dname CN=gateway -ext san=ip:127.0.0.1 -storepass changeit".split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        assertThatThrownBy(() -> GatewayTls.read(keys, "wrong")).hasMessageContaining("FED_KEYSTORE_PASSWORD");

        try (Served served = new Served(folder, Served.USUAL, GatewayTls.read(keys, "changeit"));
                Connection client = served.connect("truststore=" + keys, "truststore_password=changeit")) {
            assertThat(served.gateway.url()).contains("https://");
            assertThat(column(client, "SELECT count(*) FROM item")).containsExactly("0");
            assertThatThrownBy(served::connect).hasMessageContaining("PKIX");
        }
    }

    /** Without a home nothing could start, so no mistake here can bind the address. */
    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1"})
    void otherAddressesNeedTls(String host) {
        assertThatThrownBy(() ->
                        Gateway.start(new InetSocketAddress(host, 0), null, Logins.of("a", "b"), null, Served.USUAL))
                .hasMessageContaining("needs TLS");
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:fed:?fed.ddl=true, change the catalog",
        "jdbc:fed:duckdb:home.db, this machine's files",
        "jdbc:fed:duckdb:memory:shared, this machine's files",
        "jdbc:fed:h2:mem:, this machine's files",
        "jdbc:fed:mariadb://127.0.0.1/a?allowLocalInfile, LOAD DATA",
        "jdbc:fed:mysql://127.0.0.1/a?allowLoadLocalInfileInPath=/, LOAD DATA"
    })
    void aHomeThatCannotBeConfinedIsRefused(String url, String reason) {
        assertThatThrownBy(() -> new ConfinedHome(FedUrl.parse(url, null), true))
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"'', has no login", "ada:, Line 1", "hunter2, Line 1", ":hunter2, Line 1"})
    void aBrokenFileOfLoginsIsRefusedWithoutBeingQuoted(String text, String reason) throws IOException {
        Path file = Files.writeString(folder.resolve("logins"), text);
        assertThatThrownBy(() -> Logins.read(file))
                .hasMessageContaining(reason)
                .message()
                .doesNotContain("hunter2");
    }
}
