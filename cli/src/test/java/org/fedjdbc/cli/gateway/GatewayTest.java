package org.fedjdbc.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.cli.gateway.Served.column;
import static org.fedjdbc.cli.gateway.Served.failure;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.remote.Service;
import org.assertj.core.api.SoftAssertions;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Avatica's thin driver can do through the gateway. */
@Timeout(60)
class GatewayTest {
    @TempDir
    Path folder;

    private Served served;

    @BeforeEach
    void start() throws Exception {
        served = new Served(folder, Served.USUAL, null);
    }

    @AfterEach
    void stop() throws SQLException {
        served.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf", "json"})
    void valuesArriveWhole(String serialization) throws SQLException {
        Map<String, Object> expected = new LinkedHashMap<>();
        expected.put("true", true);
        expected.put("200::utinyint", 200);
        expected.put("4294967295::uinteger", 4294967295L);
        expected.put("9223372036854775807", Long.MAX_VALUE);
        expected.put("18446744073709551615::ubigint", new BigDecimal("18446744073709551615"));
        expected.put(
                "sum(170141183460469231731687303715884105727)",
                new BigDecimal("170141183460469231731687303715884105727"));
        expected.put(
                "1234567890123456789012345678.0123456780", new BigDecimal("1234567890123456789012345678.0123456780"));
        expected.put("0.1::real", 0.1f);
        expected.put("0.1::double + 0.2", 0.1 + 0.2);
        expected.put("DATE '1969-12-31'", Date.valueOf("1969-12-31"));
        expected.put("DATE '1500-03-01'", Date.valueOf("1500-03-01"));
        // The hour that the tests' own zone skips.
        expected.put("TIMESTAMP '2024-03-10 02:30:00.123456'", "2024-03-10 02:30:00.123456");
        expected.put("TIMESTAMP_NS '2024-01-01 00:00:00.123456789'", "2024-01-01 00:00:00.123456789");
        expected.put("TIMESTAMPTZ '2024-11-03 01:30:00.000001-05'", "2024-11-03 06:30:00.000001+00");
        expected.put("TIMESTAMP '-infinity'", "-infinity");
        expected.put("TIME '23:59:59.999999'", "23:59:59.999999");
        expected.put("'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
        expected.put("'{\"a\": [1.10]}'::json", "{\"a\": [1.10]}");
        expected.put("INTERVAL '1 month 2 days 0.000003 seconds'", "1 month 2 days 00:00:00.000003");
        expected.put("[['a, b', NULL], ['NULL']]", "[['a, b', NULL], ['NULL']]");
        expected.put("{'n': 1}", "{'n': 1}");
        expected.put("'\\x00\\xFF'::blob", new byte[] {0, -1});
        expected.put("''::blob", new byte[0]);
        expected.put("'é😀 '", "é😀 ");
        try (Connection client = served.connect("serialization=" + serialization);
                Statement statement = client.createStatement()) {
            statement.execute("SET TimeZone = 'America/New_York'");
            SoftAssertions all = new SoftAssertions();
            for (Map.Entry<String, Object> value : expected.entrySet()) {
                all.assertThat(Jdbc.rows(
                                statement.executeQuery(
                                        "SELECT %s UNION ALL SELECT NULL ORDER BY 1".formatted(value.getKey())),
                                row -> row.getObject(1)))
                        .as(value.getKey())
                        .containsExactly(value.getValue(), null);
            }
            all.assertAll();
            assertThat(failure(client, "SELECT DATE 'infinity' AS due").getMessage())
                    .contains("\"due\"", "Cast it to text");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf", "json"})
    void boundValuesArriveAsSent(String serialization) throws SQLException {
        Map<Object, String> expected = new LinkedHashMap<>();
        expected.put(
                new BigDecimal("1234567890123456789012345678.0123456780"), "1234567890123456789012345678.0123456780");
        expected.put(Long.MIN_VALUE, "-9223372036854775808");
        expected.put((short) 7, "7");
        expected.put(0.1 + 0.2, "0.30000000000000004");
        expected.put(0.1f, "0.1");
        expected.put(true, "true");
        expected.put("it's é", "it's é");
        expected.put(new byte[] {0, -1}, "\\x00\\xFF");
        expected.put(Date.valueOf("1969-12-31"), "1969-12-31");
        expected.put(Time.valueOf("23:59:58"), "23:59:58");
        expected.put(Timestamp.valueOf("1969-07-20 20:17:40.123"), "1969-07-20 20:17:40.123");
        expected.put(null, null);
        try (Connection client = served.connect("serialization=" + serialization);
                PreparedStatement echo = client.prepareStatement("SELECT '?', (SELECT ?)::text")) {
            assertThatThrownBy(echo::executeQuery).hasMessageContaining("Parameter 1 has no value");
            for (Map.Entry<Object, String> value : expected.entrySet()) {
                echo.setObject(1, value.getKey());
                assertThat(Jdbc.rows(echo.executeQuery(), row -> row.getString(2)))
                        .containsExactly(value.getValue());
            }
            if (serialization.equals("protobuf")) {
                echo.setArray(1, client.createArrayOf("INTEGER", new Integer[] {1, null, 3}));
                assertThat(Jdbc.rows(echo.executeQuery(), row -> row.getString(2)))
                        .containsExactly("[1, NULL, 3]");
            }
        }
    }

    @Test
    void writesFollowTheClientsTransaction() throws SQLException {
        try (Connection client = served.connect()) {
            client.setAutoCommit(false);
            PreparedStatement insert =
                    client.prepareStatement("INSERT INTO item VALUES (?, 'x', CAST(? AS timestamp))");
            for (int id = 1; id <= 2; id++) {
                insert.setInt(1, id);
                insert.setString(2, "2024-01-01 00:00:00.00000" + id);
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1);
            assertThat(column(served.remote, "SELECT id FROM item")).isEmpty();
            client.commit();
            assertThat(client.createStatement().executeUpdate("DELETE FROM item"))
                    .isEqualTo(2);
            client.rollback();
            assertThat(column(client, "SELECT seen FROM item ORDER BY id"))
                    .containsExactly("2024-01-01 00:00:00.000001", "2024-01-01 00:00:00.000002");
            assertThat(failure(client, "INSERT INTO item (id) VALUES (1)").getSQLState())
                    .isEqualTo("23505");
        }
    }

    @Test
    void severalLongResultsCanBeReadInTurn() throws SQLException {
        Jdbc.execute(
                served.remote, "INSERT INTO item (id, name) SELECT x, repeat('n', 40) FROM system_range(1, 12000)");
        try (Connection client = served.connect("fetch_size=1000")) {
            ResultSet first = client.createStatement().executeQuery("SELECT id, name FROM item ORDER BY id");
            ResultSet second =
                    client.createStatement().executeQuery("SELECT id + range FROM item, range(1) ORDER BY 1");
            for (int id = 1; id <= 12000; id++) {
                assertThat(first.next() && second.next()).isTrue();
                assertThat(List.of(first.getObject(1), second.getInt(1))).containsOnly(id);
            }
            assertThat(first.next() || second.next()).isFalse();

            Statement limited = client.createStatement();
            limited.setMaxRows(150);
            assertThat(Jdbc.rows(limited.executeQuery("SELECT id FROM item"), row -> 1)
                            .size())
                    .isEqualTo(150);
        }
    }

    @Test
    void aPageIsNeverSkipped() throws SQLException {
        try (Connection client = served.connect()) {
            client.createStatement().executeQuery("FROM range(1000)");
            AvaticaConnection thin = client.unwrap(AvaticaConnection.class);
            assertThatThrownBy(() -> thin.getService().apply(new Service.FetchRequest(thin.id, 1, 0, 10)))
                    .hasMessageContaining("row 101 is next");
        }
    }

    @Test
    void metadataListsHomeAndForeignTables() throws SQLException {
        try (Connection client = served.connect()) {
            Jdbc.execute(client, "CREATE TABLE own (id int)");
            DatabaseMetaData database = client.getMetaData();
            assertThat(database.getDefaultTransactionIsolation()).isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
            assertThat(Jdbc.rows(database.getTables(null, null, "%", null), row -> row.getString("TABLE_NAME")))
                    .contains("item", "own");
            assertThat(Jdbc.rows(database.getColumns(null, null, "own", "%"), row -> row.getInt("DATA_TYPE")))
                    .containsExactly(Types.INTEGER);
            assertThat(Jdbc.rows(database.getSchemas(), row -> row.getString(1)))
                    .contains("main");
            assertThat(database.getTypeInfo().next()).isTrue();
            assertThat(client.prepareStatement("SELECT name FROM item WHERE id = ?")
                            .getMetaData()
                            .getColumnLabel(1))
                    .isEqualTo("name");
        }
    }
}
