package org.fedjdbc.conformance.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Stage.failure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The life of remote connections, and what happens when they break. */
class ConnectionsTest {
    static Stream<Stage> stages() {
        return Stage.crossed()
                .map(stage -> stage.table("t", "id int PRIMARY KEY", "(1), (2)")
                        .slowView(20)
                        .manyRows(300_000));
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aLinkOpensOnFirstUseIsReusedAndReopensWhenStale(Stage stage) throws Exception {
        try (Relay relay = new Relay(stage.remote)) {
            try (Connection connection = stage.connect(relay)) {
                rows(connection, "SELECT 1");
                assertThat(relay.connectionsMade()).isZero();
                rows(connection, "SELECT id FROM t");
                rows(connection, "SELECT count(*) FROM t");
                assertThat(relay.connectionsMade()).isOne();
                relay.cut();
                assertThat(rows(connection, "SELECT count(*) FROM t")).containsExactly("2");
            }
            Stage.eventually(() -> relay.connectionsOpen() == 0);
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aBrokenScanThrows(Stage stage) throws Exception {
        try (Relay relay = new Relay(stage.remote);
                Connection connection = stage.connect(relay)) {
            relay.cutAfter(500_000);
            assertThat(failure(connection, "SELECT * FROM many").getSQLState()).startsWith("HV");
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aTimeoutReachesTheRemote(Stage stage) throws SQLException {
        try (Connection connection = stage.connect();
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);
            long start = System.nanoTime();
            assertThatThrownBy(() -> rows(statement.executeQuery("SELECT id FROM slow")))
                    .isInstanceOf(SQLException.class);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(10));
            assertThat(rows(connection, "SELECT count(*) FROM t")).containsExactly("2");
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aLongListWorksAndDeepNestingIsRefused(Stage stage) throws SQLException {
        try (Connection connection = stage.connect()) {
            String list =
                    IntStream.rangeClosed(2, 50_001).mapToObj(String::valueOf).collect(Collectors.joining(","));
            assertThat(rows(connection, "SELECT id FROM t WHERE id IN (" + list + ")"))
                    .containsExactly("2");
            assertThat(failure(connection, "SELECT " + "(".repeat(5000) + "id" + ")".repeat(5000) + " FROM t")
                            .getSQLState())
                    .isEqualTo("HV090");
            assertThat(rows(connection, "SELECT " + "(".repeat(90) + "id" + ")".repeat(90) + " FROM t"))
                    .hasSize(2);
            assertThat(failure(connection, "SELECT id FROM t WHERE id IN (0" + ",0".repeat(500_000) + ")")
                            .getMessage())
                    .contains("at most 1000000 tokens");
            assertThat(failure(connection, "SELECT id FROM t" + " UNION SELECT id FROM t".repeat(500))
                            .getSQLState())
                    .isEqualTo("HV090");
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void tooManyRowsForAReadOnlyHomeNameTheLimit(Stage stage) throws SQLException {
        String query = "SELECT count(*) FROM many WHERE id <= 100000 AND md5(note) <> ''";
        try (Connection connection = stage.connect("fed.parameter_limit_mb=1")) {
            Answer.update(connection, "START TRANSACTION READ ONLY");
            SQLException error = failure(connection, query);
            assertThat(error.getSQLState()).isEqualTo("HV090");
            assertThat(error.getMessage()).contains("1 MB", "fed.parameter_limit_mb");
            Answer.update(connection, "ROLLBACK");
            assertThat(rows(connection, query)).containsExactly("100000");
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void pushdownCanBeTurnedOffOrListed(Stage stage, @TempDir Path folder) throws Exception {
        String explain = "EXPLAIN SELECT max(id) FROM t";
        Path list = Files.writeString(folder.resolve("pushdown.config"), "OPERATOR pg_catalog.=(integer,integer)\n");
        try (Connection on = stage.connect();
                Connection off = stage.connect("fed.pushdown=off");
                Connection listed =
                        stage.home.federate(stage.catalog(stage.remote, "pushdown_config '" + list + "'"))) {
            assertThat(rows(on, explain)).anyMatch(line -> line.contains("MAX("));
            for (Connection limited : List.of(off, listed)) {
                assertThat(rows(limited, explain)).noneMatch(line -> line.contains("MAX("));
                assertThat(rows(limited, "SELECT max(id) FROM t")).containsExactly("2");
            }
        }
    }
}
