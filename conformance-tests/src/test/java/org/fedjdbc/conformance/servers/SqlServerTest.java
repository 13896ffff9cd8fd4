package org.fedjdbc.conformance.servers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;
import static org.fedjdbc.conformance.harness.Stage.failure;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.fedjdbc.conformance.harness.Cli;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Ledger;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.SqlServerStandIn;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQL Server is sent, and what is made of its answers. It always runs on the stand-in, which can be made to fail. */
class SqlServerTest {
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final Store POSTGRES = Store.create(Engine.POSTGRESQL);
    private static final Store MARIADB = Store.create(Engine.MARIADB);
    private static final String BINARY = " COLLATE Latin1_General_100_BIN2_UTF8";

    private final Store server = Store.sqlServerStandIn("sqlserver" + COUNT.incrementAndGet())
            .run(
                    "CREATE TABLE client (id int IDENTITY PRIMARY KEY, name nvarchar(9) UNIQUE, old_code varchar(9), photo varbinary(9), opens time(7), seen datetime2(7), paid datetimeoffset, old_made datetime2(3))",
                    "INSERT INTO client (name, old_code, opens, seen, paid) VALUES (N'中', 'a', '23:59:59.9999999', '9999-12-31 23:59:59.9999999', '0001-01-01 08:00:00.1234567+08:00'), (N'x ', 'b', NULL, NULL, NULL)");
    private final SqlServerStandIn standIn = SqlServerStandIn.named(server.name());
    private final List<String> sent = standIn.record();

