package org.fedjdbc.conformance.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.fedjdbc.conformance.harness.Cli;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Ledger;
import org.fedjdbc.conformance.harness.OracleStandIn;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Under its default options Oracle cannot prepare, so the others do, and it commits last. */
class OracleCommitsLastTest {
    private static final String DECISION = "FEDJDBC_DECISION (id) VALUES";
    private static final String COMMIT = "COMMIT WRITE";
    private static final String ALWAYS = "fed.home_xa=always";
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final Map<Engine, Store> HOMES = new EnumMap<>(Engine.class);

    private final Store remote = Store.standIn("last" + COUNT.incrementAndGet());
    private final OracleStandIn.Instance oracle = OracleStandIn.instance(remote.name());

    /** Each test is the only one that has ever committed through its home. */
    private Ledger open(Engine home) {
        Store store = HOMES.computeIfAbsent(home, Store::create).run("DROP TABLE IF EXISTS h, fedjdbc_decision");
        return Ledger.open(store, remote);
    }

    private static void transfer(Ledger ledger) throws SQLException {
        try (Connection connection = ledger.connect(ALWAYS)) {
            Ledger.transfer(connection);
            connection.commit();
        }
    }

    /** MariaDB lets others end a branch only once it has noticed that its connection is gone. */
    private static void recover(Ledger ledger) throws Exception {
        Stage.eventually(() -> ledger.recover().status() == 0);
        assertThat(atHome(ledger)).isEmpty();
    }

    private static List<String> atHome(Ledger ledger) throws SQLException {
        return Ledger.branches(ledger.home(), ledger.home());
    }

    private static List<String> scratchTables(Ledger ledger) throws SQLException {
        return ledger.home()
                .rows("SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'fed!_copy%' ESCAPE '!'");
    }

    /** Commits a transfer by an instance that loses Oracle at that point, and then the home. */
    private void strand(Ledger ledger, String point) throws Exception {
        try (Relay toHome = new Relay(ledger.home());
                Connection connection = new Ledger(ledger.home().through(toHome), remote).connect(ALWAYS)) {
            Ledger.transfer(connection);
            oracle.once(point, () -> {
                toHome.shut();
                oracle.down = true;
            });
            assertThatThrownBy(connection::commit).hasMessageContaining("not known");
        }
        oracle.down = false;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void bothCommitAndTheDecisionsArePruned(Engine home) throws Exception {
        Ledger ledger = open(home);
        oracle.recording = true;
        transfer(ledger);
        assertThat(ledger.balances()).isEqualTo("90 110");
        assertThat(List.copyOf(oracle.received))
                .containsSubsequence("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE", "COMMIT WRITE IMMEDIATE WAIT");
        recover(ledger);
        assertThat(remote.rows("SELECT * FROM fedjdbc_decision")).isEmpty();
        assertThat(ledger.home().rows("SELECT id FROM fedjdbc_decision WHERE length(id) = 32"))
                .isEmpty();
        assertThat(scratchTables(ledger)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, COMMIT WRITE, undecided, 100 100",
        "POSTGRESQL, (committed), committed, 90 110",
        "MARIADB, COMMIT WRITE, undecided, 100 100",
        "MARIADB, (committed), committed, 90 110"
    })
    void afterACrashTheHomeFollowsOracle(Engine home, String point, String decision, String balances) throws Exception {
        Ledger ledger = open(home);
        strand(ledger, point);
        Cli status = Cli.run(ledger.home(), ledger.catalog(), "status");
        assertThat(status.out()).contains("Branches in doubt: 1", "_home", ", " + decision);

        Store other = Store.standIn("other" + COUNT.incrementAndGet())
                .run("CREATE TABLE fedjdbc_decision (id varchar(64) PRIMARY KEY)");
        assertThat(new Ledger(ledger.home(), other).recover().err()).contains("do not reach");
        assertThat(atHome(ledger)).hasSize(1);

        recover(ledger);
        assertThat(ledger.balances()).isEqualTo(balances);
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, PREPARE TRANSACTION, false, 100 100",
        "POSTGRESQL, PREPARE TRANSACTION, true, 100 100",
        "POSTGRESQL, COMMIT PREPARED, false, 90 110",
        "MARIADB, XA PREPARE, true, 100 100",
        "MARIADB, XA COMMIT, false, 90 110"
    })
    void theHomeMayBeLostAtAnyStep(Engine home, String step, boolean afterAnswer, String balances) throws Exception {
        Ledger ledger = open(home);
        try (Relay toHome = new Relay(ledger.home());
                Connection connection = new Ledger(ledger.home().through(toHome), remote).connect(ALWAYS)) {
            Ledger.transfer(connection);
            toHome.on(step, afterAnswer, toHome::shut);
            assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
        }
        recover(ledger);
        assertThat(ledger.balances()).isEqualTo(balances);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void oracleIsAskedWhenItsCommitFails(Engine home) throws Exception {
        Ledger ledger = open(home);
        try (Connection connection = ledger.connect(ALWAYS)) {
            Ledger.transfer(connection);
            oracle.failOnce(COMMIT, 3113);
            assertThatThrownBy(connection::commit).hasMessageContaining("is rolled back");
            assertThat(ledger.balances()).isEqualTo("100 100");

            Ledger.transfer(connection);
            oracle.failOnce(OracleStandIn.COMMITTED, 3113);
            connection.commit();
            assertThat(ledger.balances()).isEqualTo("90 110");

            // A replay now would let recovery take the missing row for a rollback.
            Ledger.transfer(connection);
            oracle.failOnce(COMMIT, 8177);
            assertThatThrownBy(connection::commit)
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("40001"));
            assertThat(ledger.balances()).isEqualTo("90 110");
        }
    }

