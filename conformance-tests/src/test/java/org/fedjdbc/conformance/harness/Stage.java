package org.fedjdbc.conformance.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A home and one remote server, {@code r}, for a test that needs tables of its own. */
public final class Stage {
    public final Store home;
    public final Store remote;
    private final StringBuilder tables = new StringBuilder();

    public Stage(Engine home, Engine remote) {
        this.home = Store.create(home);
        this.remote = Store.create(remote);
    }

    /** Each server home with a remote of the other kind. */
    public static Stream<Stage> crossed() {
        return Stream.of(new Stage(Engine.POSTGRESQL, Engine.MARIADB), new Stage(Engine.MARIADB, Engine.POSTGRESQL));
    }

    /** A table that is declared as it is. */
    public Stage table(String name, String columns, String... rows) {
        remote.run("CREATE TABLE %s (%s)".formatted(name, remote.engine().spell(columns)));
        Stream.of(rows).forEach(row -> remote.run("INSERT INTO " + name + " VALUES " + row));
        return declare(name, home.engine().spell(columns), "");
    }

    public Stage declare(String name, String columns, String options) {
        tables.append("CREATE FOREIGN TABLE %s (%s) SERVER r%s;\n"
                .formatted(name, columns, options.isEmpty() ? "" : " OPTIONS (" + options + ")"));
        return this;
    }

    /** A view, {@code slow}, whose one row takes this long. */
    public Stage slowView(int seconds) {
        remote.run("CREATE VIEW slow AS SELECT "
                + (remote.engine().isMySql() ? "1 + SLEEP(%d) AS id" : "1 AS id FROM pg_sleep(%d)").formatted(seconds));
        return declare("slow", "id int", "");
    }

    /** A view, {@code many}, with the columns id and note. */
    public Stage manyRows(long count) {
        remote.run("CREATE VIEW many AS "
                + (remote.engine().isMySql()
                        ? "SELECT CAST(seq AS SIGNED) AS id, CONCAT('row ', seq) AS note FROM " + Engine.sequence(count)
                        : "SELECT id::bigint, 'row ' || id AS note FROM (SELECT generate_series(1, " + count
                                + ") AS id) s"));
        return declare("many", "id bigint, note varchar(30)", "");
    }

    public String catalog(Store server, String... options) {
        return server.asServer("r", options) + tables;
    }

    public Connection connect(String... settings) throws SQLException {
        return home.federate(catalog(remote), settings);
    }

    public Connection connect(Relay relay, String... settings) throws SQLException {
        return home.federate(catalog(remote.through(relay)), settings);
    }

    public static SQLException failure(Connection connection, String sql) {
        SQLException error = catchThrowableOfType(SQLException.class, () -> {
            try (Statement statement = connection.createStatement()) {
                if (statement.execute(sql)) {
                    Answer.rows(statement.getResultSet());
                }
            }
        });
        assertThat((Throwable) error).as("the error of %s", sql).isNotNull();
        return error;
    }

    /** Waits for something that happens by itself soon. */
    public static void eventually(Callable<Boolean> condition) throws Exception {
        for (int waited = 0; !condition.call(); waited++) {
            assertThat(waited).as("the condition holds within 15 s").isLessThan(300);
            Thread.sleep(50);
        }
    }

    /** Runs a class's main method in a JVM of its own, which is quick to start. */
    public static Process start(String heap, Class<?> main, String... arguments) throws IOException {
        return start(List.of("-Xmx" + heap, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), main, arguments);
    }

    public static Process start(List<String> options, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    /** Runs the task on several threads at once, and fails if any does. */
    public static void inParallel(int threads, IntFunction<Callable<?>> task) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<?> each :
                    IntStream.range(0, threads).mapToObj(task).map(pool::submit).toList()) {
                each.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }

    @Override
    public String toString() {
        return home.engine() + " over " + remote.engine();
    }
}
