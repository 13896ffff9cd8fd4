package org.fedjdbc.conformance.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.conformance.harness.Answer.rows;

import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Statements whose parts run at the same time as each other, or as other people's commits. */
class ConcurrencyTest {
    @ParameterizedTest
    @CsvSource({"POSTGRESQL, true", "MARIADB, false"})
    void twoServersAreReadAtOnceAndBothAreStopped(Engine home, boolean byCancel) throws Exception {
        Stage stage = new Stage(home, Engine.POSTGRESQL).slowView(60);
        Store other = Store.create(Engine.MARIADB).run("CREATE VIEW slower AS SELECT 1 + SLEEP(60) AS id");
        String catalog =
                stage.catalog(stage.remote) + other.asServer("o") + "CREATE FOREIGN TABLE slower (id int) SERVER o;";
        Callable<List<String>> running = () -> List.of(
                stage.remote
                        .rows(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")
                        .get(0),
                other.rows(
                                "SELECT count(*) FROM information_schema.processlist WHERE db = database() AND state = 'User sleep'")
                        .get(0));
        try (Connection connection = stage.home.federate(catalog);
                Statement statement = connection.createStatement()) {
            String query = "SELECT id FROM slow UNION ALL SELECT id FROM slower";
            rows(connection, "EXPLAIN " + query);
            statement.setQueryTimeout(byCancel ? 30 : 2);
            Stage.inParallel(2, thread -> () -> {
                if (thread == 0) {
                    return assertThatThrownBy(() -> rows(statement.executeQuery(query)))
                            .hasMessageContaining(byCancel ? "was cancelled." : "timeout");
                }
                Stage.eventually(() -> running.call().equals(List.of("1", "1")));
                if (byCancel) {
                    statement.cancel();
                }
                return null;
            });
            Stage.eventually(() -> running.call().equals(List.of("0", "0")));
            assertThat(rows(connection, "SELECT count(*) FROM slow WHERE 1 = 0"))
                    .containsExactly("0");
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Stage#crossed")
    void aHomeCommitAfterTheKeysWereSentLosesNoRows(Stage stage) throws Exception {
        stage.table(
                "wanted",
                "id int PRIMARY KEY, v int",
                IntStream.rangeClosed(1, 3000)
                        .mapToObj(id -> "(%d, %1$d)".formatted(id))
                        .collect(Collectors.joining(",")));
        stage.remote.run(stage.remote.engine().isMySql() ? "ANALYZE TABLE wanted" : "ANALYZE wanted");
        stage.home.run("CREATE TABLE h (id int)", "INSERT INTO h VALUES (1)");
        String query = "SELECT v FROM h JOIN wanted USING (id)";
        try (Relay relay = new Relay(stage.remote);
                Connection connection = stage.connect(relay)) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            assertThat(rows(connection, "EXPLAIN " + query)).anyMatch(line -> line.contains("IN [keys]"));
            for (int id : List.of(2, 3)) {
                connection.setAutoCommit(id == 2);
                relay.on("wanted", false, () -> stage.home.run("UPDATE h SET id = " + id));
                assertThat(rows(connection, query)).containsExactly(String.valueOf(id));
            }
        }
    }
}
