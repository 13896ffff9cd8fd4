package org.fedjdbc.conformance.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What EXPLAIN shows, and the controls that change it. */
class ExplainTest {
    static Stream<Stage> stages() {
        return Stage.crossed().map(stage -> stage.table("t", "id int PRIMARY KEY, v int", "(1, 1), (2, 4), (3, 9)"));
    }

    private static String explain(Connection connection, String rest) throws SQLException {
        return String.join("\n", rows(connection, "EXPLAIN " + rest));
    }

    @ParameterizedTest
    @MethodSource("stages")
    void analyzeAddsCostsAndVerboseTheRemotesPlan(Stage stage) throws SQLException {
        String query = "SELECT id FROM t WHERE id > 1 AND sqrt(v) = 2";
        try (Connection connection = stage.connect()) {
            assertThat(explain(connection, query))
                    .contains("Home: ", "Fragment 1 on server r", "Remote SQL: ", "only the home can compute sqrt")
                    .doesNotContain("Actual", "Remote plan");
            assertThat(explain(connection, "ANALYZE " + query))
                    .contains("Actual: 2 rows in", "Total: 1 row in")
                    .doesNotContain("Remote plan");
            assertThat(explain(connection, "VERBOSE " + query))
                    .containsPattern("Remote plan:\n.*(cost=|select_type=)")
                    .doesNotContain("Actual");
            assertThat(explain(connection, "(ANALYZE, VERBOSE) " + query)).contains("Actual: 2 rows", "Remote plan:");

            explain(connection, "DELETE FROM t");
            assertThat(explain(connection, "ANALYZE DELETE FROM t WHERE id > 1"))
                    .contains("Total: 2 rows");
            assertThat(stage.remote.rows("SELECT id FROM t")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void analyzeOfATableRefreshesWhatPlansRestOn(Stage stage) throws SQLException {
        String query = "SELECT v FROM t ORDER BY v LIMIT 1";
        try (Connection connection = stage.connect()) {
            String whileNullable = explain(connection, query);
            stage.remote.run(
                    stage.remote.engine().isMySql()
                            ? "ALTER TABLE t MODIFY v int NOT NULL"
                            : "ALTER TABLE t ALTER v SET NOT NULL");
            assertThat(whileNullable).contains("NULL");
            assertThat(explain(connection, query)).isEqualTo(whileNullable);
            update(connection, stage.home.engine().isMySql() ? "ANALYZE TABLE t" : "ANALYZE t");
            assertThat(explain(connection, query)).doesNotContain("NULL");
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void onlyWhatTheConfigListsIsPushed(Stage stage, @TempDir Path folder) throws Exception {
        Path list = Files.writeString(
                folder.resolve("pushdown.config"),
                "# Ours\r\nROUTINE pg_catalog.max(integer)\r\nOPERATOR pg_catalog.=(integer,integer)\r\n");
        try (Connection connection =
                stage.home.federate(stage.catalog(stage.remote, "pushdown_config '" + list + "'"))) {
            assertThat(explain(connection, "ANALYZE SELECT id FROM t WHERE v = 4"))
                    .contains("Actual: 1 row ");
            assertThat(explain(connection, "ANALYZE SELECT max(v) FROM t")).contains("Actual: 1 row ");
            assertThat(explain(connection, "ANALYZE SELECT id FROM t WHERE v > 4"))
                    .contains("Actual: 3 rows", "Total: 1 row ", "pushdown_config");
            assertThat(explain(connection, "ANALYZE SELECT min(v) FROM t")).contains("Actual: 3 rows");
        }
    }
}
