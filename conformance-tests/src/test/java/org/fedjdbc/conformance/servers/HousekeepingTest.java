package org.fedjdbc.conformance.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import javax.management.Attribute;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.driver.HomeConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the driver shows of its work, and what it leaves behind. */
class HousekeepingTest {
    private static final Stage STAGE = new Stage(Engine.MARIADB, Engine.POSTGRESQL)
            .table("item", "id int PRIMARY KEY, name varchar(9)", "(1, 'a')", "(2, 'b')");

    private static boolean remoteSessionsAre(int count) throws SQLException {
        return STAGE.remote
                .rows("SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()")
                .equals(List.of("" + count));
    }

    @Test
    void anIdleRemoteConnectionIsClosedUnlessItHoldsATransaction() throws Exception {
        try (Connection connection = STAGE.connect("fed.idle_timeout_ms=100")) {
            Answer.rows(connection, "SELECT * FROM item");
            Stage.eventually(() -> remoteSessionsAre(0));
            connection.setAutoCommit(false);
            Answer.update(connection, "UPDATE item SET name = 'z' WHERE id = 1");
            Thread.sleep(400);
            assertThat(Answer.rows(connection, "SELECT name FROM item WHERE id = 1"))
                    .containsExactly("z");
            connection.rollback();
            Stage.eventually(() -> remoteSessionsAre(0));
        }
    }

    @Test
    void countersAreOnJmxWhileTheServerIsInUse() throws Exception {
        MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
        ObjectName pattern = new ObjectName("org.fedjdbc:type=Server,name=\"counted\",*");
        try (Connection connection = STAGE.home.federate(STAGE.remote.asServer("counted")
                + "CREATE FOREIGN TABLE item (id int, name varchar(9)) SERVER counted;")) {
            Answer.rows(connection, "SELECT * FROM item");
            Answer.rows(connection, "SELECT * FROM item");
            Answer.update(connection, "UPDATE item SET name = name WHERE id = 2");
            Stage.eventually(() -> beans.queryNames(pattern, null).size() == 1);
            assertThat(beans.getAttributes(
                                    beans.queryNames(pattern, null).iterator().next(),
                                    new String[] {"Statements", "RowsRead", "RowsChanged", "Retries", "PlanCacheHits"})
                            .asList())
                    .extracting(Attribute::getValue)
                    .containsExactly(3L, 4L, 1L, 0L, 1L);
            assertThat(connection.unwrap(HomeConnection.class).rowsFetched()).isEqualTo(4);
        }
        Stage.eventually(() -> beans.queryNames(pattern, null).isEmpty());
    }

    @Test
    void statementsAreLoggedWithoutValuesAndNoThreadStays() throws Exception {
        Process program = Stage.start("64m", Program.class, STAGE.home.federatedUrl(STAGE.catalog(STAGE.remote)));
        String output = new String(program.getInputStream().readAllBytes(), UTF_8);
        assertThat(program.waitFor()).as(output).isZero();
        assertThat(output)
                .containsPattern("Server r: 0 rows in [\\d.]+ ms: SELECT ")
                .containsPattern("Server r: 0 rows in [\\d.]+ ms: UPDATE ")
                .doesNotContain("private");
    }

    static final class Program {
        public static void main(String[] arguments) throws Exception {
            System.setProperty("org.slf4j.simpleLogger.log.org.fedjdbc", "debug");
            try (Connection connection = DriverManager.getConnection(arguments[0])) {
                Answer.of(connection, "SELECT * FROM item WHERE name = 'private'", List.of());
                Answer.of(connection, "UPDATE item SET name = ? WHERE id = 9", List.of("private"));
            }
            Stage.eventually(() -> Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(thread -> thread.getName().startsWith("fedjdbc")));
        }

        private Program() {}
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Stage#crossed")
    void lookupsThatDifferInALiteralKeyShareAPlan(Stage stage) throws Exception {
        stage.table("t", "id bigint PRIMARY KEY, v int", "(1, 10), (2, 20), (3, 20), (5000000000, 30)");
        String lookup = "SELECT v FROM t WHERE id=%d AND v = %d";
        try (Relay home = new Relay(stage.home);
                Connection connection = stage.home.through(home).federate(stage.catalog(stage.remote))) {
            assertThat(Answer.rows(connection, lookup.formatted(1, 10))).containsExactly("10");
            long sent = home.bytesSent();
            assertThat(Answer.rows(connection, lookup.formatted(2, 20))).containsExactly("20");
            assertThat(Answer.rows(connection, lookup.formatted(3, 10))).isEmpty();
            assertThat(home.bytesSent())
                    .as("the home was not asked to rehearse them")
                    .isEqualTo(sent);
            assertThat(Answer.rows(connection, lookup.formatted(5_000_000_000L, 30)))
                    .containsExactly("30");
        }
    }
}
