package org.fedjdbc.conformance.transactions;

import static java.sql.Connection.TRANSACTION_NONE;
import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;
import static org.fedjdbc.conformance.harness.Stage.failure;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Ledger;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A statement sees all of a commit over several databases, or none of it. */
class WholeCommitsTest {
    private static final String AUDIT = "SELECT (SELECT sum(v) FROM h) + (SELECT sum(v) FROM t)";

    /** Other settings share nothing in the JVM, and so stand for another process. */
    private static final String ELSEWHERE = "fed.idle_timeout_ms=299999";

    static Stream<Ledger> ledgers() {
        return Stream.concat(
                Ledger.crossed(),
                Stream.of(Engine.POSTGRESQL, Engine.MARIADB).map(engine -> Ledger.open(engine, engine)));
    }

    private interface Task {
        void run(Connection connection) throws Exception;
    }

    /** Returns how often the writers have committed. */
    private static long whileWriting(String url, int writers, Task transaction, Callable<?> reader) throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        AtomicLong commits = new AtomicLong();
        Stage.inParallel(writers + 1, thread -> () -> {
            try (Connection connection = DriverManager.getConnection(url)) {
                if (thread == 0) {
                    Stage.eventually(() -> commits.get() > 0);
                    commits.set(0);
                    return reader.call();
                }
                connection.setTransactionIsolation(TRANSACTION_READ_COMMITTED);
                connection.setAutoCommit(false);
                while (!done.get()) {
                    transaction.run(connection);
                    connection.commit();
                    commits.incrementAndGet();
                }
                return null;
            } finally {
                done.set(true);
            }
        });
        return commits.get();
    }

    private static long whileTransferring(Ledger ledger, int writers, Callable<?> reader) throws Exception {
        return whileWriting(ledger.home().federatedUrl(ledger.catalog(), ELSEWHERE), writers, Ledger::transfer, reader);
    }

    @ParameterizedTest
    @MethodSource("ledgers")
    void anAuditBalancesAtEachLevelAndNobodyStarves(Ledger ledger) throws Exception {
        long commits = whileTransferring(ledger, 8, () -> {
            try (Connection connection = ledger.connect()) {
                for (int level : List.of(TRANSACTION_READ_COMMITTED, TRANSACTION_REPEATABLE_READ)) {
                    for (boolean autocommit : List.of(true, false)) {
                        connection.setAutoCommit(autocommit);
                        connection.setTransactionIsolation(level);
                        for (int i = 0; i < 15; i++) {
                            assertThat(rows(connection, AUDIT))
                                    .as("at %d, autocommit %s", level, autocommit)
                                    .containsExactly("200");
                            assertThat(rows(connection, "SELECT h.v + t.v FROM h JOIN t USING (id)"))
                                    .containsExactly("200");
                            if (!autocommit) {
                                connection.commit();
                            }
                        }
                    }
                }
                return null;
            }
        });
        assertThat(commits).isGreaterThan(20);
    }

    @ParameterizedTest
    @MethodSource("ledgers")
    void soDoTheRowsThatAWriteReads(Ledger ledger) throws Exception {
        ledger.home().run("CREATE TABLE own_log (v int)");
        ledger.remote().run("CREATE TABLE log (id int PRIMARY KEY, v int)");
        String catalog = ledger.catalog() + "CREATE FOREIGN TABLE log (id int, v int) SERVER r;";
        try (Connection connection = ledger.home().federate(catalog)) {
            connection.setTransactionIsolation(TRANSACTION_READ_COMMITTED);
            whileTransferring(ledger, 3, () -> {
                for (int i = 0; i < 16; i++) {
                    connection.setAutoCommit(i % 2 == 0);
                    assertThat(update(connection, "INSERT INTO own_log " + AUDIT))
                            .isOne();
                    assertThat(update(connection, "INSERT INTO log SELECT " + i + ", (" + AUDIT + ")"))
                            .isOne();
                    connection.setAutoCommit(true);
                    assertThat(update(connection, "UPDATE t SET v = 0 WHERE v + (SELECT sum(v) FROM h) <> 200"))
                            .isZero();
                    assertThat(update(connection, "UPDATE h SET v = 200 - (SELECT sum(v) FROM t) WHERE id = 2"))
                            .isZero();
                }
                return null;
            });
            assertThat(rows(connection, "SELECT v FROM own_log UNION ALL SELECT v FROM log"))
                    .hasSize(32)
                    .containsOnly("200");
            assertThat(rows(connection, AUDIT)).containsExactly("200");
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aRowIsNotTakenForAnOrphanWhileItsParentCommits(Ledger ledger) throws Exception {
        AtomicInteger ids = new AtomicInteger(1);
        Task both = connection -> {
            int id = ids.incrementAndGet();
            update(connection, "INSERT INTO h VALUES (" + id + ", 0)");
            update(connection, "INSERT INTO t VALUES (" + id + ", 0)");
        };
        try (Connection connection = ledger.connect()) {
            connection.setTransactionIsolation(TRANSACTION_READ_COMMITTED);
            whileWriting(ledger.home().federatedUrl(ledger.catalog(), ELSEWHERE), 2, both, () -> {
                for (int i = 0; i < 8; i++) {
                    assertThat(update(connection, "DELETE FROM h WHERE id NOT IN (SELECT id FROM t)"))
                            .isZero();
                    assertThat(update(connection, "DELETE FROM t WHERE id NOT IN (SELECT id FROM h)"))
                            .isZero();
                }
                return null;
            });
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aRowThatMovesBetweenPartitionsIsCountedOnce(Ledger ledger) throws Exception {
        ledger.remote().run("UPDATE t SET id = 2, v = -100");
        String url = ledger.home().federatedUrl(ledger.remote().asServer("r") + """
                CREATE TABLE whole (id int, v int) PARTITION BY RANGE (v);
                CREATE TABLE h PARTITION OF whole FOR VALUES FROM (0) TO (MAXVALUE);
                CREATE FOREIGN TABLE t PARTITION OF whole FOR VALUES FROM (MINVALUE) TO (0) SERVER r;""");
        try (Connection connection = DriverManager.getConnection(url)) {
            whileWriting(url, 1, writer -> update(writer, "UPDATE whole SET v = -v WHERE id = 1"), () -> {
                for (int i = 0; i < 100; i++) {
                    assertThat(rows(connection, "SELECT count(*) FROM whole")).containsExactly("2");
                }
                return null;
            });
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aStatementThatRunsAgainHasOneEffectAndNoErrorOfHalfACommit(Ledger ledger) throws Exception {
        boolean mysql = ledger.home().engine().isMySql();
        ledger.home().run("CREATE TABLE checked (v int CHECK (v = 200))");
        if (!mysql) {
            ledger.home()
                    .run(
                            "CREATE FUNCTION note() RETURNS int LANGUAGE sql AS 'INSERT INTO checked VALUES (200) RETURNING 0'",
                            "CREATE VIEW noting AS SELECT note() AS zero");
        }
        try (Connection connection = ledger.connect();
                Statement streaming = connection.createStatement()) {
            streaming.setFetchSize(1);
            update(connection, "CREATE TEMPORARY TABLE scratch (v int)" + (mysql ? " ENGINE = MEMORY" : ""));
            whileTransferring(ledger, 2, () -> {
                for (int i = 0; i < 6; i++) {
                    update(connection, "INSERT INTO checked " + AUDIT);
                    update(connection, "INSERT INTO scratch " + AUDIT);
                    update(connection, "CREATE TABLE copy" + i + " AS " + AUDIT + " AS v");
                    assertThat(rows(connection, "SELECT v FROM copy" + i)).containsExactly("200");
                    assertThat(rows(streaming.executeQuery(AUDIT + " FROM (SELECT 1 UNION SELECT 2) twice")))
                            .containsExactly("200", "200");
                    rows(
                            connection,
                            AUDIT + (mysql ? ", get_lock(database(), 0)" : ", pg_try_advisory_lock(1) FROM noting"));
                    String unlock = mysql ? "SELECT release_lock(database())" : "SELECT pg_advisory_unlock(1)";
                    assertThat(rows(connection, unlock)).isNotEqualTo(rows(connection, unlock));
                }
                return null;
            });
            assertThat(rows(connection, "SELECT v FROM scratch UNION ALL SELECT v FROM checked"))
                    .hasSize(mysql ? 12 : 18)
                    .containsOnly("200");
        }
    }

    @Test
    void whatATransactionHasSetOutlastsItsFirstQuery() throws Exception {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.MARIADB);
        ledger.home().run("CREATE SCHEMA other", "CREATE VIEW other.h AS SELECT id, v + 1 AS v FROM h");
        try (Connection connection = ledger.connect()) {
            connection.setTransactionIsolation(TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            whileTransferring(ledger, 2, () -> {
                for (int i = 0; i < 10; i++) {
                    connection.setSchema("other");
                    update(connection, i % 2 == 0 ? "SET LOCAL work_mem = '5MB'" : "LOCK TABLE h IN ACCESS SHARE MODE");
                    assertThat(rows(connection, AUDIT + ", current_setting('work_mem') = '5MB'"))
                            .containsExactly("201|" + (i % 2 == 0));
                    connection.rollback();
                }
                return null;
            });
            update(connection, "SET LOCAL ROLE pg_monitor");
            assertThat(rows(connection, "SELECT count(*) FROM t, pg_namespace WHERE nspname = 'other'"))
                    .containsExactly("1");
        }
    }

    @Test
    void anEmbeddedHomeReadsTwoServersAtOneMoment() throws Exception {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.MARIADB);
        String catalog = ledger.home().asServer("first") + "CREATE FOREIGN TABLE h (id int, v int) SERVER first;"
                + ledger.catalog();
        try (Connection connection = Store.create(Engine.DUCKDB).federate(catalog)) {
            whileWriting(Store.create(Engine.DUCKDB).federatedUrl(catalog), 3, Ledger::transfer, () -> {
                for (int i = 0; i < 40; i++) {
                    connection.setAutoCommit(i % 2 == 0);
                    assertThat(rows(connection, AUDIT)).containsExactly("200");
                }
                return null;
            });
        }
    }

    @Test
    void behindPoolersWithTwoConnectionsEach() throws Exception {
        Ledger ledger = Ledger.open(PoolerTest.pooled(), PoolerTest.pooled());
        try (Connection connection = ledger.connect()) {
            whileTransferring(ledger, 1, () -> {
                for (int i = 0; i < 30; i++) {
                    connection.setAutoCommit(i % 3 == 0);
                    if (i % 3 == 1) {
                        // JDBC would set it for whichever session the pooler has lent.
                        update(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
                    }
                    assertThat(rows(connection, AUDIT)).containsExactly("200");
                    connection.setAutoCommit(true);
                }
                return null;
            });
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aBranchThatACrashLeftIsSeenAsItWasDecided(Ledger ledger) throws Exception {
        try (Connection connection = ledger.connect()) {
            for (boolean decided : List.of(true, false)) {
                assertThat(rows(connection, AUDIT)).containsExactly("200");
                ledger.strand(decided);
                assertThat(rows(connection, "SELECT h.v, t.v FROM h, t")).containsExactly("90|110");
            }
            Stage.eventually(() -> ledger.branches().isEmpty());
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void whatTheHomeHasShownTheServerShowsToTheNextStatement(Ledger ledger) throws Exception {
        try (Relay toRemote = new Relay(ledger.remote());
                Connection writer = ledger.through(toRemote).connect();
                Connection reader = ledger.through(toRemote).connect()) {
            rows(reader, AUDIT);
            int moved = 0;
            for (int level : List.of(TRANSACTION_NONE, TRANSACTION_READ_COMMITTED, TRANSACTION_REPEATABLE_READ)) {
                if (level != TRANSACTION_NONE) {
                    reader.setTransactionIsolation(level);
                    reader.setAutoCommit(false);
                }
                FutureTask<List<List<String>>> seen = new FutureTask<>(
                        () -> List.of(rows(reader, "SELECT v FROM h"), rows(reader, "SELECT v FROM t")));
                Ledger.transfer(writer);
                beforeServerCommits(ledger, toRemote, seen);
                writer.commit();
                moved += 10;
                assertThat(seen.get())
                        .as("at %d", level)
                        .containsExactly(List.of("" + (100 - moved)), List.of("" + (100 + moved)));
                reader.setAutoCommit(true);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aForeignKeyFindsTheParentThatTheHomeHasShown(Ledger ledger) throws Exception {
        ledger.remote().run("CREATE TABLE child (parent int, FOREIGN KEY (parent) REFERENCES t (id))");
        try (Relay toRemote = new Relay(ledger.remote())) {
            String catalog = ledger.through(toRemote).catalog() + "CREATE FOREIGN TABLE child (parent int) SERVER r;";
            try (Connection writer = ledger.home().federate(catalog);
                    Connection reader = ledger.home().federate(catalog)) {
                String adopt = "INSERT INTO child SELECT id FROM h WHERE id = ";
                update(reader, adopt + 1);
                writer.setAutoCommit(false);
                update(writer, "INSERT INTO h VALUES (7, 0)");
                update(writer, "INSERT INTO t VALUES (7, 0)");
                FutureTask<?> adopted = new FutureTask<>(
                        () -> rows(reader, "SELECT id FROM h WHERE id = 7") + " " + update(reader, adopt + 7));
                beforeServerCommits(ledger, toRemote, adopted);
                writer.commit();
                assertThat(adopted.get()).isEqualTo("[7] 1");
            }
        }
    }

    private static void beforeServerCommits(Ledger ledger, Relay toRemote, Runnable meanwhile) {
        toRemote.on(ledger.serverCommit(), false, () -> {
            new Thread(meanwhile).start();
            LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
        });
    }

    @Test
    void aBranchThatThisProcessHasLeftIsWaitedForUnderAnyUrl() throws Exception {
        Ledger ledger = Ledger.open(Engine.MARIADB, Engine.POSTGRESQL);
        try (Relay toRemote = new Relay(ledger.remote());
                Connection writer = ledger.through(toRemote).connect();
                Connection reader = ledger.through(toRemote).connect("fed.lock_timeout_ms=9000")) {
            rows(reader, "SELECT v FROM t");
            Ledger.transfer(writer);
            toRemote.on("COMMIT PREPARED", false, toRemote::cut);
            writer.commit();
            assertThat(rows(reader, "SELECT v FROM h")).containsExactly("90");
            assertThat(rows(reader, "SELECT v FROM t")).containsExactly("110");
        }
    }

    @Test
    void aCommitOfAnotherProcessThatHangsHoldsUpNoStatementOnOneServer() throws Exception {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.MARIADB);
        // The relay gives the server another address, as which the commit is not this process's.
        try (Relay toRemote = new Relay(ledger.remote());
                Connection writer = ledger.through(toRemote).connect();
                Connection reader = ledger.connect("fed.lock_timeout_ms=300")) {
            FutureTask<List<String>> seen = new FutureTask<>(() -> {
                assertThat(failure(reader, AUDIT).getSQLState()).isEqualTo("55P03");
                return rows(reader, "SELECT v FROM t");
            });
            Ledger.transfer(writer);
            toRemote.on("XA COMMIT", false, seen);
            writer.commit();
            assertThat(seen.get()).containsExactly("100");
        }
    }

    @Test
    void aServerThatLocksItsReadsStaysInStepWithTheHomesSnapshot() throws SQLException {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.MARIADB);
        try (Connection writer = ledger.connect();
                Connection reader = ledger.home().federate(ledger.catalog("isolation_level 'serializable'"))) {
            ledger.checkThatLockedReadsStayInStep(writer, reader, TRANSACTION_REPEATABLE_READ);
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aSlowReportHoldsUpNoCommit(Ledger ledger) throws Exception {
        ledger.remote()
                .run("CREATE VIEW slow AS SELECT 1 AS id FROM "
                        + (ledger.remote().engine().isMySql() ? "(SELECT SLEEP(1) AS s) s" : "pg_sleep(1)"));
        String catalog = ledger.catalog() + "CREATE FOREIGN TABLE slow (id int) SERVER r;";
        AtomicLong longest = new AtomicLong();
        AtomicLong last = new AtomicLong();
        Task timed = connection -> {
            Ledger.transfer(connection);
            long before = last.getAndSet(System.nanoTime());
            longest.accumulateAndGet(before == 0 ? 0 : last.get() - before, Math::max);
        };
        try (Connection connection = ledger.home().federate(catalog)) {
            whileWriting(ledger.home().federatedUrl(catalog, ELSEWHERE), 1, timed, () -> {
                assertThat(rows(connection, AUDIT + " FROM slow")).containsExactly("200");
                return null;
            });
        }
        assertThat(Duration.ofNanos(longest.get())).isLessThan(Duration.ofMillis(900));
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aStatementOnOneDatabaseLeavesTheOtherAlone(Ledger ledger) throws Exception {
        ledger.transfer();
        try (Relay toHome = new Relay(ledger.home());
                Connection connection = new Ledger(ledger.home().through(toHome), ledger.remote()).connect()) {
            List<Long> sent = new ArrayList<>();
            // Recovery may speak during one of the rounds.
            for (int i = 0; i < 10; i++) {
                long before = toHome.bytesSent();
                assertThat(rows(connection, "SELECT v FROM t WHERE id = 1")).containsExactly("110");
                sent.add(toHome.bytesSent() - before);
            }
            assertThat(sent).contains(0L);
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void afterAWriteAStatementsQueriesOnOneServerAgree(Ledger ledger) throws Exception {
        ledger.remote().run("CREATE TABLE u (" + Ledger.ACCOUNT + ")", "INSERT INTO u VALUES (1, 100), (2, 0)");
        String catalog = ledger.catalog() + "CREATE FOREIGN TABLE u (id int, v int) SERVER r;";
        Task onServer = connection -> {
            update(connection, "UPDATE t SET v = v + 1 WHERE id = 1");
            update(connection, "UPDATE u SET v = v - 1 WHERE id = 1");
        };
        try (Connection connection = ledger.home().federate(catalog)) {
            connection.setTransactionIsolation(TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            update(connection, "UPDATE u SET v = 5 WHERE id = 2");
            whileWriting(ledger.remote().url(), 1, onServer, () -> {
                for (int i = 0; i < 40; i++) {
                    assertThat(rows(connection, "SELECT (SELECT sum(v) FROM t) + (SELECT sum(v) FROM u) FROM h"))
                            .containsExactly("205");
                    assertThat(rows(
                                    connection,
                                    "SELECT t.v + u.v FROM t JOIN h ON h.id = t.id JOIN u ON sqrt(u.id) = h.id"))
                            .containsExactly("200");
                    assertThat(
                                    rows(
                                            connection,
                                            "SELECT count(*) FROM h, u WHERE u.id = 1 AND u.v <> (SELECT 200 - sqrt(v * v) FROM t WHERE id = 1)"))
                            .containsExactly("0");
                }
                return null;
            });
            connection.rollback();
        }
    }
}
