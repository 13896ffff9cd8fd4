package org.fedjdbc.conformance.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Workers that take different rows of a small table do not wait for each other. */
class QueuesTest {
    private static final String FREE = "SELECT id FROM job WHERE taken = 0 ORDER BY id ";
    private static final List<String> CLAIMS = List.of(
            "UPDATE job SET taken = 1 WHERE id = (%s) RETURNING id",
            "UPDATE job SET taken = 1 WHERE id IN (%s) RETURNING id",
            "UPDATE job SET taken = 1 WHERE id = ANY (%s) RETURNING id",
            "UPDATE job SET taken = 1 WHERE id = ANY (ARRAY(%s)) RETURNING id",
            "UPDATE job SET taken = 1 FROM (%s) next WHERE job.id = next.id RETURNING job.id",
            "WITH next AS (%s) UPDATE job SET taken = 1 FROM next WHERE job.id = next.id RETURNING job.id",
            "WITH next AS MATERIALIZED (%s) UPDATE job SET taken = 1 WHERE id IN (SELECT id FROM next) RETURNING id",
            "DELETE FROM job WHERE id = (%s) RETURNING id",
            "DELETE FROM job WHERE id IN (%s) RETURNING id",
            "DELETE FROM job USING (%s) next WHERE job.id = next.id RETURNING job.id");

    private static Stage withJobs(Stage stage) {
        return stage.table("job", "id int PRIMARY KEY, taken int", "(1, 0), (2, 0), (3, 0), (4, 0)");
    }

