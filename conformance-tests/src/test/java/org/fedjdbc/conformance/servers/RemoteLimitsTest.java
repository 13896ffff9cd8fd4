package org.fedjdbc.conformance.servers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;
import static org.fedjdbc.conformance.harness.Stage.failure;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Ledger;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How long servers are waited for, and how many connections they get. */
class RemoteLimitsTest {
    private static void assertFailsSoon(ThrowableAssert.ThrowingCallable call) {
        long start = System.nanoTime();
        assertThatThrownBy(call).isInstanceOf(SQLException.class);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(8));
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void aSilentServerHoldsUpACommitOnlySoLong(Ledger ledger) throws Exception {
        ledger.transfer();
        try (Relay relay = new Relay(ledger.remote());
                Connection connection = ledger.through(relay).connect("fed.commit_timeout_ms=300")) {
            Ledger.transfer(connection);
            relay.on("PREPARE", false, () -> relay.stallAfter(0));
            assertFailsSoon(connection::commit);
            ledger.home().run("UPDATE h SET v = v + 1");
            relay.heal();
            Stage.eventually(() -> ledger.branches().isEmpty());
        }
        assertThat(ledger.balances()).isEqualTo("91 110");
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void theHomesSocketTimeoutBoundsStatementsAndLogins(Ledger ledger) throws Exception {
        Store home = ledger.home().with(ledger.home().engine().isMySql() ? "socketTimeout=1000" : "socketTimeout=1");
        try (Relay relay = new Relay(ledger.remote());
                Connection connection = home.federate(ledger.through(relay).catalog())) {
            rows(connection, "SELECT v FROM t");
            relay.stallAfter(0);
            assertFailsSoon(() -> rows(connection, "SELECT v FROM t"));
            connection.setNetworkTimeout(Runnable::run, 300);
            assertFailsSoon(() -> rows(connection, "SELECT v FROM t"));
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void theHomesLockTimeoutEndsARemoteWaitWithTheHomesError(Ledger ledger) throws Exception {
        boolean mysql = ledger.home().engine().isMySql();
        try (Connection holder = ledger.remote().connect();
                Connection connection = ledger.connect()) {
            holder.setAutoCommit(false);
            update(holder, "UPDATE t SET v = 0 WHERE id = 1");
            connection.setAutoCommit(false);
            update(connection, "INSERT INTO t VALUES (-5, 0)");
            update(connection, mysql ? "SET innodb_lock_wait_timeout = 1" : "SET LOCAL lock_timeout = 1000");
            assertThat(failure(connection, "UPDATE t SET v = 1 WHERE id = 1").getSQLState())
                    .isEqualTo(mysql ? "HY000" : "55P03");
        }
    }

    @Test
    void aServerThatIsDownGetsFewLoginsAndIsUsedAgainWhenItIsBack() throws Exception {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.MARIADB);
        try (Relay relay = new Relay(ledger.remote());
                Connection connection = ledger.through(relay).connect()) {
            relay.cutAfter(0);
            for (int i = 0; i < 100; i++) {
                assertThat(failure(connection, "SELECT v FROM t").getSQLState()).isEqualTo("HV00N");
            }
            assertThat(relay.connectionsMade()).isLessThan(15);
            relay.heal();
            Stage.eventually(() -> Jdbc.attempt("read", () -> rows(connection, "SELECT v FROM t")));
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.harness.Ledger#crossed")
    void homeConnectionsShareAServersConnectionsUpToItsCap(Ledger ledger) throws Exception {
        try (Relay relay = new Relay(ledger.remote())) {
            String url = ledger.home()
                    .federatedUrl(ledger.through(relay).catalog("max_connections '2'"), "fed.pool.wait_ms=1000");
            try (Connection first = DriverManager.getConnection(url);
                    Connection second = DriverManager.getConnection(url);
                    Connection third = DriverManager.getConnection(url)) {
                for (Connection each : List.of(first, second, third)) {
                    rows(each, "SELECT v FROM t");
                    each.setAutoCommit(false);
                }
                assertThat(relay.connectionsMade()).isOne();
                update(first, "INSERT INTO t VALUES (2, 0)");
                update(second, "INSERT INTO t VALUES (3, 0)");
                SQLException error = failure(third, "SELECT v FROM t");
                assertThat(error.getSQLState()).isEqualTo("HV090");
                assertThat(error.getMessage()).contains("All 2 connections to server \"r\"", "max_connections");
                third.rollback();
                first.rollback();
                assertThat(rows(third, "SELECT id FROM t")).containsExactly("1");
                assertThat(relay.connectionsMade()).isEqualTo(2);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"UPDATE h SET v = v", "SELECT 1 FROM h JOIN u USING (id) FOR UPDATE OF h", "UPDATE u SET v = v"})
    void theCapCausesNoDeadlock(String lock) throws Exception {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.POSTGRESQL);
        String url = ledger.home()
                .federatedUrl(
                        ledger.catalog("max_connections '1'")
                                + ledger.remote()
                                        .run("CREATE TABLE u AS TABLE t")
                                        .asServer("other") + "CREATE FOREIGN TABLE u (id int, v int) SERVER other;",
                        "fed.pool.wait_ms=2500");
        try (Connection first = DriverManager.getConnection(url);
                Connection second = DriverManager.getConnection(url)) {
            first.setAutoCommit(false);
            second.setAutoCommit(false);
            update(first, "INSERT INTO t VALUES (2, 0)");
            assertThat(Answer.of(second, lock, List.of()).errorClass()).isNull();
            Stage.inParallel(2, thread -> () -> {
                Connection own = thread == 0 ? first : second;
                assertThat(Answer.of(own, thread == 0 ? lock : "UPDATE t SET v = v + 1", List.of())
                                .message())
                        .isEmpty();
                own.commit();
                return null;
            });
        }
        assertThat(ledger.balances()).isEqualTo("100 101");
    }

    @Test
    void serversOnOneMachineTakeTurnsAtItsSlots() throws Exception {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.POSTGRESQL);
        String role = ledger.remote().name();
        ledger.remote()
                .run(
                        "CREATE ROLE %s LOGIN PASSWORD 'x' CONNECTION LIMIT 3".formatted(role),
                        "GRANT SELECT ON t TO " + role);
        Store limited = new Store(
                Engine.POSTGRESQL, role, ledger.remote().url().replaceFirst("\\?.*", "?password=x&user=" + role));
        String url = ledger.home()
                .federatedUrl(IntStream.range(0, 5)
                        .mapToObj(i -> limited.asServer("s" + i)
                                + "CREATE FOREIGN TABLE t%d (v int) SERVER s%1$d OPTIONS (table_name 't');"
                                        .formatted(i))
                        .collect(joining()));
        try {
            Stage.inParallel(4, thread -> () -> {
                try (Connection connection = DriverManager.getConnection(url)) {
                    for (int i = 0; i < 5; i++) {
                        assertThat(rows(connection, "SELECT v FROM t" + (i + thread) % 5))
                                .containsExactly("100");
                    }
                }
                return null;
            });
        } finally {
            ledger.remote().run("DROP OWNED BY " + role, "DROP ROLE " + role);
        }
    }

    @Test
    void whatARoutineLeavesInItsSessionStaysWithItsCaller() throws SQLException {
        Ledger ledger = Ledger.open(Engine.POSTGRESQL, Engine.MARIADB);
        ledger.remote()
                .run(
                        "CREATE PROCEDURE remember() SET @secret = 7",
                        "CREATE FUNCTION recalled() RETURNS int RETURN @secret",
                        "CREATE VIEW state AS SELECT recalled() AS v");
        String url = ledger.home().federatedUrl(ledger.catalog("links 'true'", "max_connections '1'"));
        try (Connection caller = DriverManager.getConnection(url);
                Connection other = DriverManager.getConnection(url)) {
            try (Statement call = caller.createStatement()) {
                call.execute("CALL remember@r()");
            }
            assertThat(rows(other, "SELECT v FROM state@r")).containsExactly("NULL");
            assertThat(rows(caller, "SELECT v FROM state@r")).containsExactly("7");
        }
    }
}