    private Connection connect(Store home, String... settings) throws SQLException {
        return home.federate(
                server.asServer("ms")
                        + "CREATE FOREIGN TABLE client (%s) SERVER ms;"
                                .formatted(
                                        home.engine()
                                                .spell(
                                                        "id int, name varchar(9), old_code varchar(9), photo bytea, opens time(6), seen timestamp, paid timestamptz, old_made timestamp")),
                settings);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            WHERE name = 'x '                            | 2 | (t1."name" = ?) AND ((CAST(t1."name" AS nvarchar(9))$ + NCHAR(0)) = (?$ + NCHAR(0)))
            WHERE old_code = 'a'                         | 1 | t1."old_code" = CAST(? COLLATE Latin1_General_CI_AS AS varchar(8000))
            WHERE name LIKE 'x %'                        | 2 | (CAST(t1."name" AS nvarchar(9))$) LIKE (?$) ESCAPE N'\\'
            WHERE seen >= '9999-12-31'                   | 1 | WHERE (t1."seen" >= CAST(? AS datetime2))
            WHERE '9999-12-31 23:59:59.999999' >= seen   | 1 | >= DATEADD(NANOSECOND
            ORDER BY name LIMIT 1                        | 2 | ORDER BY CASE WHEN t1."name" IS NULL THEN 1 ELSE 0 END, CAST((CAST
            ORDER BY id, id::bigint DESC LIMIT 1         | 1 | SELECT TOP (1) t1."id" AS c1 FROM "client" t1 ORDER BY t1."id"
            ORDER BY id LIMIT 1 OFFSET 1                 | 2 | OFFSET 1 ROWS FETCH NEXT 1 ROWS ONLY
            WHERE id = 1 FOR UPDATE NOWAIT               | 1 | (SELECT * FROM "client" WITH (UPDLOCK, ROWLOCK, NOWAIT) WHERE BINARY_CHECKSUM(*) IS NOT NULL) t1
            ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED   | 1 | WITH (UPDLOCK, ROWLOCK, READPAST, REPEATABLEREAD)
            """)
    void queriesAreSentInItsOwnTerms(String clauses, String id, String sql) throws SQLException {
        try (Connection connection = connect(POSTGRES)) {
            assertThat(rows(connection, "SELECT id FROM client " + clauses)).containsExactly(id);
            assertThat(sent).anyMatch(each -> each.contains(sql.replace("$", BINARY)));
        }
    }

    @Test
    void whatItWouldReadOtherwiseStaysAtHome() throws SQLException {
        try (Connection connection = connect(POSTGRES)) {
            assertThat(rows(connection, "SELECT id FROM client WHERE name LIKE '[x]%' OR photo = '\\x00'"))
                    .isEmpty();
            assertThat(rows(connection, "SELECT id FROM client ORDER BY id LIMIT 0 OFFSET 1"))
                    .isEmpty();
            assertThat(rows(connection, "SELECT sum(id) OVER (ORDER BY name) FROM client ORDER BY 1 LIMIT 1"))
                    .containsExactly("2");
            assertThat(rows(connection, "SELECT id FROM client ORDER BY 1 + 1, id LIMIT 1"))
                    .containsExactly("1");
            assertThat(sent).noneMatch(sql -> sql.matches("(?s).*(\\[x]|\"photo\" =|NEXT 0|OVER|ORDER BY .*1 AS).*"));
        }
    }

    @Test
    void aSeventhDigitIsCutOffAndNoValueChangesOnItsWayIn() throws SQLException {
        try (Connection connection = connect(POSTGRES)) {
            assertThat(rows(
                            connection,
                            "SELECT opens::text, seen::text, (paid AT TIME ZONE 'UTC')::text FROM client WHERE id = 1"))
                    .containsExactly("23:59:59.999999|9999-12-31 23:59:59.999999|0001-01-01 00:00:00.123456");
            assertThat(
                            rows(
                                    connection,
                                    "INSERT INTO client (old_code, photo, opens, old_made) VALUES ('€é', NULL, '10:00:00.123456', '2024-01-01 10:00:00.007') RETURNING id, old_code, opens::text"))
                    .containsExactly("3|€é|10:00:00.123456");
            assertThat(sent)
                    .anyMatch(sql -> sql.matches("INSERT .* OUTPUT INSERTED.*CAST\\(\\? AS time\\).*setNull "
                            + Types.VARBINARY + ", setNString 10:00:00.123456.*"));
            for (String lossy : List.of(
                    "INSERT INTO client (old_code) VALUES ('中')",
                    "UPDATE client SET old_code = name",
                    "UPDATE client SET old_made = '2024-01-01 10:00:00.001'")) {
                assertThat((Throwable) failure(connection, lossy))
                        .hasMessageContaining("does not fit its type on the server");
            }
            assertThat(server.rows("SELECT old_code FROM client ORDER BY id")).containsExactly("a", "b", "€é");
        }
    }

    @Test
    void aDeclaredKeyNeverFindsAnotherRow() throws SQLException {
        server.run(
                "CREATE TABLE log (made datetime2(7), code varchar_ignorecase(9), n int)",
                "INSERT INTO log VALUES ('2024-01-01 00:00:00.1234567', 'a', 1), ('2024-01-01 00:00:00.123456', 'A', 2)");
        try (Connection connection = POSTGRES.federate(server.asServer("ms") + """
                CREATE FOREIGN TABLE timed (made timestamp OPTIONS (key 'true'), n int) SERVER ms OPTIONS (table 'log');
                CREATE FOREIGN TABLE coded (code text OPTIONS (key 'true'), n int) SERVER ms OPTIONS (table 'log');
                CREATE FOREIGN TABLE asked (n int) SERVER ms OPTIONS (query 'SELECT n FROM log');""")) {
            assertThat(failure(connection, "DELETE FROM timed WHERE n = 1 AND random() < 2")
                            .getSQLState())
                    .isEqualTo("21000");
            assertThat(update(connection, "DELETE FROM coded WHERE n = 1 AND random() < 2"))
                    .isOne();
            assertThat(rows(connection, "SELECT n FROM asked")).containsExactly("2");
            assertThat((Throwable) failure(connection, "SELECT n FROM asked FOR UPDATE"))
                    .hasMessageContaining("cannot lock");
        }
    }

    @Test
    void aTableWithATriggerGetsNoOutputClause() throws SQLException {
        server.run("COMMENT ON TABLE client IS 'trigger'");
        try (Connection connection = connect(POSTGRES)) {
            assertThat(rows(connection, "INSERT INTO client (name) VALUES ('new') RETURNING id, name"))
                    .containsExactly("3|new");
            assertThat(sent).noneMatch(sql -> sql.contains("OUTPUT"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2627, 23505",
        "2601, 23505",
        "515, 23502",
        "2628, 22001",
        "8115, 22003",
        "1222, 55P03",
        "229, 42501",
        "50000, P0001"
    })
    void errorsArriveAsTheHomesOwn(int code, String state) throws SQLException {
        try (Connection connection = connect(POSTGRES, "fed.lock_timeout_ms=1500")) {
            standIn.failOnce("DELETE t1", code, false);
            assertThat(failure(connection, "DELETE FROM client").getSQLState()).isEqualTo(state);
            assertThat(sent).contains("SET LOCK_TIMEOUT 1500");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anErrorThatEndsTheServersTransactionEndsTheHomesToo(boolean aborts) throws SQLException {
        try (Connection connection = connect(MARIADB)) {
            connection.setAutoCommit(false);
            update(connection, "DELETE FROM client WHERE id = 1");
            standIn.failOnce("DELETE t1", 245, aborts);
            assertThat(failure(connection, "DELETE FROM client WHERE id = 2")
                            .getMessage()
                            .contains("transaction is rolled back"))
                    .isEqualTo(aborts);
            connection.commit();
            assertThat(server.rows("SELECT id FROM client")).hasSize(aborts ? 2 : 1);
        }
    }

    /** A level is 2 for READ COMMITTED, 8 for SERIALIZABLE and 4096 for SNAPSHOT. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            0, 0, barred, 8,    8, 8
            0, 1, barred, 4096, 8, 4096
            1, 0, barred, 2,    2, 8
            1, 1, barred, 2,    2, 4096
            1, 1, plain,  8,    8, 8
            """)
    void noQueryRunsAtALevelThatShowsPartOfACommit(
            int statementSnapshots, int snapshots, String otherDatabase, int lone, int committed, int repeatable)
            throws SQLException {
        server.run(
                "UPDATE sys.databases SET is_read_committed_snapshot_on = %d, snapshot_isolation_state = %d"
                        .formatted(statementSnapshots, snapshots),
                "INSERT INTO sys.databases VALUES ('master', 1, 0, 0), ('%s', 6, 0, 0)".formatted(otherDatabase));
        try (Connection connection = connect(POSTGRES)) {
            assertThat(levelOfRead(connection)).isEqualTo(lone);
            connection.setAutoCommit(false);
            assertThat(levelOfRead(connection)).isEqualTo(lone);
            update(connection, "DELETE FROM client WHERE id = 2");
            assertThat(levelOfRead(connection)).isEqualTo(committed);
            connection.commit();
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            assertThat(levelOfRead(connection)).isEqualTo(repeatable);
            connection.setAutoCommit(true);
            assertThat(levelOfRead(connection)).isEqualTo(lone);
        }
    }

    @Test
    void readCommittedIsTakenAtItsWord() throws SQLException {
        Ledger ledger = Ledger.open(Store.create(Engine.POSTGRESQL), server);
        try (Connection connection = ledger.home().federate(ledger.catalog("isolation_level 'read_committed'"))) {
            for (String sql : List.of(
                    "SELECT v FROM t",
                    "SELECT a.v FROM t a, t b WHERE a.id = sqrt(b.id)",
                    "DELETE FROM t RETURNING v")) {
                assertThat(rows(connection, sql)).containsExactly("100");
                assertThat(standIn.lastLevel()).as(sql).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, 0, 4", "MARIADB, 0, 4", "POSTGRESQL, 1, 8"})
    void whereItLocksAStatementFailsRatherThanSeeHalfACommit(Engine home, int snapshots, int level)
            throws SQLException {
        server.run("UPDATE sys.databases SET snapshot_isolation_state = " + snapshots);
        Ledger ledger = Ledger.open(Store.create(home), server);
        try (Connection writer = ledger.connect("fed.home_xa=always");
                Connection reader = ledger.connect()) {
            ledger.checkThatLockedReadsStayInStep(writer, reader, level);
        }
    }

    private int levelOfRead(Connection connection) throws SQLException {
        assertThat(rows(connection, "SELECT old_code FROM client WHERE id = 1")).containsExactly("a");
        return standIn.lastLevel();
    }

    @Test
    void afterAWriteAStatementsQueriesGoAsOneIfTheirValuesFit() throws SQLException {
        String twice = "SELECT a.id, b.id FROM client a JOIN client b ON sqrt(a.id) = b.id";
        String many = IntStream.range(0, 1100).mapToObj(i -> "'" + i + "'").collect(joining(", ", " NOT IN (", ")"));
        try (Connection connection = connect(POSTGRES)) {
            connection.setAutoCommit(false);
            update(connection, "DELETE FROM client WHERE id = 2");
            for (String query : List.of(twice, twice + " WHERE a.name" + many + " AND b.name" + many)) {
                sent.clear();
                assertThat(rows(connection, query)).containsExactly("1|1");
                assertThat(sent)
                        .filteredOn(sql -> sql.contains("t1."))
                        .singleElement()
                        .asString()
                        .contains("LEFT JOIN")
                        .doesNotContain("?");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void itCommitsLastWithTheHomeOrNeitherDoes(Engine home) throws Exception {
        Ledger ledger = Ledger.open(Store.create(home), server);
        assertThat(Cli.run(ledger.home(), ledger.catalog(), "check").out()).doesNotContain("cannot write");
        try (Connection connection = ledger.connect("fed.home_xa=always")) {
            Ledger.transfer(connection);
            standIn.failOnce("commit", 3930, true);
            assertThatThrownBy(connection::commit).hasMessageContaining("could not commit");
            assertThat(ledger.balances()).isEqualTo("100 100");

            Ledger.transfer(connection);
            connection.commit();
            assertThat(ledger.balances()).isEqualTo("90 110");

            // The commit itself has gone through by then.
            Ledger.transfer(connection);
            standIn.failOnce("sp_flush_log", 229, false);
            connection.commit();
            assertThat(ledger.balances()).isEqualTo("80 120");
        }
        Stage.eventually(() -> ledger.recover().status() == 0
                && server.rows("SELECT id FROM fedjdbc_decision").isEmpty());
    }

    @Test
    void aConflictIsReplayed() throws SQLException {
        try (Connection connection = connect(POSTGRES)) {
            connection.setAutoCommit(false);
            update(connection, "DELETE FROM client WHERE id = 1");
            standIn.failOnce("= 2", 1205, true);
            update(connection, "DELETE FROM client WHERE id = 2");
            connection.commit();
            assertThat(server.rows("SELECT id FROM client")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(id int, name text) SERVER ms OPTIONS (table '[PUBLIC].client', row_estimate_method 'showplan_all')",
                "(id int, name text OPTIONS (column_name 'name')) SERVER ms OPTIONS (schema_name 'PUBLIC', table_name 'client')",
                "(name text, id int) SERVER ms OPTIONS (query 'SELECT id, name FROM client -- all')",
                "(id int, name text) SERVER ms OPTIONS (query 'SELECT id, name FROM client ORDER BY name')",
                "(id int, name text) SERVER ms OPTIONS (query 'SELECT id AS a, name AS b FROM client;', match_column_names '0')"
            })
    void definitionsForTheFdwAreTakenAsTheyAre(String definition) throws SQLException {
        try (Connection connection = POSTGRES.federate(
                server.asServer("ms", "tds_version '7.4'", "dbuse '0'") + "CREATE FOREIGN TABLE t " + definition)) {
            assertThat(rows(connection, "SELECT name FROM t WHERE id = 1")).containsExactly("中");
        }
    }

    @Test
    void aNameMayLeaveOutItsSchemaAndAQueryThatIsNoSubqueryIsRefused() throws SQLException {
        try (Connection connection = POSTGRES.federate(server.asServer("ms") + """
                CREATE FOREIGN TABLE far (id int) SERVER ms OPTIONS (table 'erp..[a..b]');
                CREATE FOREIGN TABLE asked (id int) SERVER ms OPTIONS (query 'WITH w AS (SELECT 1 AS id) SELECT id FROM w');
                CREATE FOREIGN TABLE sorted (id int) SERVER ms OPTIONS (query 'SELECT id FROM (SELECT id FROM client ORDER BY id
                ) s');""")) {
            sent.clear();
            failure(connection, "SELECT * FROM sorted");
            assertThat(sent).filteredOn(sql -> sql.contains("OFFSET")).hasSizeLessThan(5);
            failure(connection, "SELECT * FROM far");
            assertThat(sent).anyMatch(sql -> sql.contains("\"erp\"..\"a..b\""));
            assertThat(failure(connection, "SELECT * FROM asked").getMessage()).contains("\"asked\"", "in a view");
        }
    }

    @Test
    void theRealDriverTriesEachServerInTurn() throws Exception {
        try (Relay first = new Relay(POSTGRES);
                Relay second = new Relay(POSTGRES)) {
            first.close();
            second.close();
            String catalog = """
                    CREATE SERVER ms FOREIGN DATA WRAPPER tds_fdw OPTIONS (servername '127.0.0.1:%d, 127.0.0.1', port '%d', database 'a;b', connect_timeout '1');
                    CREATE USER MAPPING FOR PUBLIC SERVER ms OPTIONS (username 'sa', password 'hunter2');
                    CREATE FOREIGN TABLE t (id int) SERVER ms;""".formatted(first.port(), second.port());
            try (Connection connection = POSTGRES.federate(catalog)) {
                assertThat(failure(connection, "SELECT * FROM t").getMessage())
                        .contains("Cannot connect", "port " + second.port())
                        .doesNotContain("hunter2");
            }
        }
    }
}
