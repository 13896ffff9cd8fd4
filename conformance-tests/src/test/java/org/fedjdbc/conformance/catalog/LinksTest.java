package org.fedjdbc.conformance.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Cli;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code table@server}, and the other syntax that comes from Oracle. */
class LinksTest {
    static Stream<Stage> stages() {
        return Stream.concat(Stage.crossed(), Stream.of(new Stage(Engine.DUCKDB, Engine.MARIADB)))
                .map(stage -> stage.table("t", "id int PRIMARY KEY, n int", "(1, 10), (2, 20), (3, 30)"));
    }

    private static Connection linked(Stage stage) throws SQLException {
        return stage.home.federate(stage.catalog(stage.remote, "links 'true'"));
    }

    @ParameterizedTest
    @MethodSource("stages")
    void readsJoinsAndWritesAnUndeclaredTable(Stage stage) throws SQLException {
        stage.remote.run("CREATE TABLE u (id int PRIMARY KEY, name varchar(9))");
        stage.home.run("CREATE TABLE u (id int)", "INSERT INTO u VALUES (2), (3)");
        String schema = stage.remote.engine().isMySql() ? stage.remote.name() : "public";
        try (Connection fed = linked(stage)) {
            assertThat(Answer.update(fed, "INSERT INTO u@r VALUES (1, 'a'), (2, 'b')"))
                    .isEqualTo(2);
            assertThat(Answer.update(fed, "INSERT INTO u@r (id, name) SELECT id + 1, 'c' FROM u WHERE id = 2"))
                    .isEqualTo(1);
            assertThat(Answer.rows(fed, "SELECT l.name FROM u JOIN " + schema + ".u@r l ON l.id = u.id ORDER BY 1"))
                    .containsExactly("b", "c");
            assertThat(Answer.rows(fed, "WITH u AS (SELECT 9 AS id) SELECT u.name FROM u@R WHERE u.id = 1"))
                    .containsExactly("a");
            assertThat(String.join(" ", Answer.rows(fed, "EXPLAIN SELECT sum(n) FROM u@r JOIN t ON t.id = u.id")))
                    .containsIgnoringCase("sum(")
                    .contains("JOIN");
            assertThat(Answer.rows(fed, "SELECT count(*) FROM (SELECT id FROM u@r UNION ALL SELECT id FROM u) x"))
                    .containsExactly("5");
            assertThat(Answer.update(fed, "UPDATE u@r SET name = reverse(concat(u.name, 'x')) WHERE id = 1"))
                    .isEqualTo(1);
            assertThat(Answer.update(fed, "DELETE FROM u@r WHERE id IN (SELECT h.id FROM u h)"))
                    .isEqualTo(2);
            assertThat(stage.remote.rows("SELECT * FROM u")).containsExactly("1|xa");
            assertThat(Answer.rows(fed, "SELECT count(*) FROM u")).containsExactly("2");
            assertThat(Stage.failure(fed, "SELECT * FROM nothing@r").getSQLState())
                    .isEqualTo("HV00R");
            assertThat((Throwable) Stage.failure(fed, "SELECT * FROM t@rr")).hasMessageContaining("no server \"rr\"");
            assertThat((Throwable) Stage.failure(fed, "DROP TABLE u@r")).hasMessageContaining("DROP cannot be used");
        }
        try (Connection fed = stage.connect()) {
            assertThat((Throwable) Stage.failure(fed, "SELECT * FROM t@r")).hasMessageContaining("links 'true'");
        }
    }

