package org.fedjdbc.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.fedjdbc.conformance.harness.Stage.failure;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** An error on a foreign table is the exception that the home's driver throws for a plain one. */
class ErrorsTest {
    private static final String PET = "id int NOT NULL, tag varchar(5), age int NOT NULL, owner_id int";
    private static final Map<Engine, Store> FILLED = new EnumMap<>(Engine.class);
    private static final Map<Engine, Store> EMPTY = new EnumMap<>(Engine.class);

    private static final List<String> VIOLATIONS = List.of(
            "INSERT INTO pet VALUES (2, 'rex', 1, 1)",
            "INSERT INTO pet VALUES (2, 'tom', NULL, 1)",
            "INSERT INTO pet VALUES (2, 'tom', -1, 1)",
            "INSERT INTO pet VALUES (2, 'tom', 1, 9)",
            "INSERT INTO pet SELECT 2, tag, 1, 1 FROM wish",
            "INSERT INTO pet SELECT 2, 'tom', age, 1 FROM wish",
            "UPDATE pet SET age = NULL",
            "UPDATE pet SET age = (SELECT age FROM wish)",
            "UPDATE pet SET owner_id = 9",
            "DELETE FROM owner");
    private static final List<String> OTHERS = List.of(
            "INSERT INTO pet VALUES (2, 'too long', 1, 1)",
            "UPDATE pet SET age = age * 2147483647",
            "UPDATE pet SET age = 99",
            "SELECT (SELECT id FROM owner) FROM pet");

    /** Since every statement fails, it serves both as a server and as the plain tables. */
    private static synchronized Store filled(Engine engine) {
        return FILLED.computeIfAbsent(engine, absent -> {
            Store store = withWish(engine)
                    .run(
                            "CREATE TABLE owner (id int PRIMARY KEY)",
                            "CREATE TABLE pet (" + PET
                                    + ", PRIMARY KEY (id), CONSTRAINT one_tag UNIQUE (tag), CONSTRAINT born CHECK (age >= 0),"
                                    + " CONSTRAINT owned FOREIGN KEY (owner_id) REFERENCES owner (id))",
                            "INSERT INTO owner VALUES (1), (2)",
                            "INSERT INTO pet VALUES (1, 'rex', 3, 1)");
            if (engine == Engine.POSTGRESQL) {
                store.run(
                        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''Too old''; END'",
                        "CREATE TRIGGER old BEFORE UPDATE ON pet FOR EACH ROW WHEN (NEW.age = 99) EXECUTE FUNCTION refuse()",
                        "CREATE TABLE seat (n int CONSTRAINT one_seat UNIQUE DEFERRABLE INITIALLY DEFERRED, EXCLUDE (n WITH =) WHERE (n > 9))",
                        "INSERT INTO seat VALUES (1), (10)");
            } else if (engine.isMySql()) {
                store.run(
                        "CREATE TRIGGER too_old BEFORE UPDATE ON pet FOR EACH ROW IF NEW.age = 99 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'Too old'; END IF");
            }
            return store;
        });
    }

    private static Store withWish(Engine engine) {
        return Store.create(engine)
                .run("CREATE TABLE wish (tag varchar(5), age int)", "INSERT INTO wish VALUES ('rex', NULL)");
    }

    private static synchronized Store home(Engine engine) {
        return EMPTY.computeIfAbsent(engine, ErrorsTest::withWish);
    }

    private static String catalog(Engine remote) {
        return filled(remote).asServer("r")
                + """
                CREATE FOREIGN TABLE owner (id int NOT NULL) SERVER r;
                CREATE FOREIGN TABLE pet (%s) SERVER r;
                CREATE FOREIGN TABLE seat (n int) SERVER r;
                CREATE FOREIGN TABLE zoo.animal (id int OPTIONS (key 'true'), years int OPTIONS (column_name 'age')) SERVER r OPTIONS (table_name 'pet'%s);
                """.formatted(
                                PET,
                                remote == Engine.POSTGRESQL
                                        ? ", schema_name 'public'"
                                        : remote.isMySql()
                                                ? ", dbname '" + filled(remote).name() + "'"
                                                : "");
    }

