package org.fedjdbc.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.cli.gateway.Served.column;
import static org.fedjdbc.cli.gateway.Served.failure;

import java.io.StringReader;
import java.net.CookieManager;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.apache.calcite.avatica.remote.AvaticaHttpClient;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a thin driver resends, keeps back or leaves out changes no data. */
@Timeout(60)
class GatewayClientsTest {
    private static final String INCREMENT = "UPDATE item SET id = id + 1";

    @TempDir
    Path folder;

    private Served served;

    @BeforeEach
    void start() throws Exception {
        served = new Served(folder, Served.USUAL, null);
        Jdbc.execute(served.remote, "INSERT INTO item (id) VALUES (0)");
    }

    @AfterEach
    void stop() throws SQLException {
        served.close();
    }

    private int committed() throws SQLException {
        return Integer.parseInt(column(served.remote, "SELECT id FROM item").get(0));
    }

    @ParameterizedTest
    @CsvSource({"avatica, protobuf", "avatica, json", "fed-gateway, protobuf"})
    void aRequestWhoseReplyIsLostRunsOnce(String driver, String serialization) throws Exception {
        try (LossyRelay relay = new LossyRelay(served.url(driver) + ";serialization=" + serialization);
                Connection client = DriverManager.getConnection(relay.url())) {
            Statement plain = client.createStatement();
            PreparedStatement prepared = client.prepareStatement(INCREMENT);
            plain.execute("CREATE SEQUENCE s");
            PreparedStatement next = client.prepareStatement("SELECT nextval('s')");
            for (int run = 1; run <= 2; run++) {
                assertThat(plain.executeUpdate(INCREMENT)).isEqualTo(1);
                assertThat(plain.executeUpdate(INCREMENT)).isEqualTo(1);
                assertThat(prepared.executeUpdate()).isEqualTo(1);
                assertThat(Jdbc.rows(next.executeQuery(), row -> row.getInt(1))).containsExactly(run);
            }
            assertThat(committed()).isEqualTo(6);
            assertThat(column(client, "FROM range(250)")).hasSize(250).doesNotHaveDuplicates();
            assertThat(failure(client, "SELECT error(nextval('s')::text || '!')")
                            .getMessage())
                    .contains("3!");

            client.setAutoCommit(false);
            assertThat(client.getAutoCommit()).isFalse();
            prepared.addBatch();
            assertThat(prepared.executeBatch()).containsExactly(1);
            plain.addBatch(INCREMENT);
            assertThat(plain.executeBatch()).containsExactly(1);
            client.commit();
            assertThat(committed()).isEqualTo(8);
            assertThat(relay.dropped).hasValueGreaterThan(20);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRepeatedWriteRunsOnlyForAClientThatKeepsCookies(boolean keeps) throws Exception {
        HttpClient http = keeps
                ? HttpClient.newBuilder().cookieHandler(new CookieManager()).build()
                : HttpClient.newHttpClient();
        String update = "'prepareAndExecute', 'statementId': 1, 'sql': '%s'".formatted(INCREMENT);
        URI address = URI.create(served.gateway.url().replaceAll(".*url=|;.*", ""));
        byte[] reply = {};
        for (String request : List.of("'openConnection'", "'createStatement'", update, update)) {
            reply = post(
                    http,
                    address,
                    "{'request': %s, 'connectionId': 'c'}".formatted(request).getBytes(UTF_8));
        }
        assertThat(reply).asString(UTF_8).contains(keeps ? "\"updateCount\":1" : "08007");
        assertThat(committed()).isEqualTo(keeps ? 2 : 1);
    }

    @ParameterizedTest
    @CsvSource({"avatica, protobuf", "avatica, json", "fed-gateway, protobuf"})
    void settingsMadeAfterAStatementIsPreparedHold(String driver, String serialization) throws SQLException {
        try (Connection client = DriverManager.getConnection(served.url(driver) + ";serialization=" + serialization)) {
            PreparedStatement update = client.prepareStatement(INCREMENT);
            client.setAutoCommit(false);
            assertThat(update.executeUpdate()).isEqualTo(1);
            assertThat(update.execute()).isFalse();
            assertThat(column(client, "SELECT id FROM item")).containsExactly("2");
            client.rollback();
            assertThat(committed()).isZero();

            client.setAutoCommit(true);
            update.executeUpdate();
            assertThat(committed()).isEqualTo(1);

            Jdbc.execute(client, "CREATE SCHEMA other");
            PreparedStatement where = client.prepareStatement("SELECT current_schema()");
            client.setSchema("other");
            assertThat(Jdbc.rows(where.executeQuery(), row -> row.getString(1))).containsExactly("other");
        }
    }

    /** Avatica's HTTP client shares one login buffer among threads, and breaks if they send at the same instant. */
    public static final class ThreadSafeHttp implements AvaticaHttpClient {
        private final HttpClient http =
                HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
        private final URI address;

        public ThreadSafeHttp(URL url) {
            address = URI.create(url.toString());
        }

        @Override
        public byte[] send(byte[] request) {
            return post(http, address, request);
        }
    }

    private static byte[] post(HttpClient http, URI address, byte[] request) {
        return http.sendAsync(
                        HttpRequest.newBuilder(address)
                                .header("Authorization", "Basic Ym9iOm90aGVy")
                                .POST(HttpRequest.BodyPublishers.ofByteArray(request))
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray())
                .join()
                .body();
    }

    @Test
    void threadsThatShareAConnectionGetTheirOwnAnswers() throws Exception {
        try (Connection client = served.connect("httpclient_impl=" + ThreadSafeHttp.class.getName())) {
            Jdbc.execute(client, "CREATE TABLE own AS SELECT 0 AS n");
            List<FutureTask<Void>> threads = new ArrayList<>();
            for (int thread = 0; thread < 3; thread++) {
                int id = thread;
                threads.add(new FutureTask<>(() -> {
                    PreparedStatement update = client.prepareStatement("UPDATE own SET n = n + 1");
                    PreparedStatement query = client.prepareStatement("SELECT " + id);
                    for (int run = 0; run < 10; run++) {
                        assertThat(update.executeUpdate()).isEqualTo(1);
                        assertThat(Jdbc.rows(query.executeQuery(), row -> row.getInt(1)))
                                .containsExactly(id);
                        Jdbc.execute(client, "UPDATE own SET n = n + 1");
                    }
                    return null;
                }));
            }
            threads.forEach(task -> new Thread(task).start());
            for (FutureTask<Void> task : threads) {
                task.get();
            }
            assertThat(column(client, "FROM own")).containsExactly("60");
        }
    }

    @Test
    void whatAvaticasDriverLeavesInDoubtIsRefused() throws SQLException {
        Connection client = served.connect();
        Statement plain = client.createStatement();
        PreparedStatement prepared = client.prepareStatement(INCREMENT);
        client.setAutoCommit(false);
        plain.addBatch(INCREMENT);
        assertThatThrownBy(plain::executeBatch).hasMessageContaining("batch is not run");
        prepared.addBatch();
        assertThatThrownBy(prepared::executeBatch).hasMessageContaining("batch is not run");

        prepared.executeUpdate();
        client.setAutoCommit(true);
        client.setAutoCommit(false);
        assertThatThrownBy(prepared::executeUpdate).hasMessageContaining("changed back");

        client.setAutoCommit(true);
        assertThatThrownBy(client::close).hasMessageContaining("25001");
        assertThat(committed()).isZero();
    }

    @Test
    void ourDriverLeavesNothingInDoubt() throws SQLException {
        try (Connection client =
                DriverManager.getConnection(served.url("fed-gateway").replaceAll(";.*", ""), "bob", "other")) {
            PreparedStatement update = client.prepareStatement(INCREMENT);
            update.addBatch();
            assertThat(update.executeBatch()).containsExactly(1);
            client.setAutoCommit(false);
            update.addBatch();
            update.executeBatch();
            client.rollback();

            PreparedStatement limited = client.prepareStatement("FROM range(5)");
            limited.setMaxRows(2);
            assertThat(Jdbc.rows(limited.executeQuery(), row -> row.getInt(1))).containsExactly(0, 1);

            update.executeUpdate();
            client.setAutoCommit(true);
        }
        assertThat(committed()).isEqualTo(2);
    }

    @Test
    void ourDriverBindsValuesWhole() throws SQLException {
        Map<Object, String> expected = new LinkedHashMap<>();
        expected.put(Timestamp.valueOf("2024-07-01 12:00:00.123456"), "2024-07-01 12:00:00.123456");
        expected.put(Date.valueOf("1500-03-01"), "1500-03-01");
        expected.put(LocalDateTime.parse("2024-03-10T02:30:00.000001"), "2024-03-10 02:30:00.000001");
        expected.put(Instant.parse("2024-07-01T16:00:00Z"), "2024-07-01 12:00:00-04");
        expected.put(new UUID(0, 1), "00000000-0000-0000-0000-000000000001");
        expected.put("UUID:text", "UUID:text");
        try (Connection client = DriverManager.getConnection(served.url("fed-gateway"))) {
            PreparedStatement echo = client.prepareStatement("SELECT (SELECT ?)::text");
            for (Map.Entry<Object, String> value : expected.entrySet()) {
                echo.setObject(1, value.getKey());
                assertThat(Jdbc.rows(echo.executeQuery(), row -> row.getString(1)))
                        .containsExactly(value.getValue());
            }
            echo.setCharacterStream(1, new StringReader("not the last value"));
            assertThatThrownBy(echo::executeQuery).hasMessageContaining("Parameter 1 has no value");
            echo.setNull(1, Types.VARCHAR, "text");
            assertThat(Jdbc.rows(echo.executeQuery(), row -> row.getString(1))).containsOnlyNulls();
        }
    }

    @Test
    void aTimestampKeepsItsInstantOrIsRefused() throws SQLException {
        // The second 02:30 of that night in Berlin, which is not the zone of the tests and their gateway.
        Timestamp repeated = Timestamp.from(Instant.parse("2024-10-27T01:30:00Z"));
        Timestamp usual = Timestamp.from(Instant.parse("2024-07-01T16:00:00Z"));
        String values = "INSERT INTO own VALUES (?) RETURNING t";
        String select = "INSERT INTO own SELECT ? RETURNING t";
        try (Connection own = DriverManager.getConnection(served.url("fed-gateway") + ";timeZone=Europe/Berlin");
                Connection stock = served.connect("timeZone=Europe/Berlin")) {
            Jdbc.execute(own, "CREATE TABLE own (t timestamptz)");
            assertThat(store(own, values, repeated)).isEqualTo("2024-10-27 01:30:00+00");
            assertThat(store(own, select, usual)).isEqualTo("2024-07-01 16:00:00+00");

            Jdbc.execute(stock, "CREATE TABLE own (t timestamptz)");
            assertThatThrownBy(() -> store(stock, values, usual)).hasMessageContaining("SET TIME ZONE");
            assertThatThrownBy(() -> store(stock, select, usual)).hasMessageContaining("SET TIME ZONE");
            Jdbc.execute(stock, "SET TIME ZONE 'Europe/Berlin'");
            assertThat(store(stock, values, usual)).isEqualTo("2024-07-01 16:00:00+00");
            assertThatThrownBy(() -> store(stock, values, repeated)).hasMessageContaining("repeats");
            assertThat(column(stock, "FROM own")).hasSize(1);
        }
    }

    private static String store(Connection client, String sql, Timestamp time) throws SQLException {
        try (PreparedStatement insert = client.prepareStatement(sql)) {
            insert.setTimestamp(1, time);
            return Jdbc.rows(insert.executeQuery(), row -> row.getString(1)).get(0);
        }
    }
}
