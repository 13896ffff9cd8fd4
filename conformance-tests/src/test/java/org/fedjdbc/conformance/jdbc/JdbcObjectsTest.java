package org.fedjdbc.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.fedjdbc.FedDataSource;
import org.fedjdbc.FedDriver;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What surrounds the rows: descriptions, warnings, and the life of a connection. */
class JdbcObjectsTest {
    /** The home has a plain table of the same name to compare with. */
    private static final String HIDING = "fed.hidden_tables=allow";

    private static final String COLUMNS =
            "id int PRIMARY KEY, amount decimal(8,2), word varchar(40) NOT NULL, seen timestamp";

    /** The home has a plain {@code t} too, which the foreign one hides. */
    private static final List<Stage> STAGES = Stream.concat(
                    Stage.crossed(),
                    Stream.of(
                            new Stage(Engine.CONNECTOR_J, Engine.MARIADB), new Stage(Engine.DUCKDB, Engine.POSTGRESQL)))
            .map(stage -> {
                stage.home.run(
                        "CREATE TABLE t (" + stage.home.engine().spell(COLUMNS) + ")",
                        "CREATE TABLE h (id bigint)",
                        "INSERT INTO h VALUES (1)");
                return stage.table("t", COLUMNS, "(1, 1.50, 'a', NULL)").slowView(20);
            })
            .toList();

    static List<Stage> stages() {
        return STAGES;
    }

    static List<Stage> servers() {
        return STAGES.subList(0, 2);
    }

    @ParameterizedTest
    @MethodSource("stages")
    void parametersAreDescribedAsForAPlainTable(Stage stage) throws Exception {
        try (Relay relay = new Relay(stage.remote);
                Connection federated = stage.connect(relay, HIDING);
                Connection bare = stage.home.connect()) {
            for (boolean autoCommit : List.of(true, false)) {
                federated.setAutoCommit(autoCommit);
                for (String sql : List.of(
                        "SELECT word FROM t JOIN h ON h.id = t.id WHERE t.amount > ? AND h.id = ? AND seen < ? LIMIT ?",
                        "INSERT INTO t VALUES (?, ?, ?, ?)",
                        "UPDATE t SET seen = ? WHERE t.id = ?",
                        "UPDATE t x SET amount = ? WHERE x.id IN (SELECT * FROM (SELECT id FROM t WHERE seen = ? LIMIT 9) s)",
                        "DELETE FROM h WHERE id IN (SELECT id FROM t WHERE amount = ?)")) {
                    ParameterMetaData wanted = bare.prepareStatement(sql).getParameterMetaData();
                    ParameterMetaData got = federated.prepareStatement(sql).getParameterMetaData();
                    assertThat(got.getParameterCount()).isEqualTo(wanted.getParameterCount());
                    for (int i = 1; i <= wanted.getParameterCount(); i++) {
                        assertThat(answers(ParameterMetaData.class, got, i))
                                .as("%d of %s", i, sql)
                                .isEqualTo(answers(ParameterMetaData.class, wanted, i));
                    }
                }
            }
            assertThat(relay.connectionsMade()).isZero();
        }
    }

