package org.fedjdbc.conformance.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;
import static org.fedjdbc.conformance.harness.Stage.failure;

import java.io.StringReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Ledger;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** A transaction's errors, hidden writes and locks count as they would in one database. */
class WholeTransactionsTest {
    private interface Step {
        void run(Connection connection) throws Exception;
    }

    @Test
    void everyErrorOfOursDoomsAPostgresTransaction() throws SQLException {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.H2)
                .table("t", "id int")
                .declare("missing", "id int", "")
                .declare("wider", "id int, other int", "table_name 't'")
                .declare("fixed", "id int", "table_name 't', updatable 'false'");
        stage.home.run("CREATE TABLE h (id int)", "INSERT INTO h VALUES (1)");
        for (String sql : List.of(
                "INSERT INTO missing SELECT id FROM h",
                "INSERT INTO wider SELECT id, id FROM h",
                "INSERT INTO fixed SELECT id FROM h",
                "INSERT INTO t SELECT id FROM h",
                "INSERT INTO t@nowhere SELECT id FROM h",
                "SELECT " + "(".repeat(200) + "id" + ")".repeat(200) + " FROM t",
                "ALTER TABLE t ADD c int",
                "DROP FOREIGN TABLE t")) {
            try (Connection connection = stage.connect()) {
                update(connection, "BEGIN");
                update(connection, "INSERT INTO h VALUES (2)");
                assertThat(failure(connection, sql).getSQLState()).as(sql).startsWith("HV");
                assertThat(failure(connection, "DELETE FROM h").getSQLState())
                        .as(sql)
                        .isEqualTo("25P02");
                Jdbc.attempt("commit", () -> update(connection, "COMMIT"));
            }
        }
        assertThat(stage.home.rows("SELECT id FROM h")).containsExactly("1");
    }

    @Test
    void anErrorOfTheHomesDriverAloneDoomsNothing() throws SQLException {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.H2);
        try (Connection connection = ledger.connect()) {
            connection.setAutoCommit(false);
            update(connection, "UPDATE h SET v = 1");
            assertThat(Answer.of(connection, "SELECT v FROM t WHERE id = ?", List.of(new Object()))
                            .errorClass())
                    .isEqualTo("07");
            connection.commit();
        }
        assertThat(ledger.balances()).isEqualTo("1 100");
    }

    @Test
    void aWriteThatCannotBeUndoneIsNotSentTwice() throws Exception {
        Stage stage =
                new Stage(Engine.POSTGRESQL, Engine.MARIADB).declare("m", "v int", "allow_nontransactional 'true'");
        stage.remote.run("CREATE TABLE m (v int) ENGINE = MyISAM", "INSERT INTO m VALUES (0)");
        try (Relay relay = new Relay(stage.remote);
                Connection connection = stage.connect(relay)) {
            rows(connection, "SELECT v FROM m");
            relay.cut();
            update(connection, "UPDATE m SET v = v + 1");
            relay.on("UPDATE", true, relay::cut);
            failure(connection, "UPDATE m SET v = v + 1");
        }
        assertThat(stage.remote.rows("SELECT v FROM m")).containsExactly("2");
    }

    @Test
    void aCommitThatNeedNotBeAtomicDoesWithoutTheDecisionTable() throws SQLException {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.POSTGRESQL);
        ledger.home().run("GRANT ALL ON h TO pg_monitor");
        try (Connection connection = ledger.connect()) {
            update(connection, "SET ROLE pg_monitor");
            connection.setAutoCommit(false);
            rows(connection, "SELECT v FROM t FOR UPDATE");
            update(connection, "UPDATE h SET v = 0");
            connection.commit();
        }
        assertThat(ledger.balances()).isEqualTo("0 100");
    }

    private static Ledger withDebit(Ledger ledger) {
        ledger.home()
                .run(
                        "CREATE FUNCTION debit(n int) RETURNS int "
                                + (ledger.home().engine().isMySql()
                                        ? "BEGIN UPDATE h SET v = v - n; RETURN n; END"
                                        : "LANGUAGE sql AS 'UPDATE h SET v = v - n; SELECT n'"),
                        "CREATE VIEW debiting AS SELECT debit(10) AS n");
        return ledger;
    }

    static Stream<Ledger> debits() {
        return Ledger.crossed().map(WholeTransactionsTest::withDebit);
    }

    private static Map<String, Step> hiddenDebits(Engine home) {
        Map<String, Step> debits = new LinkedHashMap<>();
        debits.put("function", connection -> rows(connection, "SELECT debit(10)"));
        debits.put("view", connection -> rows(connection, "SELECT n FROM debiting"));
        debits.put("beside a foreign table", connection -> rows(connection, "SELECT debit(10) FROM t WHERE id = 1"));
        debits.put("updateRow", connection -> {
            try (Statement statement =
                            connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE);
                    ResultSet row = statement.executeQuery("SELECT id, v FROM h")) {
                row.next();
                row.updateInt(2, row.getInt(2) - 10);
                row.updateRow();
            }
        });
        debits.put(
                "the home's own driver",
                connection -> update(
                        home.isMySql()
                                ? connection.unwrap(org.mariadb.jdbc.Connection.class)
                                : (Connection) connection.unwrap(PGConnection.class),
                        "UPDATE h SET v = v - 10"));
        return debits;
    }

    /** Whichever database commits first, a plain commit would leave it alone with its part. */
    @ParameterizedTest
    @MethodSource("debits")
    void aWriteThatIsNotSeenCommitsAtomically(Ledger ledger) throws Exception {
        int moved = 0;
        for (Map.Entry<String, Step> debit :
                hiddenDebits(ledger.home().engine()).entrySet()) {
            for (boolean cutHome : List.of(false, true)) {
                try (Relay relay = new Relay(cutHome ? ledger.home() : ledger.remote());
                        Connection connection = (cutHome
                                        ? new Ledger(ledger.home().through(relay), ledger.remote())
                                        : ledger.through(relay))
                                .connect()) {
                    connection.setAutoCommit(false);
                    debit.getValue().run(connection);
                    update(connection, "UPDATE t SET v = v + 10");
                    relay.on("COMMIT", false, relay::cut);
                    moved += Jdbc.attempt("commit", connection::commit) ? 10 : 0;
                    String whole = (100 - moved) + " " + (100 + moved);
                    Stage.eventually(() ->
                            ledger.balances().equals(whole) && ledger.branches().isEmpty());
                }
            }
        }
        assertThat(moved).isEqualTo(50);
    }

    @Test
    void copyCountsAsAWriteAndWhatCannotBeAtomicChangesNothing() throws Exception {
        Ledger ledger = withDebit(Ledger.open(Engine.POSTGRESQL, Engine.H2));
        try (Connection connection = ledger.connect()) {
            assertThat(failure(connection, "INSERT INTO t SELECT 2, debit(10)").getSQLState())
                    .isEqualTo("HV00Q");
            connection.setAutoCommit(false);
            connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY h FROM STDIN", new StringReader("2\t0\n"));
            update(connection, "UPDATE t SET v = 0");
            assertThatThrownBy(connection::commit).hasMessageContaining("fed.commit=best_effort");
            assertThat(rows(connection, "SELECT * FROM h UNION ALL SELECT * FROM t"))
                    .containsExactly("1|100", "1|100");

            // Row locks, sequences and the driver's own temporary tables are no such writes.
            ledger.home().run("CREATE SEQUENCE s");
            rows(connection, "SELECT nextval('s') FROM h FOR UPDATE");
            update(connection, "UPDATE t SET v = v + sqrt(id)");
            connection.commit();
        }
        assertThat(ledger.balances()).isEqualTo("100 101");
    }

    @ParameterizedTest
    @MethodSource("debits")
    void aStatementsFunctionStandsOrFallsWithItsForeignRows(Ledger ledger) throws Exception {
        try (Relay relay = new Relay(ledger.remote());
                Connection connection = ledger.through(relay).connect()) {
            assertThat(failure(connection, "INSERT INTO t SELECT 1, debit(10)").getSQLState())
                    .startsWith("23");
            relay.on("PREPARE", false, relay::cut);
            failure(connection, "INSERT INTO t SELECT 2, debit(10)");
            relay.on("PREPARE", false, relay::cut);
            failure(connection, "INSERT INTO t VALUES (2, 0) RETURNING debit(10)");
            assertThat(connection.getAutoCommit()).isTrue();

            connection.setAutoCommit(false);
            failure(connection, "INSERT INTO t SELECT 1, debit(10)");
            Jdbc.attempt("commit", connection::commit);
            connection.setAutoCommit(true);
            assertThat(ledger.balances()).isEqualTo("100 100");

            update(connection, "INSERT INTO t SELECT 2, debit(10)");
        }
        assertThat(ledger.balances()).isEqualTo("90 100");
        assertThat(ledger.remote().rows("SELECT v FROM t WHERE id = 2")).containsExactly("10");
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aLostLockFailsTheTransaction(Ledger ledger) throws Exception {
        for (boolean readsAgain : List.of(false, true)) {
            try (Relay relay = new Relay(ledger.remote());
                    Connection connection = ledger.through(relay).connect()) {
                connection.setAutoCommit(false);
                rows(connection, "SELECT v FROM t WHERE id = 1 FOR UPDATE");
                update(connection, "UPDATE h SET v = 0");
                relay.cut();
                assertThatThrownBy(readsAgain ? () -> rows(connection, "SELECT v FROM t") : connection::commit)
                        .hasMessageContaining("server \"r\"");
                Jdbc.attempt("commit", connection::commit);
            }
            assertThat(ledger.balances()).isEqualTo("100 100");
        }
    }

    @Test
    void aPostgresLockOutlastsItsConnectionWhileTheHomeCommits() throws Exception {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.POSTGRESQL);
        AtomicBoolean taken = new AtomicBoolean(true);
        try (Relay toHome = new Relay(ledger.home());
                Relay toRemote = new Relay(ledger.remote());
                Connection other = ledger.remote().connect();
                Connection connection = new Ledger(
                                ledger.home().through(toHome), ledger.remote().through(toRemote))
                        .connect()) {
            update(other, "SET lock_timeout = 200");
            connection.setAutoCommit(false);
            rows(connection, "SELECT v FROM t FOR UPDATE");
            update(connection, "UPDATE h SET v = 0");
            toHome.on("COMMIT", false, () -> {
                toRemote.cut();
                taken.set(Jdbc.attempt("lock", () -> rows(other, "SELECT v FROM t FOR UPDATE")));
            });
            connection.commit();
            assertThat(taken).isFalse();
            Stage.eventually(() -> ledger.branches().isEmpty());
        }
    }

    @Test
    void aReplayDoesNotLetGoOfALockUnderWhichTheHomeWasRead() throws SQLException {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.POSTGRESQL);
        ledger.remote().run("INSERT INTO t VALUES (2, 0)");
        try (Connection connection = ledger.home().federate(ledger.catalog("isolation_level 'repeatable_read'"))) {
            connection.setAutoCommit(false);
            rows(connection, "SELECT v FROM t WHERE id = 1 FOR UPDATE");
            rows(connection, "SELECT v FROM h");
            ledger.remote().run("UPDATE t SET v = 1 WHERE id = 2");
            assertThat(failure(connection, "UPDATE t SET v = 2 WHERE id = 2").getSQLState())
                    .isEqualTo("40001");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO h SELECT id + 1, v FROM t WHERE id < 100",
                "INSERT INTO h SELECT max(id) + 1, count(*) FROM (SELECT id FROM t UNION SELECT v FROM t) u",
                "INSERT INTO h SELECT n + 2, 0 FROM (SELECT 1 AS n) one WHERE NOT EXISTS (SELECT 1 FROM t WHERE id > 1)",
                "UPDATE h SET v = (SELECT sum(v) FROM t)",
                "DELETE FROM h WHERE v NOT IN (SELECT v FROM t)"
            })
    void aWriteOnMySqlLocksItsSource(String copy) throws SQLException {
        Ledger ledger = Ledger.open(Engine.MARIADB, Engine.MARIADB);
        try (Connection connection = ledger.home()
                        .federate(ledger.catalog("isolation_level '%s'"
                                .formatted(copy.startsWith("UPDATE") ? "read_committed" : "home")));
                Connection other = ledger.remote().connect()) {
            update(other, "SET innodb_lock_wait_timeout = 0");
            update(connection, copy);
            ledger.home().run("DELETE FROM h WHERE id > 1");
            connection.setAutoCommit(false);
            update(connection, copy);
            assertThat(failure(other, "INSERT INTO t VALUES (50, 0)").getErrorCode())
                    .isEqualTo(1205);
            connection.commit();
            update(other, "INSERT INTO t VALUES (50, 0)");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, home", "POSTGRESQL, read_committed", "H2, read_committed"})
    void aSourceThatCannotBeLockedLosesNoRow(Engine remote, String level) throws SQLException {
        Ledger ledger = Ledger.open(Engine.MARIADB, remote);
        try (Connection connection =
                ledger.home().federate(ledger.catalog("isolation_level '" + level + "'"), "fed.commit=best_effort")) {
            connection.setAutoCommit(false);
            update(connection, "INSERT INTO h SELECT id + 1, v FROM t WHERE id < 100");
            ledger.remote().run("INSERT INTO t VALUES (50, 0)");
            ledger.remote().run("UPDATE t SET v = 7 WHERE id = 1");
            assertThat(failure(connection, "DELETE FROM t WHERE id < 100").getSQLState())
                    .isEqualTo("40001");

            update(connection, "INSERT INTO h SELECT id + 1, v FROM t WHERE id < 100");
            assertThat(update(connection, "DELETE FROM t WHERE id < 10")).isOne();
            ledger.remote().run("UPDATE t SET v = 8 WHERE id = 50");
            assertThat(failure(connection, "DELETE FROM t WHERE id < 100").getSQLState())
                    .isEqualTo("40001");

            update(connection, "INSERT INTO h SELECT id + 1, v FROM t WHERE id < 100");
            assertThat(update(connection, "DELETE FROM t WHERE id < 100")).isEqualTo(2);
            connection.commit();
        }
        assertThat(ledger.home().rows("SELECT id FROM h ORDER BY id")).containsExactly("1", "2", "51");
    }
}
