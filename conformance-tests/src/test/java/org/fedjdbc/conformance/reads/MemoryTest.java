package org.fedjdbc.conformance.reads;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Results and writes that are larger than the heap pass through it, whether their rows are many or wide. */
class MemoryTest {
    private static final String HEAP = "32m";
    private static final long STREAMED = 600_000;
    private static final long MOVED = 200_000;
    /** Of so many rows, the last {@link #WIDE} have 100 KB each. */
    private static final long MIXED = 1500;

    private static final long WIDE = 230;
    private static final long HUGE = 14;

    static Stream<Stage> stages() {
        return Stage.crossed();
    }

    @ParameterizedTest
    @MethodSource("stages")
    void manyRows(Stage stage) throws Exception {
        stage.manyRows(STREAMED).table("target", "id bigint, note varchar(30)");
        stage.home.run("CREATE TABLE h (id bigint, note varchar(30))");
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("SELECT id, note FROM many", STREAMED);
        counts.put("INSERT INTO h SELECT id, note FROM many LIMIT " + MOVED, MOVED);
        counts.put("INSERT INTO target SELECT id, note FROM h", MOVED);
        run(stage, counts);
        assertThat(stage.remote.rows("SELECT count(*) FROM target")).containsExactly(String.valueOf(MOVED));
    }

    @ParameterizedTest
    @MethodSource("stages")
    void wideRows(Stage stage) throws Exception {
        stage.manyRows(MIXED)
                .declare("mixed", "id bigint, body " + text(stage.home), "")
                .declare("huge", "id bigint, body " + text(stage.home), "")
                .declare("target", "id bigint, body " + text(stage.home), "")
                .remote
                .run(
                        "CREATE VIEW mixed AS SELECT id, repeat('x', CASE WHEN id > %d THEN 100000 ELSE 1 END) AS body FROM many"
                                .formatted(MIXED - WIDE),
                        "CREATE VIEW huge AS SELECT id, repeat('x', 1800000) AS body FROM many WHERE id <= " + HUGE,
                        "CREATE TABLE target (id bigint PRIMARY KEY, body " + text(stage.remote) + ")");
        stage.home.run("CREATE TABLE h (id bigint PRIMARY KEY, body " + text(stage.home) + ")");
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("SELECT id, body FROM huge", HUGE);
        counts.put("SELECT id, body FROM mixed", MIXED);
        counts.put("SELECT id, body FROM mixed ORDER BY id DESC LIMIT " + WIDE, WIDE);
        counts.put("INSERT INTO h SELECT id, body FROM mixed", MIXED);
        counts.put("INSERT INTO target SELECT id, body FROM h ORDER BY id", MIXED);
        counts.put(
                stage.home.engine().isMySql()
                        ? "UPDATE target t JOIN h ON h.id = t.id SET t.body = concat(t.body, left(h.body, 1))"
                        : "UPDATE target t SET body = t.body || left(h.body, 1) FROM h WHERE h.id = t.id RETURNING t.id",
                MIXED);
        run(stage, counts);
        assertThat(stage.remote.rows("SELECT sum(length(body)) FROM target"))
                .containsExactly(String.valueOf(WIDE * 100_001 + (MIXED - WIDE) * 2));
    }

    private static String text(Store store) {
        return store.engine().isMySql() ? "longtext" : "text";
    }

    /** @param counts for each statement in turn, the rows that it returns or changes */
    private static void run(Stage stage, Map<String, Long> counts) throws Exception {
        Process process = Stage.start(
                HEAP,
                RowCounter.class,
                Stream.concat(Stream.of(stage.home.federatedUrl(stage.catalog(stage.remote))), counts.keySet().stream())
                        .toArray(String[]::new));
        List<String> output =
                process.inputReader(StandardCharsets.UTF_8).lines().toList();
        assertThat(process.waitFor()).as("%s", output).isZero();
        assertThat(output)
                .endsWith(counts.values().stream().map(String::valueOf).toArray(String[]::new));
    }

    static final class RowCounter {
        public static void main(String[] arguments) throws SQLException {
            try (Connection connection = DriverManager.getConnection(arguments[0]);
                    Statement statement = connection.createStatement()) {
                statement.setFetchSize(1);
                for (int i = 1; i < arguments.length; i++) {
                    long count = 0;
                    if (statement.execute(arguments[i])) {
                        for (ResultSet result = statement.getResultSet(); result.next(); ) {
                            count++;
                        }
                    } else {
                        count = statement.getUpdateCount();
                    }
                    System.out.println(count);
                }
            }
        }
    }
}
