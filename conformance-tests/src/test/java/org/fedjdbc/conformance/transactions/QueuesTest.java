package org.fedjdbc.conformance.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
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
}
