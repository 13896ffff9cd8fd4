package org.fedjdbc.conformance.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code CALL proc@server}. */
class RemoteCallsTest {
    static Stream<Stage> stages() {
        return Stage.crossed().peek(stage -> {
            stage.table("log", "id int PRIMARY KEY, note varchar(20)");
            if (stage.remote.engine().isMySql()) {
                stage.remote.run(
                        "CREATE PROCEDURE note(t varchar(20), n int, INOUT a int, OUT b varchar(30)) BEGIN INSERT INTO log VALUES (n, t); SET a = a + n, b = concat(t, '!'); END",
                        "CREATE PROCEDURE add_row(n int) INSERT INTO log VALUES (n, NULL)",
                        "CREATE PROCEDURE listing() SELECT id FROM log ORDER BY id",
                        "CREATE FUNCTION twice(n int) RETURNS int DETERMINISTIC RETURN 2 * n");
            } else {
                stage.remote.run(
                        "CREATE PROCEDURE note(t text, n int, INOUT a int, OUT b varchar) LANGUAGE plpgsql AS $$ BEGIN INSERT INTO log VALUES (n, t); a := a + n; b := t || '!'; END $$",
                        "CREATE PROCEDURE add_row(n int) LANGUAGE sql AS 'INSERT INTO log VALUES (n, NULL)'",
                        "CREATE FUNCTION listing() RETURNS SETOF int LANGUAGE sql AS 'SELECT id FROM log ORDER BY id'",
                        "CREATE FUNCTION twice(n int) RETURNS int RETURN 2 * n");
            }
        });
    }

    private static Connection linked(Stage stage) throws SQLException {
        return stage.home.federate(stage.catalog(stage.remote, "links 'true'"));
    }

    @ParameterizedTest
    @MethodSource("stages")
    void routinesGiveTheirValuesAndRows(Stage stage) throws SQLException {
        try (Connection connection = linked(stage);
                CallableStatement note = connection.prepareCall("CALL note@r('it''s', ?, ?, ?)");
                CallableStatement twice = connection.prepareCall("{? = call twice@r(?)}")) {
            note.registerOutParameter(2, Types.INTEGER);
            note.registerOutParameter(3, Types.VARCHAR);
            note.setInt(2, 10);
            for (int id = 1; id <= 2; id++) {
                note.setInt(1, id);
                note.execute();
                assertThat(List.of(note.getInt(2), note.getString(3))).containsExactly(10 + id, "it's!");
            }
            twice.registerOutParameter(1, Types.INTEGER);
            twice.setInt(2, 21);
            twice.execute();
            assertThat(twice.getInt(1)).isEqualTo(42);
            assertThat(Answer.rows(connection, "{call listing@r()}")).containsExactly("1", "2");
        }
        assertThat(stage.remote.rows("SELECT note FROM log")).containsExactly("it's", "it's");
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aCallIsPartOfTheTransaction(Stage stage) throws SQLException {
        try (Connection connection = linked(stage);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("CALL add_row@r(-1)");
            assertThat(Answer.rows(connection, "SELECT id FROM log")).containsExactly("-1");
            assertThat(Stage.failure(connection, "CALL add_row@r(-1)").getSQLState())
                    .startsWith("23");
            connection.rollback();
            connection.setReadOnly(true);
            assertThat(Answer.rows(connection, "CALL listing@r")).isEmpty();
        }
        assertThat(stage.remote.rows("SELECT id FROM log")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aBatchRunsEachCall(Stage stage) throws SQLException {
        try (Connection connection = linked(stage);
                PreparedStatement call = connection.prepareStatement("CALL add_row@r(?)")) {
            for (int id = 1; id <= 3; id++) {
                call.setInt(1, id);
                call.addBatch();
            }
            assertThat(call.executeBatch()).hasSize(3);
        }
        assertThat(stage.remote.rows("SELECT count(*) FROM log")).containsExactly("3");
    }

    @ParameterizedTest
    @MethodSource("stages")
    void callsNeedTheOptionAndPlainArguments(Stage stage) throws SQLException {
        try (Connection closed = stage.connect();
                Connection open = linked(stage);
                Connection frozen =
                        stage.home.federate(stage.catalog(stage.remote, "links 'true'", "updatable 'false'"))) {
            assertThat((Throwable) Stage.failure(closed, "CALL add_row@r(1)")).hasMessageContaining("links 'true'");
            assertThat((Throwable) Stage.failure(frozen, "CALL add_row@r(1)")).hasMessageContaining("updatable");
            assertThat((Throwable) Stage.failure(open, "CALL add_row@r(1 + 1)")).hasMessageContaining("only ?");
            assertThat((Throwable) Stage.failure(open, "CALL add_row@r(1); DELETE FROM log"))
                    .hasMessageContaining("of its own");
        }
        assertThat(stage.remote.rows("SELECT id FROM log")).isEmpty();
    }

    @Test
    void aCallThatLosesAConflictIsNotRunAgain() throws SQLException {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.MARIADB).table("log", "id int");
        stage.remote.run(
                "CREATE PROCEDURE half() BEGIN INSERT INTO log VALUES (1); COMMIT; SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213; END");
        try (Connection connection = linked(stage)) {
            assertThat(Stage.failure(connection, "CALL half@r()").getSQLState()).isEqualTo("40001");
            assertThat(Answer.rows(connection, "SELECT id FROM log")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void aLiteralTakesTheTypeOfItsParameter(Stage stage) throws SQLException {
        stage.remote.run("CREATE PROCEDURE dated(d date, n numeric, m numeric) "
                + (stage.remote.engine().isMySql()
                        ? "INSERT INTO log VALUES (n + m, d)"
                        : "LANGUAGE sql AS 'INSERT INTO log VALUES (n + m, d)'"));
        try (Connection connection = linked(stage);
                Statement statement = connection.createStatement()) {
            statement.execute("CALL dated@r('2024-02-29', 1e3, +1)");
        }
        assertThat(stage.remote.rows("SELECT * FROM log")).containsExactly("1001|2024-02-29");
    }
}