    private static Connection worker(Stage stage) throws SQLException {
        Connection connection = stage.connect("fed.lock_timeout_ms=1000");
        connection.setAutoCommit(false);
        return connection;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "SQLSERVER"})
    void eachWorkerClaimsAJobOfItsOwn(Engine remote) throws SQLException {
        Stage stage = withJobs(new Stage(Engine.POSTGRESQL, remote));
        try (Connection first = worker(stage);
                Connection second = worker(stage)) {
            for (String claim : CLAIMS) {
                for (String end : List.of("LIMIT 1 FOR UPDATE SKIP LOCKED", "FOR UPDATE SKIP LOCKED LIMIT 1")) {
                    String sql = claim.formatted(FREE + end);
                    assertThat(rows(first, sql)).as(sql).containsExactly("1");
                    assertThat(rows(second, sql)).as(sql).containsExactly("2");

                    first.rollback();
                    second.rollback();
                }
            }
        }
    }

    @Test
    void aJoinWithTheHomeLocksOnlyTheRowsThatItMatches() throws SQLException {
        Stage stage = withJobs(new Stage(Engine.POSTGRESQL, Engine.MARIADB));
        stage.home.run("CREATE TABLE turn (worker int PRIMARY KEY, job int)", "INSERT INTO turn VALUES (1, 1), (2, 2)");
        try (Connection first = worker(stage);
                Connection second = worker(stage)) {
            String write = "UPDATE job SET taken = 1 WHERE id IN (SELECT job FROM turn WHERE worker = %d)";
            assertThat(update(first, write.formatted(1))).isOne();
            assertThat(update(second, write.formatted(2))).isOne();
            first.rollback();
            second.rollback();
            String read = "SELECT job.id FROM turn JOIN job ON job.id = turn.job WHERE worker = %d FOR UPDATE";
            assertThat(rows(first, read.formatted(2))).containsExactly("2");
            assertThat(rows(second, read.formatted(1))).containsExactly("1");
        }
    }

    @Test
    void aSmallWriteLocksOnlyTheRowsThatItJoinsOnAMySqlHome() throws SQLException {
        Stage stage = withJobs(new Stage(Engine.MARIADB, Engine.POSTGRESQL));
        stage.home.run(
                "CREATE TABLE owner (id int PRIMARY KEY, active int)",
                "INSERT INTO owner SELECT seq, 1 FROM " + Engine.sequence(400));
        try (Connection first = worker(stage);
                Connection second = worker(stage)) {
            update(first, "UPDATE owner SET active = 0 WHERE id = 399");
            assertThat(update(second, "UPDATE job JOIN owner USING (id) SET taken = 1 WHERE active = 1"))
                    .isEqualTo(4);
            assertThat(update(first, "INSERT INTO owner VALUES (401, 1)")).isOne();
        }
    }

    private static Stage withBacklog(Engine remote) {
        Stage stage = new Stage(Engine.POSTGRESQL, remote)
                .table(
                        "job",
                        "id int PRIMARY KEY, taken int, due int, loose int NOT NULL, urge int NOT NULL, name varchar(9)",
                        IntStream.rangeClosed(1, 200)
                                .mapToObj(id -> "(%d, 0, %s, %d, %d, 'n%03d')"
                                        .formatted(id, id == 7 ? null : 300 - id, 300 - id, 300 - id, id))
                                .collect(Collectors.joining(", ")));
        stage.remote.run("CREATE INDEX by_due ON job (taken, due)", "CREATE INDEX by_urge ON job (taken, urge)");
        return stage;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "CONNECTOR_J"})
    void noWorkerGoesWithoutWhateverTheOrder(Engine remote) throws SQLException {
        Map<String, String> claims = Map.of(
                "due", "200 199 198 197",
                "due DESC", "7 1 2 3",
                "due NULLS FIRST", "7 200 199 198",
                "loose", "200 199 198 197",
                "urge", "200 199 198 197",
                "urge DESC, id", "1 2 3 4",
                "id", "1 2 3 4",
                "name DESC", "200 199 198 197");
        Stage stage = withBacklog(remote);
        try (Connection first = worker(stage);
                Connection second = worker(stage)) {
            for (Map.Entry<String, String> claim : claims.entrySet()) {
                String sql = "SELECT id FROM job WHERE taken = 0 ORDER BY %s LIMIT 2 FOR UPDATE SKIP LOCKED"
                        .formatted(claim.getKey());
                List<String> taken = new ArrayList<>(rows(first, sql));
                taken.addAll(rows(second, sql));
                assertThat(String.join(" ", taken)).as(sql).isEqualTo(claim.getValue());
                assertThat(update(second, "DELETE FROM job WHERE id IN (" + sql.replace("LIMIT 2", "LIMIT 3") + ")"))
                        .as(sql)
                        .isEqualTo(3);
                first.rollback();
                second.rollback();
            }
        }
    }

    @Test
    void workersEmptyARankedQueueWithAKeyOfTwoColumns() throws Exception {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.MARIADB)
                .table("job", "site varchar(5), id int, taken int, due int");
        stage.remote.run(
                "ALTER TABLE job ADD PRIMARY KEY (site, id)",
                "INSERT INTO job SELECT CONCAT('s', seq % 2), seq DIV 2, 0, seq % 7 FROM " + Engine.sequence(60));
        Stage.inParallel(4, thread -> () -> {
            try (Connection connection = worker(stage);
                    PreparedStatement claim = connection.prepareStatement(
                            "SELECT site, id FROM job WHERE taken = ? ORDER BY due LIMIT ? FOR UPDATE SKIP LOCKED")) {
                claim.setInt(1, 0);
                claim.setInt(2, 3);
                for (int round = 0; round < 5; round++) {
                    List<String> jobs = rows(claim.executeQuery());
                    assertThat(jobs).hasSize(3);
                    for (String job : jobs) {
                        update(
                                connection,
                                "UPDATE job SET taken = taken + 1 WHERE site = '%s' AND id = %s"
                                        .formatted((Object[]) job.split("\\|")));
                    }
                    connection.commit();
                }
            }
            return null;
        });
        assertThat(stage.remote.rows("SELECT taken, count(*) FROM job GROUP BY taken"))
                .containsExactly("1|60");
    }

    @Test
    void anOrderThatAnIndexHasIsSentAsItIs() throws SQLException {
        try (Connection connection = withBacklog(Engine.MARIADB).connect()) {
            String explain = "EXPLAIN SELECT id FROM job WHERE taken = 0 ORDER BY %s LIMIT 2 FOR UPDATE SKIP LOCKED";
            for (String order : List.of("urge", "urge DESC, id DESC", "due NULLS FIRST")) {
                assertThat(rows(connection, explain.formatted(order)).toString())
                        .contains("SKIP LOCKED")
                        .doesNotContain("ROW_NUMBER");
            }
            assertThat(rows(connection, explain.formatted("due")).toString()).contains("ROW_NUMBER");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "SQLSERVER"})
    void aClaimThatWouldLockTheWholeQueueIsRefused(Engine remote) throws SQLException {
        try (Connection connection = withBacklog(remote)
                .declare("keyless", "taken int, due int, urge int", "table_name 'job'")
                .connect()) {
            String claim = "SELECT urge FROM keyless WHERE taken = 0 ORDER BY %s LIMIT 1 FOR UPDATE SKIP LOCKED";
            assertThat(rows(connection, claim.formatted("urge"))).containsExactly("100");
            assertThat(Stage.failure(connection, claim.formatted("due")).getMessage())
                    .contains("every row that it sorts");
        }
    }
}
