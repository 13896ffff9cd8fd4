package org.fedjdbc.conformance.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.fedjdbc.cli.Fed;
import org.fedjdbc.cli.gateway.ConfinedHome;
import org.fedjdbc.cli.gateway.Gateway;
import org.fedjdbc.cli.gateway.Limits;
import org.fedjdbc.cli.gateway.Logins;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The gateway over homes on servers, through Avatica's thin driver. */
@Timeout(120)
class GatewayHomesTest {
    private static final String LOGIN = ";avatica_user=app;avatica_password=secret";

    @TempDir
    Path folder;

    static Stream<Stage> stages() {
        return Stream.concat(Stage.crossed(), Stream.of(new Stage(Engine.CONNECTOR_J, Engine.POSTGRESQL)));
    }

    private static Gateway serve(String url, boolean privileged) throws SQLException {
        return Gateway.start(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                null,
                Logins.of("app", "secret"),
                new ConfinedHome(FedUrl.parse(url, null), privileged),
                new Limits(5, Duration.ofMinutes(1), Duration.ZERO));
    }

    private static Gateway serve(Stage stage) throws SQLException {
        return serve(stage.home.federatedUrl(stage.catalog(stage.remote)), true);
    }

    private static List<Object> row(ResultSet result) throws SQLException {
        assertThat(result.next()).isTrue();
        List<Object> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            values.add(result.getObject(i));
        }
        return values;
    }

    @ParameterizedTest
    @MethodSource("stages")
    void valuesStatesAndTransactionsAreKept(Stage stage) throws SQLException {
        String columns = "id int PRIMARY KEY, seen timestamp, day date, price numeric(40,12), data bytea, ok boolean";
        stage.table("item", columns)
                .home
                .run("CREATE TABLE own (%s)".formatted(stage.home.engine().spell(columns)));
        BigDecimal price = new BigDecimal("1234567890123456789012345678.000000000010");
        String timestamp = stage.home.engine().spell("timestamp");
        try (Gateway gateway = serve(stage);
                Connection client = DriverManager.getConnection(gateway.url() + LOGIN)) {
            client.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            for (String table : List.of("item", "own")) {
                client.setAutoCommit(false);
                PreparedStatement insert = client.prepareStatement(
                        "INSERT INTO %s VALUES (?, CAST(? AS %s), ?, ?, ?, ?)".formatted(table, timestamp));
                Object[] values = {
                    1, "2024-03-10 02:30:00.123456", Date.valueOf("1969-12-31"), price, new byte[] {0, -1}, true
                };
                for (int i = 0; i < values.length; i++) {
                    insert.setObject(i + 1, values[i]);
                }
                insert.executeUpdate();
                client.rollback();
                assertThat(insert.executeUpdate()).isEqualTo(1);
                client.commit();
                assertThat(catchThrowableOfType(SQLException.class, insert::executeUpdate)
                                .getSQLState())
                        .isEqualTo(stage.home.engine().isMySql() ? "23000" : "23505");
                client.rollback();

                client.setAutoCommit(true);
                assertThat(row(client.createStatement().executeQuery("SELECT * FROM " + table)))
                        .containsExactly(values);
                PreparedStatement find =
                        client.prepareStatement("SELECT id FROM " + table + " WHERE seen > ? AND (? IS NULL OR ok)");
                find.setTimestamp(1, Timestamp.valueOf("2024-03-10 01:59:59.999"));
                find.setString(2, "");
                assertThat(row(find.executeQuery())).containsExactly(1);
            }
            assertThat(Jdbc.rows(
                            client.getMetaData().getColumns(stage.home.name(), null, "own", "%"),
                            row -> row.getString("COLUMN_NAME")))
                    .startsWith("id", "seen");
            assertThat(stage.remote.rows("SELECT id FROM item")).hasSize(1);
        }
    }

    @Test
    void postgresqlsOwnTypesArriveWhole() throws SQLException {
        try (Gateway gateway = serve(Store.create(Engine.POSTGRESQL).federatedUrl(""), true);
                Connection client = DriverManager.getConnection(gateway.url() + LOGIN)) {
            PreparedStatement query = client.prepareStatement("""
                    SELECT 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid, '{"a": 1.10}'::jsonb, interval '1 month 0.000001 s',
                      '{{"a,b",NULL}}'::text[], timestamptz '2024-11-03 01:30:00.000001-05', time '23:59:59.999999',
                      timestamp 'infinity', timestamp '0044-03-15 BC', B'101', 'x'::char(3), ?::int[]::text""");
            query.setArray(1, client.createArrayOf("INTEGER", new Integer[] {1, null}));
            assertThat(row(query.executeQuery()))
                    .containsExactly(
                            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
                            "{\"a\": 1.10}",
                            "1 mon 00:00:00.000001",
                            "{{\"a,b\",NULL}}",
                            "2024-11-03 06:30:00.000001+00",
                            "23:59:59.999999",
                            "infinity",
                            "0044-03-15 00:00:00 BC",
                            "101",
                            "x  ",
                            "{1,NULL}");
            // After a few runs the driver goes over to the binary format.
            List<Object> first = row(query.executeQuery());
            for (int run = 0; run < 6; run++) {
                assertThat(row(query.executeQuery())).isEqualTo(first);
            }
            ResultSet odd = client.createStatement().executeQuery("SELECT 'NaN'::numeric");
            assertThat(odd.next()).isTrue();
            assertThat(odd.getDouble(1)).isNaN();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "CONNECTOR_J"})
    void mysqlsOwnTypesArriveWholeAndItsDriverSendsNoFile(Engine engine) throws Exception {
        Store home = Store.create(engine)
                .run(
                        "CREATE TABLE t (a int unsigned, b bigint unsigned, c bit(9), d time(6), e year, f float, g json)",
                        "INSERT INTO t VALUES (4294967295, 18446744073709551615, 257, '-838:59:58.000001', 2024, 0.5, '[1.25]')");
        Path file = Files.writeString(folder.resolve("private.txt"), "1\n");
        try (Gateway gateway = serve(home.federatedUrl(""), true);
                Connection client = DriverManager.getConnection(gateway.url() + LOGIN)) {
            assertThat(row(client.createStatement().executeQuery("SELECT * FROM t")))
                    .containsExactly(
                            4294967295L,
                            new BigDecimal("18446744073709551615"),
                            new byte[] {1, 1},
                            "-838:59:58.000001",
                            2024,
                            0.5f,
                            "[1.25]");
            assertThat(Stage.failure(client, "LOAD DATA LOCAL INFILE '%s' INTO TABLE t (a)".formatted(file))
                            .getMessage())
                    .containsIgnoringCase("local");
            assertThat(home.rows("SELECT a FROM t")).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aLoginThatReachesTheDatabasesFilesIsRefused(Engine engine) throws SQLException {
        Store home = Store.create(engine);
        assertThatThrownBy(() -> serve(home.federatedUrl(""), false)).hasMessageContaining("--privileged-home");

        String user = home.name();
        home.run(
                engine.isMySql()
                        ? new String[] {
                            "CREATE USER %s IDENTIFIED BY 'p'".formatted(user),
                            "GRANT ALL ON %s.* TO %1$s".formatted(user)
                        }
                        : new String[] {"CREATE USER %s PASSWORD 'p'".formatted(user)});
        Store plain = new Store(
                engine,
                user,
                home.url().replaceFirst("user=[^&]*", "user=" + user).replaceFirst("password=[^&]*", "password=p"));
        try (Gateway gateway = serve(plain.federatedUrl(""), false);
                Connection client = DriverManager.getConnection(gateway.url() + LOGIN)) {
            assertThat(row(client.createStatement().executeQuery("SELECT 'a'"))).containsExactly("a");
        } finally {
            home.run("DROP USER " + user);
        }
    }

    @Test
    void closingAConnectionStopsItsQueryOnTheServer() throws Exception {
        Stage stage = new Stage(Engine.MARIADB, Engine.POSTGRESQL).slowView(60);
        String busy = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
        try (Gateway gateway = serve(stage)) {
            Connection client = DriverManager.getConnection(gateway.url() + LOGIN);
            Statement statement = client.createStatement();
            FutureTask<Boolean> query = new FutureTask<>(() -> statement.execute("SELECT * FROM slow"));
            new Thread(query).start();
            Stage.eventually(() -> !stage.remote.rows(busy).isEmpty());
            client.close();
            assertThatThrownBy(query::get).hasCauseInstanceOf(SQLException.class);
            Stage.eventually(() -> stage.remote.rows(busy).isEmpty());
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void settingsMadeAfterAStatementIsPreparedHold(Stage stage) throws SQLException {
        stage.table("item", "id int PRIMARY KEY, n int", "(1, 0)").home.run("CREATE TABLE own (id int)");
        try (Gateway gateway = serve(stage);
                Connection client = DriverManager.getConnection(gateway.url() + LOGIN)) {
            PreparedStatement update = client.prepareStatement("UPDATE item SET n = n + 1");
            boolean returns = !stage.home.engine().isMySql() || Engine.serverIsMariaDb();
            PreparedStatement insert =
                    client.prepareStatement("INSERT INTO own VALUES (1)" + (returns ? " RETURNING id" : ""));
            PreparedStatement query = client.prepareStatement("SELECT n FROM item");
            for (boolean autoCommit : new boolean[] {false, true}) {
                client.setAutoCommit(autoCommit);
                assertThat(returns ? row(insert.executeQuery()) : List.<Object>of(insert.executeUpdate()))
                        .containsExactly(1);
                assertThat(update.executeUpdate() + update.executeUpdate()).isEqualTo(2);
                assertThat(row(query.executeQuery())).containsExactly(2);
                client.rollback();
                assertThat(stage.home.rows("SELECT id FROM own")).hasSize(autoCommit ? 1 : 0);
                assertThat(stage.remote.rows("SELECT id FROM item WHERE n = 2")).hasSize(autoCommit ? 1 : 0);
            }
        }
    }

    @Test
    void aTimestampKeepsItsInstantOrIsRefused() throws SQLException {
        String columns = "id int PRIMARY KEY, at timestamptz, seen timestamp";
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.POSTGRESQL).table("item", columns);
        stage.home.run("CREATE TABLE own (%s)".formatted(columns));
        // Not the zone of the tests, which the gateway shares.
        String zone = ";timeZone=Asia/Tokyo";
        Timestamp time = Timestamp.from(Instant.parse("2024-07-01T16:00:00.123456Z"));
        try (Gateway gateway = serve(stage);
                Connection stock = DriverManager.getConnection(gateway.url() + LOGIN + zone);
                Connection own = DriverManager.getConnection(
                        gateway.url().replace("avatica:remote", "fed-gateway") + LOGIN + zone)) {
            stock.setAutoCommit(false);
            for (String table : List.of("item", "own")) {
                String sql = "INSERT INTO %s VALUES (?, ?, ?) RETURNING at, seen".formatted(table);
                assertThat(run(own, sql, 1, time, time))
                        .containsExactly("2024-07-01 16:00:00.123456+00", "2024-07-02 01:00:00.123456");

                assertThat(run(stock, sql, 2, null, time)).containsExactly(null, "2024-07-02 01:00:00.123");
                assertThatThrownBy(() -> run(stock, sql, 3, time, time)).hasMessageContaining("SET TIME ZONE");
                // The home cannot describe this one.
                String vague = "SELECT count(*) FROM %s WHERE at = ? AND ? IS NULL".formatted(table);
                assertThatThrownBy(() -> run(stock, vague, time, 1)).hasMessageContaining("SET TIME ZONE");
                Jdbc.execute(stock, "SET TIME ZONE 'Asia/Tokyo'");
                assertThat(run(stock, sql, 3, time, null)).containsExactly("2024-07-01 16:00:00.123+00", null);
                stock.rollback();
            }
        }
    }

    private static List<Object> run(Connection client, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = client.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            return row(statement.executeQuery());
        }
    }

    /** 100 MB of narrow rows and 60 of wide ones, through a heap of 48, with other statements run in the middle. */
    @ParameterizedTest
    @MethodSource("stages")
    void aLongResultIsPagedInBoundedMemory(Stage stage) throws Exception {
        Process server = Stage.start(
                "48m",
                Fed.class,
                "serve",
                "--port=0",
                "--privileged-home",
                "--logins=" + Files.writeString(folder.resolve("logins"), "app:secret"),
                "--url=" + stage.home.federatedUrl(stage.manyRows(10_000).catalog(stage.remote)));
        try {
            String url = server.inputReader(UTF_8).readLine().replace("Serving ", "");
            assertThat(url).contains("//127.0.0.1:");
            try (Connection client = DriverManager.getConnection(url + LOGIN)) {
                stage.home.run("CREATE TABLE own AS SELECT repeat('x', 10000) AS wide");
                ResultSet rows = client.createStatement().executeQuery("SELECT id, wide FROM many, own");
                long sum = 0;
                while (rows.next()) {
                    sum += rows.getLong(1);
                    if (rows.getRow() == 2000) {
                        assertThat(row(client.createStatement().executeQuery("SELECT count(*) FROM own")))
                                .containsExactly(1L);
                    }
                }
                assertThat(sum).isEqualTo(10_000L * 10_001 / 2);

                // Short rows come first, and must not be taken as the measure of the rest.
                stage.home.run("CREATE VIEW sizes AS SELECT %s ORDER BY 1"
                        .formatted(
                                stage.home.engine().isMySql()
                                        ? "seq AS id FROM " + Engine.sequence(60)
                                        : "generate_series(1, 60) AS id"));
                rows = client.prepareStatement(
                                "SELECT repeat('x', CASE WHEN id > 30 THEN 2000000 ELSE 0 END) FROM sizes")
                        .executeQuery();
                long length = 0;
                while (rows.next()) {
                    length += rows.getString(1).length();
                    if (rows.getRow() == 40) {
                        Jdbc.execute(client, "SELECT 1");
                    }
                }
                assertThat(length).isEqualTo(60_000_000);
            }
        } finally {
            server.destroy();
        }
    }
}