    @Test
    void aCommitThatRecoveryHasFinishedAndPrunedIsNotReportedAsRolledBack() throws Exception {
        Ledger ledger = open(Engine.POSTGRESQL);
        oracle.once(OracleStandIn.COMMITTED, () -> {
            // The first pass commits the home's part, and the second prunes.
            ledger.recover();
            ledger.recover();
            throw new SQLException("ORA-03113: end-of-file on communication channel", "08006", 3113);
        });
        assertThatThrownBy(() -> transfer(ledger)).hasMessageContaining("not known");
        assertThat(ledger.balances()).isEqualTo("90 110");
    }

    @Test
    void aTableThatWasMadeAnewDoesNotKeepLaterBranchesFromRecovery() throws Exception {
        Ledger ledger = open(Engine.POSTGRESQL);
        try (Connection connection = ledger.connect()) {
            Ledger.transfer(connection);
            connection.commit();
            remote.run(
                    "DROP TABLE fedjdbc_decision",
                    "CREATE OR REPLACE VIEW all_objects AS SELECT owner, table_name object_name, 'TABLE' object_type, 2 object_id FROM all_tables");
            Ledger.transfer(connection);
            assertThatThrownBy(connection::commit).hasMessageContaining("FEDJDBC_DECISION");
            Ledger.transfer(connection);
            connection.commit();
            Ledger.transfer(connection);
            oracle.once(COMMIT, () -> oracle.down = true);
            assertThatThrownBy(connection::commit).hasMessageContaining("not known");
        }
        oracle.down = false;
        recover(ledger);
        assertThat(ledger.balances()).isEqualTo("80 120");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | 100 110 | BEGIN; remote; SET TRANSACTION READ ONLY; COMMIT
            POSTGRESQL | 100 120 | BEGIN; remote; SET LOCAL ROLE pg_read_all_data; remote; COMMIT
            POSTGRESQL | 100 110 | BEGIN; remote; SAVEPOINT a; SET ROLE pg_monitor; ROLLBACK TO a; COMMIT
            POSTGRESQL | 100 110 | SET search_path = pg_temp, public; BEGIN; remote; COMMIT
            POSTGRESQL | 90 110  | SET search_path = pg_catalog, public; BEGIN; remote; home; COMMIT
            POSTGRESQL | 100 110 | BEGIN ISOLATION LEVEL SERIALIZABLE; TABLE h; remote; SELECT pg_notify('a', ''); COMMIT
            MARIADB    | 80 110  | SET SESSION TRANSACTION READ ONLY; START TRANSACTION READ WRITE; remote; home; COMMIT AND CHAIN; home; COMMIT
            MARIADB    | 90 100  | XA START 'own'; home; XA END 'own'; XA COMMIT 'own' ONE PHASE
            MARIADB    | 90 110  | BEGIN; SAVEPOINT a; home; ROLLBACK TO a; home; remote; COMMIT
            MARIADB    | 90 110  | BEGIN; SET @v = (SELECT v FROM h); home; remote; COMMIT
            """)
    void beingReadyToPrepareTakesNothingFromTheApplication(Engine home, String balances, String script)
            throws Exception {
        Ledger ledger = open(home);
        Map<String, String> writes = Map.of("home", "UPDATE h SET v = v - 10", "remote", "UPDATE t SET v = v + 10");
        try (Connection connection = ledger.connect(ALWAYS);
                Statement statement = connection.createStatement()) {
            for (String step : script.split("; ", -1)) {
                statement.execute(writes.getOrDefault(step, step));
            }
        }
        assertThat(ledger.balances()).isEqualTo(balances);
        assertThat(scratchTables(ledger)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "3, 2"})
    void aConflictOfTheDecisionIsRetriedAloneAndThenByReplay(int conflicts, int updates) throws Exception {
        Ledger ledger = open(Engine.POSTGRESQL);
        oracle.recording = true;
        try (Connection connection = ledger.connect()) {
            Ledger.transfer(connection);
            IntStream.range(0, conflicts).forEach(i -> oracle.failOnce(DECISION, 8177));
            connection.commit();
        }
        assertThat(ledger.balances()).isEqualTo("90 110");
        assertThat(List.copyOf(oracle.received))
                .filteredOn(sql -> sql.startsWith("UPDATE"))
                .hasSize(updates);
    }

    @Test
    void recoveryWaitsForACommitThatIsUnderWay() throws Exception {
        Ledger ledger = open(Engine.POSTGRESQL);
        CompletableFuture<Cli> recovery = new CompletableFuture<>();
        oracle.once(COMMIT, () -> {
            CompletableFuture<Boolean> asked = new CompletableFuture<>();
            oracle.once(DECISION, () -> asked.complete(true));
            recovery.completeAsync(ledger::recover);
            asked.orTimeout(10, TimeUnit.SECONDS).join();
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        });
        transfer(ledger);
        assertThat(recovery.get().out()).doesNotContain("Rolled back");
        assertThat(ledger.balances()).isEqualTo("90 110");
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, true", "POSTGRESQL, false", "MARIADB, true", "MARIADB, false"})
    void aStatementNeverSeesOraclesPartAlone(Engine home, boolean autoCommit) throws Exception {
        Ledger ledger = open(home);
        String total = "SELECT h.v + t.v FROM h JOIN t ON t.id = h.id";
        try (Connection reader = ledger.connect()) {
            rows(reader, total);
            reader.setAutoCommit(autoCommit);
            FutureTask<List<String>> seen = new FutureTask<>(() -> rows(reader, total));
            oracle.once(OracleStandIn.COMMITTED, () -> {
                new Thread(seen).start();
                LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
            });
            transfer(ledger);
            assertThat(seen.get()).containsExactly("200");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, false", "MARIADB, false", "POSTGRESQL, true", "MARIADB, true"})
    void whatOracleHasShownTheHomeShowsToTheNextStatement(Engine home, boolean repeatable) throws Exception {
        Ledger ledger = open(home);
        try (Connection reader = ledger.connect()) {
            reader.setTransactionIsolation(
                    repeatable ? Connection.TRANSACTION_REPEATABLE_READ : Connection.TRANSACTION_READ_COMMITTED);
            reader.setAutoCommit(!repeatable);
            // Once the statement is known, it asks the home nothing that would take a snapshot.
            for (int i = 0; i < 2; i++) {
                rows(reader, "SELECT v FROM t");
                update(reader, "COMMIT");
            }
            FutureTask<List<List<String>>> seen =
                    new FutureTask<>(() -> List.of(rows(reader, "SELECT v FROM t"), rows(reader, "SELECT v FROM h")));
            oracle.once(OracleStandIn.COMMITTED, () -> {
                new Thread(seen).start();
                LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
            });
            transfer(ledger);
            assertThat(seen.get()).containsExactly(List.of("110"), List.of("90"));
        }
    }

    @Test
    void aWriteThatIsDoneDoesNotFailOverAnotherCommit() throws Exception {
        Ledger ledger = open(Engine.MARIADB);
        try (Relay toHome = new Relay(ledger.home());
                Connection slow = new Ledger(ledger.home().through(toHome), remote).connect(ALWAYS);
                Connection other = ledger.connect("fed.lock_timeout_ms=100")) {
            other.setAutoCommit(false);
            FutureTask<Long> inserted = new FutureTask<>(() -> (long) update(other, "INSERT INTO t VALUES (5, 5)"));
            Ledger.transfer(slow);
            toHome.on("XA PREPARE", true, inserted);
            slow.commit();
            assertThat(inserted.get()).isOne();
            other.commit();
        }
        assertThat(remote.rows("SELECT v FROM t ORDER BY id")).containsExactly("110", "5");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "DUCKDB"})
    void anotherServerFollowsTooWhileTheHomeOnlyReads(Engine engine) throws Exception {
        Ledger ledger = open(engine == Engine.POSTGRESQL ? Engine.MARIADB : Engine.POSTGRESQL);
        Store home = Store.create(engine);
        String catalog =
                ledger.home().asServer("s") + "CREATE FOREIGN TABLE h (id int, v int) SERVER s;" + ledger.catalog();
        try (Connection connection = home.federate(catalog)) {
            Ledger.transfer(connection);
            connection.commit();
            Ledger.transfer(connection);
            oracle.failOnce(COMMIT, 2091);
            assertThatThrownBy(connection::commit).hasMessageContaining("ORA-02091");
            assertThat(ledger.balances()).isEqualTo("90 110");

            update(connection, "UPDATE t SET v = v + 10");
            update(connection, "UPDATE h SET v = v - 10");
            connection.commit();
        }
        assertThat(ledger.balances()).isEqualTo("80 120");
    }

    @Test
    void allThreeRecover() throws Exception {
        Ledger ledger = open(Engine.POSTGRESQL);
        Store third = Store.create(Engine.MARIADB).run("CREATE TABLE u (id int PRIMARY KEY)");
        String table = "CREATE FOREIGN TABLE u (id int) SERVER s;" + ledger.catalog();
        try (Relay toHome = new Relay(ledger.home());
                Connection connection = ledger.home().through(toHome).federate(third.asServer("s") + table)) {
            Ledger.transfer(connection);
            update(connection, "INSERT INTO u VALUES (1)");
            oracle.once(OracleStandIn.COMMITTED, toHome::shut);
            assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
        }
        assertThat(third.rows("SELECT * FROM u")).isEmpty();
        Stage.eventually(() ->
                Cli.run(ledger.home(), third.asServer("s") + table, "recover").status() == 0);
        assertThat(ledger.balances()).isEqualTo("90 110");
        assertThat(third.rows("SELECT * FROM u")).containsExactly("1");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void transactionsInSqlKeepTheirSavepointsAndChain(Engine home) throws Exception {
        Ledger ledger = open(home);
        try (Connection connection = ledger.connect()) {
            update(connection, "BEGIN");
            for (String end : List.of("COMMIT AND CHAIN", "ROLLBACK AND CHAIN", "COMMIT")) {
                update(connection, "UPDATE t SET v = v + 10");
                update(connection, "UPDATE h SET v = v - 10");
                update(connection, "SAVEPOINT a");
                update(connection, "DELETE FROM h");
                update(connection, "ROLLBACK TO SAVEPOINT a");
                update(connection, end);
            }
            assertThat(connection.getAutoCommit()).isTrue();
            update(connection, "UPDATE h SET v = v + 1");
            assertThat(ledger.balances()).isEqualTo("81 120");
        }
    }

    @Test
    void aTransactionMayOpenWithASavepointOfJdbcs() throws Exception {
        Ledger ledger = open(Engine.MARIADB);
        try (Connection connection = ledger.connect(ALWAYS)) {
            connection.setAutoCommit(false);
            Savepoint start = connection.setSavepoint();
            Ledger.transfer(connection);
            connection.rollback(start);
            Ledger.transfer(connection);
            connection.commit();
        }
        assertThat(ledger.balances()).isEqualTo("90 110");
    }

    @Test
    void aMySqlHomeMustBeginAsXa() throws Exception {
        Ledger ledger = open(Engine.MARIADB);
        try (Connection connection = ledger.connect()) {
            assertThatThrownBy(() -> Ledger.transfer(connection)).hasMessageContaining(ALWAYS);
            connection.rollback();
        }
        try (Connection connection = ledger.connect(ALWAYS)) {
            connection.setAutoCommit(false);
            update(connection, "UPDATE h SET v = 0");
            connection.rollback();
            Ledger.transfer(connection);
            update(connection, "ALTER TABLE h COMMENT 'commits'");
            update(connection, "UPDATE h SET v = v + 1");
            connection.setAutoCommit(true);
        }
        assertThat(ledger.balances()).isEqualTo("91 110");
    }

    @Test
    void whatPostgresCannotPrepareIsRefused() throws Exception {
        Ledger ledger = open(Engine.POSTGRESQL);
        try (Connection connection = ledger.connect()) {
            Ledger.transfer(connection);
            update(connection, "CREATE TEMPORARY TABLE scratch (id int)");
            assertThatThrownBy(connection::commit).hasMessageContainingAll("temporary table", "two_phase_commit");
            assertThat(rows(connection, "SELECT h.v, t.v FROM h, t")).containsExactly("100|100");
        }
    }

    @Test
    void withoutTheTableTheSecondWriteIsRefusedWithItsDefinition() throws Exception {
        Ledger ledger = open(Engine.POSTGRESQL);
        remote.run("DELETE FROM session_privs");
        String definition = "CREATE TABLE \"PUBLIC\".FEDJDBC_DECISION (id VARCHAR2(64)";
        assertThat(Cli.run(ledger.home(), ledger.catalog(), "check").out()).contains(definition);
        oracle.failOnce(definition, 1031);
        assertThatThrownBy(() -> transfer(ledger)).hasMessageContaining(definition);
        assertThat(ledger.balances()).isEqualTo("100 100");
    }

    @Test
    void onlyOneServerCanCommitLast() throws Exception {
        Ledger ledger = open(Engine.POSTGRESQL);
        Store second = Store.standIn("second").run("CREATE TABLE u (id int)");
        try (Connection connection = ledger.home()
                .federate(ledger.catalog() + second.asServer("s") + "CREATE FOREIGN TABLE u (id int) SERVER s;")) {
            Ledger.transfer(connection);
            assertThatThrownBy(() -> update(connection, "INSERT INTO u VALUES (1)"))
                    .hasMessageContaining("two_phase_commit");
        }
    }
}