    @Test
    void parametersThatTheHomeCannotDescribeLeaveTheTransactionAlone() throws SQLException {
        try (Connection connection = STAGES.get(0).connect(HIDING)) {
            connection.setAutoCommit(false);
            ParameterMetaData described =
                    connection.prepareStatement("UPDATE t SET nope = ?").getParameterMetaData();
            assertThat(described.getParameterType(1)).isEqualTo(Types.OTHER);
            assertThatThrownBy(() -> described.getParameterType(2)).hasMessageContaining("no parameter 2");
            assertThat(Answer.rows(connection, "SELECT word FROM t")).containsExactly("a");
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void resultsAreDescribedAsForAPlainTable(Stage stage) throws Exception {
        SoftAssertions softly = new SoftAssertions();
        try (Connection federated = stage.connect(HIDING);
                Connection bare = stage.home.connect()) {
            for (String sql : List.of(
                    "SELECT id, amount AS total, word, seen FROM t",
                    "SELECT t.*, h.id AS own FROM t JOIN h ON h.id = t.id")) {
                ResultSetMetaData wanted =
                        bare.createStatement().executeQuery(sql).getMetaData();
                for (ResultSetMetaData got : List.of(
                        federated.createStatement().executeQuery(sql).getMetaData(),
                        federated.prepareStatement(sql).getMetaData())) {
                    for (int i = 1; i <= wanted.getColumnCount(); i++) {
                        Map<String, String> own = answers(ResultSetMetaData.class, wanted, i);
                        // Such a result cannot be updated.
                        own.keySet().removeIf(name -> name.matches(".*(Writable|ReadOnly)"));
                        softly.assertThat(answers(ResultSetMetaData.class, got, i))
                                .as("%d of %s", i, sql)
                                .containsAllEntriesOf(own);
                    }
                }
            }
        }
        softly.assertAll();
    }

    /** What each method that takes a position says. */
    private static <T> Map<String, String> answers(Class<T> type, T subject, int position)
            throws IllegalAccessException {
        Map<String, String> answers = new TreeMap<>();
        for (Method method : type.getDeclaredMethods()) {
            try {
                if (method.getParameterCount() == 1) {
                    answers.put(method.getName(), String.valueOf(method.invoke(subject, position)));
                }
            } catch (InvocationTargetException e) {
                answers.put(method.getName(), "fails");
            }
        }
        return answers;
    }

    @Test
    void arraysAreWrittenReadAndSearched() throws SQLException {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.POSTGRESQL).table("t", "id int PRIMARY KEY, tags text[]");
        try (Connection connection = stage.connect(HIDING);
                PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (1, ?)");
                PreparedStatement query = connection.prepareStatement("SELECT tags FROM t WHERE id = ANY (?)")) {
            String[] tags = {"a,\"b", null};
            insert.setArray(1, connection.createArrayOf("text", tags));
            insert.executeUpdate();
            query.setArray(1, connection.createArrayOf("int4", new Integer[] {1, 2}));
            assertThat(Jdbc.rows(query.executeQuery(), row -> row.getArray(1).getArray()))
                    .containsExactly((Object) tags);
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void theHomesWarningsAreShownAndCleared(Stage stage) throws SQLException {
        boolean mysql = stage.home.engine().isMySql();
        if (!mysql) {
            stage.home.run(
                    "CREATE FUNCTION noisy(t text) RETURNS int LANGUAGE plpgsql AS 'BEGIN RAISE WARNING ''odd %'', t; RETURN 0; END'");
        }
        try (Connection connection = stage.connect(HIDING);
                Statement statement = connection.createStatement()) {
            statement.executeQuery(mysql ? "SELECT CAST(word AS SIGNED) FROM t" : "SELECT noisy(word) FROM t");
            assertThat((Throwable) statement.getWarnings()).hasMessageContaining(mysql ? "'a'" : "odd a");
            statement.clearWarnings();
            assertThat((Throwable) statement.getWarnings()).isNull();
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void aConnectionIsValidWithoutItsServersAndAbortStopsThem(Stage stage) throws Exception {
        try (Relay relay = new Relay(stage.remote);
                Connection connection = stage.connect(relay, HIDING)) {
            Answer.rows(connection, "SELECT id FROM t");
            relay.cut();
            assertThat(connection.isValid(1)).isTrue();
            assertThatThrownBy(() -> connection.abort(null)).isInstanceOf(SQLException.class);

            CompletableFuture<SQLException> query =
                    CompletableFuture.supplyAsync(() -> Stage.failure(connection, "SELECT id FROM slow"));
            Stage.eventually(() -> relay.connectionsMade() == 2);
            connection.abort(Runnable::run);
            assertThat((Throwable) query.get(10, TimeUnit.SECONDS)).isNotNull();
            assertThat(connection.isValid(1)).isFalse();
            Stage.eventually(() -> relay.connectionsOpen() == 0);
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void bareNamesFollowTheCurrentSchema(Stage stage) throws SQLException {
        boolean mysql = stage.home.engine().isMySql();
        String other = mysql ? Store.create(stage.home.engine()).name() : "other";
        stage.home.run(
                "CREATE SCHEMA IF NOT EXISTS " + other, "CREATE TABLE u (word text)", "INSERT INTO u VALUES ('home')");
        try (Connection connection = stage.home.federate(stage.catalog(stage.remote)
                + "CREATE FOREIGN TABLE %s.u (word text) SERVER r OPTIONS (%s '%s', table_name 't');"
                        .formatted(other, mysql ? "schema_name" : "dbname", mysql ? "public" : stage.remote.name()))) {
            assertThat(Answer.rows(connection, "SELECT word FROM u")).containsExactly("home");
            connection.setCatalog(mysql ? other : connection.getCatalog());
            connection.setSchema(other);
            assertThat(Answer.rows(connection, "SELECT word FROM u")).containsExactly("a");
        }
    }

    @Test
    void propertiesAreTheDriversOwnAndTheHomes() throws SQLException {
        assertThat(new FedDriver()
                        .getPropertyInfo("jdbc:fed:postgresql://db/app?fed.catalog=c.sql&sslmode=require", null))
                .extracting(info -> info.name + "=" + info.value)
                .contains("fed.catalog=c.sql", "fed.pushdown=on", "sslmode=require");
        assertThat(new FedDriver().getPropertyInfo("jdbc:fed:absent://db", null))
                .isNotEmpty()
                .allMatch(info -> info.name.startsWith("fed."));
    }

    @Test
    void theDataSourceIsABean(@TempDir Path folder) throws Exception {
        Stage stage = STAGES.get(0);
        Map<String, String> properties = Map.of(
                "url", stage.home.with(HIDING).url().replace("jdbc:", "jdbc:fed:"),
                "catalogFile",
                        Files.writeString(folder.resolve("catalog.sql"), stage.catalog(stage.remote))
                                .toString());
        FedDataSource source = new FedDataSource();
        for (PropertyDescriptor property :
                Introspector.getBeanInfo(FedDataSource.class).getPropertyDescriptors()) {
            if (properties.containsKey(property.getName())) {
                property.getWriteMethod().invoke(source, properties.get(property.getName()));
            }
        }
        try (Connection connection = source.getConnection()) {
            assertThat(Answer.rows(connection, "SELECT word FROM t")).containsExactly("a");
        }
    }
}
