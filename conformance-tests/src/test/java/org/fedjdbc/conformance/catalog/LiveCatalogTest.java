package org.fedjdbc.conformance.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Changes to the catalog while connections are open. */
class LiveCatalogTest {
    private static final String TABLE = "CREATE FOREIGN TABLE t (id int) SERVER r;";

    @TempDir
    Path folder;

    private static Store holding(Engine engine, int id) {
        return Store.create(engine).run("CREATE TABLE t (id int)", "INSERT INTO t VALUES (" + id + ")");
    }

    private Path file() {
        return folder.resolve("catalog.sql");
    }

    /** The home's table of the same name shows when the catalog has none. */
    private Connection connect(Store home, String... settings) throws SQLException {
        return DriverManager.getConnection(home.federatedUrl(
                        "",
                        Stream.concat(Stream.of(settings), Stream.of("fed.hidden_tables=allow"))
                                .toArray(String[]::new))
                .replaceFirst("fed.catalog=[^&;]*", Matcher.quoteReplacement("fed.catalog=" + file())));
    }

    @Test
    void anEditIsPickedUpUnderAFloodOfStatements() throws Exception {
        String server = holding(Engine.POSTGRESQL, 2).asServer("r");
        Files.writeString(file(), server);
        try (Connection fed = connect(holding(Engine.POSTGRESQL, 1))) {
            for (int i = 0; i < 20_000; i++) {
                fed.prepareStatement("SELECT 1").close();
            }
            Files.writeString(file(), server + TABLE);
            Thread.sleep(2);
            assertThat(Answer.rows(fed, "SELECT id FROM t")).containsExactly("2");
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Engine#homes")
    void anEditIsPickedUpBetweenTransactions(Engine engine) throws Exception {
        Store home = holding(engine, 1);
        String first = holding(Engine.POSTGRESQL, 2).asServer("r");
        String second = holding(Engine.MARIADB, 3).asServer("r");
        Files.writeString(file(), first);
        try (Connection fed = connect(home);
                PreparedStatement query = fed.prepareStatement("SELECT id FROM t WHERE id > ?")) {
            query.setInt(1, 0);
            query.setQueryTimeout(20);
            fed.setAutoCommit(false);
            assertThat(Answer.rows(query.executeQuery())).containsExactly("1");
            Files.writeString(file(), first + TABLE);
            assertThat(Answer.rows(query.executeQuery())).containsExactly("1");
            fed.commit();
            assertThat(Answer.rows(query.executeQuery())).containsExactly("2");
            fed.setAutoCommit(true);
            Files.writeString(file(), second + TABLE);
            assertThat(Answer.rows(query.executeQuery())).containsExactly("3");
            for (String broken : List.of("", first + "CREATE FOREIGN TABEL", first + TABLE.replace("int", "integr"))) {
                Files.writeString(file(), broken);
                assertThat(Answer.rows(query.executeQuery())).containsExactly("3");
                try (Connection another = connect(home)) {
                    assertThat(Answer.rows(another, "SELECT id FROM t")).containsExactly("3");
                }
            }
            Files.delete(file());
            assertThat(Answer.rows(query.executeQuery())).containsExactly("3");
            Files.writeString(file(), second);
            assertThat(Answer.rows(query.executeQuery())).containsExactly("1");
            assertThat(query.getQueryTimeout()).isEqualTo(20);
        }
    }

    @Test
    void anOpenResultAndAWaitingBatchSurviveOrAreRefused() throws Exception {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.MARIADB).manyRows(5000);
        stage.home.run("CREATE TABLE t (id int)");
        stage.remote.run("CREATE TABLE t (id int)");
        Files.writeString(file(), stage.catalog(stage.remote));
        try (Connection fed = connect(stage.home);
                Statement reader = fed.createStatement();
                PreparedStatement insert = fed.prepareStatement("INSERT INTO t VALUES (?)")) {
            ResultSet open = reader.executeQuery("SELECT id FROM many");
            insert.setInt(1, 1);
            insert.addBatch();
            Files.writeString(file(), stage.catalog(stage.remote) + TABLE);
            assertThatThrownBy(insert::executeBatch).hasMessageContaining("Set them again");
            insert.setInt(1, 1);
            insert.addBatch();
            assertThat(insert.executeBatch()).containsExactly(1);
            assertThat(Answer.rows(open)).hasSize(5000);
            assertThat(stage.home.rows("SELECT * FROM t")).isEmpty();
            assertThat(stage.remote.rows("SELECT * FROM t")).containsExactly("1");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "DUCKDB"})
    void statementsChangeTheFileOnlyWhereAllowed(Engine engine) throws Exception {
        Store home = holding(engine, 1);
        Store remote = holding(Engine.POSTGRESQL, 2);
        Files.writeString(file(), "-- Ours.\n");
        try (Connection plain = connect(home);
                Connection fed = connect(home, "fed.ddl=true")) {
            assertThat((Throwable) Stage.failure(plain, remote.asServer("r"))).hasMessageContaining("fed.ddl=true");
            Answer.update(fed, remote.asServer("r"));
            try (PreparedStatement create = fed.prepareStatement(TABLE)) {
                assertThat(create.executeUpdate()).isZero();
            }
            assertThat(Answer.rows(fed, "SELECT id FROM t")).containsExactly("2");
            assertThat(Answer.rows(plain, "SELECT id FROM t")).containsExactly("2");
            String saved = Files.readString(file());
            assertThat(saved).contains("-- Ours.", "CREATE FOREIGN TABLE t");
            assertThat((Throwable) Stage.failure(fed, "CREATE FOREIGN TABLE u (id integr) SERVER r"))
                    .hasMessageContaining("integr");
            fed.setAutoCommit(false);
            Answer.update(fed, "INSERT INTO t VALUES (5)");
            assertThat((Throwable) Stage.failure(fed, "DROP FOREIGN TABLE t"))
                    .hasMessageContaining("Commit or roll back");
            fed.rollback();
            fed.setAutoCommit(true);
            assertThat(file()).hasContent(saved);
            Answer.update(fed, "DROP FOREIGN TABLE t");
            assertThat(Answer.rows(fed, "SELECT id FROM t")).containsExactly("1");
            assertThat((Throwable) Stage.failure(fed, "IMPORT FOREIGN SCHEMA pubilc FROM SERVER r INTO public"))
                    .hasMessageContaining("no schema \"pubilc\"");
            assertThat(Answer.rows(fed, "SELECT id FROM t")).containsExactly("1");
            Answer.update(fed, "IMPORT FOREIGN SCHEMA public FROM SERVER r INTO x");
            assertThat(Answer.rows(fed, "SELECT id FROM x.t")).containsExactly("2");
        }
    }

    @Test
    void aHomeTableEarlierOnTheSearchPathKeepsItsName() throws SQLException {
        Store home = holding(Engine.POSTGRESQL, 1).run("CREATE SCHEMA crm");
        try (Connection fed = home.federate(holding(Engine.H2, 2).asServer("r") + TABLE.replace(" t ", " crm.t "))) {
            Answer.update(fed, "SET search_path = public, crm");
            try (PreparedStatement query = fed.prepareStatement("SELECT id FROM t")) {
                assertThat(Answer.rows(query.executeQuery())).containsExactly("1");
                Answer.update(fed, "SET search_path = crm, public");
                assertThat(Answer.rows(query.executeQuery())).containsExactly("2");
            }
        }
    }
}
