package org.fedjdbc.conformance.writes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes that are large enough to go in batches of several statements. */
class BulkWriteTest {
    private static final int ROWS = 5600;
    private static final String COLUMNS =
            "id int PRIMARY KEY, big bigint, amount decimal(30,4), ratio double precision, small real, flag boolean, "
                    + "word varchar(40), bytes bytea, born date, seen timestamp, clock time, stamped timestamptz";

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "CONNECTOR_J", "H2"})
    void everyTypeArrivesAndAFailureChangesNothing(Engine remote) throws SQLException {
        Stage stage = new Stage(Engine.POSTGRESQL, remote).table("t", COLUMNS + ", mark int");
        stage.remote.run("ALTER TABLE t ADD CHECK (id < 10000)", "ALTER TABLE t ALTER COLUMN mark SET DEFAULT 7");
        stage.home.run("CREATE TABLE h (" + COLUMNS + ")", """
                INSERT INTO h SELECT n, nullif(n %% 7, 0)::bigint << 60, nullif(n %% 5, 0) * -1234567890123456789.0001, n / 7e0::float8, n / 4.0, nullif(n %% 3, 2) = 1,
                  (ARRAY['', NULL, 'a''b\\?', 'é😀'])[n %% 4 + 1], decode('00ff5c27', 'hex'), date '2024-01-01' + n,
                  timestamp '2024-03-10 02:30:00.000001' + n * interval '1 s', time '23:00:00', timestamptz '2024-11-03 05:30:00+00' + n * interval '1 s'
                FROM generate_series(1, %d) n""".formatted(ROWS));
        String names = "id, big, amount, ratio, small, flag, word, bytes, born, seen, clock, stamped";
        try (Connection connection = stage.connect()) {
            assertThat(rows(connection, "EXPLAIN INSERT INTO t SELECT * FROM h"))
                    .anyMatch(line -> line.contains("rows stream"));
            assertThat(Stage.failure(connection, "INSERT INTO t (id) SELECT id + 4500 FROM h ORDER BY id")
                            .getSQLState())
                    .startsWith("23");
            assertThat(Stage.failure(connection, "INSERT INTO t (id, big) SELECT id, 1 / (5500 - id) FROM h")
                            .getSQLState())
                    .isEqualTo("22012");
            assertThat(Answer.update(connection, "INSERT INTO t SELECT * FROM h"))
                    .isEqualTo(ROWS);
            assertThat(rows(connection, "SELECT " + names + ", mark FROM t ORDER BY id"))
                    .isEqualTo(stage.home.rows("SELECT *, 7 FROM h ORDER BY id"));
        }
    }

    /** MariaDB's driver has sent the later statements of a batch by the time that one of them loses. */
    @Test
    void aDeadlockInABatchAppliesNothingTwice() throws Exception {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.MARIADB)
                .table("t", "id int PRIMARY KEY, n int", "(1, 0), (2, 0), (3, 0)")
                .manyRows(100);
        stage.remote.run("CREATE TABLE ballast (id bigint)");
        try (Connection rival = stage.remote.connect();
                Connection connection = stage.connect();
                PreparedStatement update = connection.prepareStatement("UPDATE t SET n = n + 1 WHERE id = ?")) {
            rival.setAutoCommit(false);
            // The server rolls back the transaction that has changed less.
            Answer.update(rival, "INSERT INTO ballast SELECT id FROM many");
            Answer.update(rival, "UPDATE t SET n = n + 10 WHERE id = 2");
            for (int id = 1; id <= 3; id++) {
                update.setInt(1, id);
                update.addBatch();
            }
            Stage.inParallel(2, thread -> () -> {
                if (thread == 0) {
                    return update.executeBatch();
                }
                Stage.eventually(() -> !stage.remote
                        .rows("SELECT 1 FROM information_schema.processlist WHERE info LIKE 'UPDATE%"
                                + stage.remote.name() + "%= 2)'")
                        .isEmpty());
                Answer.update(rival, "UPDATE t SET n = n + 10 WHERE id = 1");
                rival.commit();
                return null;
            });
            assertThat(stage.remote.rows("SELECT n FROM t ORDER BY id")).containsExactly("11", "11", "1");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MARIADB, 'numeric(9,2)', 1",
        "MARIADB, 'numeric(9,2)', 500",
        "MARIADB, double precision, 1",
        "CONNECTOR_J, real, 500",
        "H2, 'numeric(9,2)', 1"
    })
    void aServerWithoutNaNRefusesIt(Engine remote, String type, int count) throws SQLException {
        Stage stage = new Stage(Engine.POSTGRESQL, remote).table("t", "v " + type);
        stage.home.run("CREATE TABLE h AS SELECT 'NaN'::%s AS v FROM generate_series(1, %d)".formatted(type, count));
        try (Connection connection = stage.connect()) {
            assertThat(Stage.failure(connection, "INSERT INTO t SELECT v FROM h")
                            .getSQLState())
                    .startsWith("22");
            assertThat(stage.remote.rows("SELECT v FROM t")).isEmpty();
        }
    }

    @Test
    void aThousandRowsMayReferToEachOther() throws SQLException {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.POSTGRESQL).table("t", "id int PRIMARY KEY, parent int");
        stage.remote.run("ALTER TABLE t ADD FOREIGN KEY (parent) REFERENCES t");
        try (Connection connection = stage.connect()) {
            assertThat(Answer.update(connection, "INSERT INTO t SELECT n, 1000 FROM generate_series(1, 1000) n"))
                    .isEqualTo(1000);
        }
    }

    @Test
    void aRefusedRowUndoesWhatTheStatementsFunctionsWrote() throws SQLException {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.MARIADB).table("t", "id int PRIMARY KEY");
        stage.home.run(
                "CREATE TABLE log (id int)",
                "CREATE FUNCTION logged(i int) RETURNS int LANGUAGE sql AS 'INSERT INTO log VALUES (i) RETURNING id'");
        try (Connection connection = stage.connect()) {
            assertThat(Stage.failure(connection, "INSERT INTO t VALUES (logged(1)), (logged(1))")
                            .getSQLState())
                    .isEqualTo("23505");
            assertThat(Answer.update(connection, "INSERT INTO t VALUES (logged(2))"))
                    .isEqualTo(1);
            assertThat(stage.home.rows("SELECT id FROM log")).containsExactly("2");
        }
    }
}