    /** What frameworks go by. */
    private static String traits(SQLException error) {
        String traits = "%s %s %s".formatted(error.getClass().getName(), error.getSQLState(), error.getErrorCode());
        if (error instanceof BatchUpdateException) {
            // MariaDB's driver wraps it twice.
            SQLException cause = (SQLException) error.getCause();
            return cause instanceof BatchUpdateException ? traits(cause) : traits + " of " + traits(cause);
        } else if (error instanceof PSQLException own) {
            ServerErrorMessage fields = own.getServerErrorMessage();
            return traits
                    + Stream.of(
                                    fields.getSeverity(),
                                    fields.getSchema(),
                                    fields.getTable(),
                                    fields.getColumn(),
                                    fields.getConstraint())
                            .toList();
        }
        return traits;
    }

    private static SQLException batchFailure(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO pet VALUES (?, 'rex', 1, 1)")) {
            for (int id = 2; id < 4; id++) {
                insert.setInt(1, id);
                insert.addBatch();
            }
            return catchThrowableOfType(BatchUpdateException.class, insert::executeBatch);
        }
    }

    @ParameterizedTest
    @CsvSource({"CONNECTOR_J, POSTGRESQL", "CONNECTOR_J, MARIADB"})
    void anErrorHasTheClassAndFieldsOfAPlainTables(Engine home, Engine remote) throws SQLException {
        boolean server = remote == Engine.POSTGRESQL || remote.isMySql();
        try (Connection plain = filled(home).connect();
                Connection federated = home(home).federate(catalog(remote))) {
            SoftAssertions all = new SoftAssertions();
            for (String sql : Stream.concat(VIOLATIONS.stream(), OTHERS.stream().filter(other -> server))
                    .toList()) {
                SQLException error = failure(federated, sql);
                // H2 has its names in capitals, and does not say whose foreign key it is.
                UnaryOperator<String> fold = traits -> remote != Engine.H2
                        ? traits
                        : traits.toLowerCase(Locale.ROOT)
                                .replace("public, pet, null, owned", "null, null, null, owned");
                all.assertThat(fold.apply(traits(error)))
                        .as("%s: %s", sql, error)
                        .isEqualTo(fold.apply(traits(failure(plain, sql))));
            }
            all.assertThat(traits(batchFailure(federated))).isEqualToIgnoringCase(traits(batchFailure(plain)));
            all.assertAll();
            assertThat(failure(federated, VIOLATIONS.get(0)).getCause())
                    .hasSameClassAs(directFailure(remote, VIOLATIONS.get(0)));
        }
    }

    private static SQLException directFailure(Engine engine, String sql) throws SQLException {
        try (Connection connection = filled(engine).connect()) {
            return failure(connection, sql);
        }
    }

    private static ServerErrorMessage fields(SQLException error) {
        assertThat((Throwable) error).isInstanceOf(PSQLException.class);
        return ((PSQLException) error).getServerErrorMessage();
    }

    @Test
    void betweenTwoPostgresqlsTheWordsAndStateAreKept() throws SQLException {
        try (Connection federated = home(Engine.POSTGRESQL).federate(catalog(Engine.POSTGRESQL))) {
            for (String sql : List.of(VIOLATIONS.get(0), "UPDATE pet SET age = 99", "INSERT INTO seat VALUES (10)")) {
                ServerErrorMessage plain = fields(directFailure(Engine.POSTGRESQL, sql));
                assertThat(fields(failure(federated, sql)))
                        .returns(plain.getSQLState(), ServerErrorMessage::getSQLState)
                        .returns(plain.getMessage(), ServerErrorMessage::getMessage)
                        .returns(plain.getDetail(), ServerErrorMessage::getDetail);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void anErrorUsesTheDeclaredNamesAndDoomsTheTransaction(Engine remote) throws SQLException {
        try (Connection federated = home(Engine.POSTGRESQL).federate(catalog(remote))) {
            federated.setAutoCommit(false);
            ServerErrorMessage fields = fields(failure(federated, "UPDATE zoo.animal SET years = nullif(years, 3)"));
            assertThat(List.of(fields.getSchema(), fields.getTable(), fields.getColumn()))
                    .containsExactly("zoo", "animal", "years");
            assertThat(failure(federated, "SELECT 1").getSQLState()).isEqualTo("25P02");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aDriverThatIsToldToHideValuesHasNoneInItsMessages(Engine remote) throws SQLException {
        try (Connection federated =
                home(Engine.POSTGRESQL).with("logServerErrorDetail=false").federate(catalog(remote))) {
            SQLException error = failure(federated, VIOLATIONS.get(0));
            assertThat(error.getMessage()).contains("one_tag").doesNotContain("rex");
            assertThat(fields(error).getDetail()).contains("rex");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, false", "POSTGRESQL, true", "MARIADB, true", "CONNECTOR_J, false"})
    void aDeferredConstraintFailsTheCommitInTheSameWay(Engine home, boolean writesHome) throws SQLException {
        try (Connection federated = home(home).federate(catalog(Engine.POSTGRESQL))) {
            federated.setAutoCommit(false);
            Answer.update(federated, "INSERT INTO seat VALUES (1)");
            if (writesHome) {
                Answer.update(federated, "UPDATE wish SET age = 1");
            }
            SQLException error = catchThrowableOfType(SQLException.class, federated::commit);
            assertThat(traits(error))
                    .isEqualTo(traits(
                            directFailure(home, home.isMySql() ? VIOLATIONS.get(0) : "INSERT INTO seat VALUES (1)")));
            assertThat(error.getMessage())
                    .containsPattern(home.isMySql() ? "for key '(seat.)?one_seat'" : "constraint \"one_seat\"");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "CONNECTOR_J"})
    void aLockThatIsNotGrantedAndATimeoutHaveTheDriversClasses(Engine home) throws Exception {
        try (Connection holder = filled(home).connect();
                Connection plain = filled(home).connect();
                Connection federated = home(home).federate(catalog(home))) {
            holder.setAutoCommit(false);
            Answer.rows(holder, "SELECT id FROM pet FOR UPDATE");
            String atOnce = "SELECT id FROM pet FOR UPDATE NOWAIT";
            assertThat(traits(failure(federated, atOnce))).isEqualTo(traits(failure(plain, atOnce)));
            CompletableFuture<SQLException> wanted = CompletableFuture.supplyAsync(() -> timeout(plain));
            assertThat((Throwable) timeout(federated)).hasSameClassAs(wanted.get());
        }
    }

    private static SQLException timeout(Connection connection) {
        return catchThrowableOfType(SQLException.class, () -> {
            try (Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(1);
                statement.executeQuery("SELECT id FROM pet FOR UPDATE");
            }
        });
    }

    /** Raised as PostgreSQL 18 does for ON DELETE RESTRICT, so that the test needs no such server. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aRestrictViolationIsAForeignKeysError(Engine home) throws SQLException {
        Store remote = Store.create(Engine.POSTGRESQL)
                .run(
                        "CREATE TABLE owner AS SELECT 1 AS id",
                        "CREATE FUNCTION restricts() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE restrict_violation USING CONSTRAINT = ''kept'', SCHEMA = ''public'', TABLE = ''child''; END'",
                        "CREATE TRIGGER kept BEFORE DELETE ON owner EXECUTE FUNCTION restricts()");
        try (Connection plain = Store.create(home)
                        .run(
                                "CREATE TABLE owner (id int PRIMARY KEY)",
                                "CREATE TABLE child (id int, CONSTRAINT kept FOREIGN KEY (id) REFERENCES owner (id) ON DELETE RESTRICT)",
                                "INSERT INTO owner VALUES (1)",
                                "INSERT INTO child VALUES (1)")
                        .connect();
                Connection federated =
                        home(home).federate(remote.asServer("r") + "CREATE FOREIGN TABLE owner (id int) SERVER r;")) {
            assertThat(traits(failure(federated, "DELETE FROM owner")))
                    .isEqualTo(traits(failure(plain, "DELETE FROM owner")));
        }
    }
}