    @Test
    void otherUsesOfTheSignAreTheHomes() throws SQLException {
        try (Connection fed = linked(new Stage(Engine.MARIADB, Engine.H2))) {
            Answer.update(fed, "SET@r = 5");
            assertThat(Answer.rows(fed, "SELECT@r, 'a@r' FROM dual WHERE@r > 1"))
                    .containsExactly("5|a@r");
            for (String sql : List.of(
                    "REVOKE SELECT ON none.* FROM nobody@r",
                    "RENAME USER nobody@r TO somebody@r",
                    "SHOW GRANTS FOR nobody@r")) {
                assertThat(Stage.failure(fed, sql).getErrorCode()).as(sql).isPositive();
            }
        }
        try (Connection fed = linked(new Stage(Engine.POSTGRESQL, Engine.H2))) {
            assertThat(Answer.rows(fed, "SELECT@r, a@>a, 1 IS DISTINCT FROM@r FROM (SELECT -1 AS r, ARRAY[1] AS a) x"))
                    .containsExactly("1|true|false");
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void minusIsExceptAndAsOfIsNeverDropped(Stage stage) throws SQLException {
        for (String setting : List.of("fed.pushdown=on", "fed.pushdown=off")) {
            try (Connection fed = stage.home.federate(stage.catalog(stage.remote, "links 'true'"), setting)) {
                assertThat(Answer.rows(fed, "SELECT id FROM t MINUS SELECT id FROM t@r WHERE id > 1"))
                        .containsExactly("1");
                assertThat(Answer.rows(fed, "(SELECT id FROM t) minus (SELECT 1) ORDER BY 1"))
                        .containsExactly("2", "3");
                assertThat(Answer.rows(fed, "SELECT minus.id minus FROM t minus WHERE id = 1"))
                        .containsExactly("1");
                for (String sql : List.of(
                        "SELECT * FROM t AS OF SCN 5",
                        "SELECT 1 FROM t MINUS SELECT 1 FROM t@r AS OF TIMESTAMP SYSTIMESTAMP - INTERVAL '1' DAY x",
                        "SELECT * FROM t AS OF SCN 5; SELECT 1",
                        "SELECT * FROM t AS OF SCN (SELECT 1)",
                        "SELECT * FROM t AS OF SCN 1 || evil()",
                        "SELECT * FROM t x AS OF SCN 5",
                        "INSERT INTO t SELECT id + 9, n FROM t AS OF SCN 5",
                        "UPDATE t SET n = 0 WHERE id IN (SELECT id FROM t AS OF SCN 5)",
                        "DELETE FROM t AS OF SCN 5")) {
                    SQLException refusal = Stage.failure(fed, sql);
                    assertThat(refusal.getSQLState() + refusal.getMessage())
                            .as(sql)
                            .startsWith("HV000")
                            .contains("AS OF");
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "DUCKDB"})
    void asOfReachesOracle(Engine engine) throws SQLException {
        Store home = Store.create(engine).run("CREATE TABLE h (id int)");
        String catalog = Store.standIn("flashback_" + engine)
                        .run("CREATE TABLE t (id NUMBER(9) PRIMARY KEY, n NUMBER(9))")
                        .asServer("r")
                + "CREATE FOREIGN TABLE t (id int, n int) SERVER r;";
        try (Connection fed = home.federate(catalog);
                Connection unpushed = home.federate(catalog, "fed.pushdown=off")) {
            assertThat(plan(
                            fed,
                            "SELECT id FROM t AS OF TIMESTAMP systimestamp - INTERVAL '5' MINUTE a WHERE n = ? MINUS SELECT id FROM t AS OF SCN ? + 1",
                            1,
                            2L))
                    .contains("AS OF TIMESTAMP (SYSTIMESTAMP - INTERVAL '5' MINUTE)", " MINUS ", "AS OF SCN (? + 1)");
            for (Connection each : List.of(fed, unpushed)) {
                String plan = plan(
                        each,
                        "SELECT t.n FROM t AS OF TIMESTAMP to_timestamp(?, 'YYYY-MM-DD'), h WHERE h.id = t.id AND h.id > ?",
                        "2024-01-01",
                        0);
                assertThat(plan).contains("AS OF TIMESTAMP (TO_TIMESTAMP ( ? , 'YYYY-MM-DD' ))");
                assertThat(plan.lines())
                        .filteredOn(line -> line.contains("AS OF"))
                        .allMatch(line -> line.contains("\"T\""));
                assertThat(plan(
                                each,
                                "INSERT INTO t SELECT * FROM t AS OF TIMESTAMP ?",
                                Timestamp.valueOf("2024-01-01 10:00:00")))
                        .contains("AS OF TIMESTAMP (?)");
            }
        }
        assertThat(Cli.run(home, catalog, "explain", "--offline", "SELECT n FROM t AS OF SCN ?")
                        .out())
                .contains("AS OF SCN (?)");
    }

    private static String plan(Connection fed, String sql, Object... parameters) {
        Answer answer = Answer.of(fed, "EXPLAIN " + sql, List.of(parameters));
        return answer.message() + String.join("\n", answer.rows());
    }
}
