package org.fedjdbc.conformance.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Cli;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.driver.HomeConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ImportTest {
    private static final Store MYSQL = Store.create(Engine.MARIADB)
            .run(
                    """
            CREATE TABLE kinds (id int AUTO_INCREMENT PRIMARY KEY, flag tinyint(1), one bit(1), small tinyint unsigned,
              a int unsigned, b bigint unsigned, bits bit(10), money decimal(12,2) NOT NULL DEFAULT 1.50, f float, d double,
              size enum('s','it''s') DEFAULT 's', tags set('x','y'), y year, seen datetime(3), body text, raw varbinary(4),
              twice int AS (small * 2) VIRTUAL, note varchar(20) DEFAULT 'it''s', odd varchar(9) DEFAULT (concat('a', 'b')))""",
                    """
            INSERT INTO kinds (flag, one, small, a, b, bits, f, d, size, tags, y, seen, body, raw) VALUES
              (1, 0, 255, 4000000000, 18446744073709551615, 513, 0.5, 0.25, 'it''s', 'x,y', 2024, '2024-02-29 10:00:00.123', repeat('x', 300), 'ab')""",
                    "CREATE TABLE named (code varchar(20) PRIMARY KEY, n int)",
                    "INSERT INTO named SELECT concat('k', seq), seq FROM " + Engine.sequence(3000),
                    "ANALYZE TABLE named");

    private static final Store POSTGRES = Store.create(Engine.POSTGRESQL)
            .run(
                    "CREATE TYPE mood AS ENUM ('ok')",
                    "CREATE DOMAIN code AS varchar(5) NOT NULL",
                    """
            CREATE TABLE kinds (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, flag boolean DEFAULT true, n numeric, r real,
              at timestamp(3), zoned timestamptz, u uuid, j jsonb, list int[], span interval, feel mood, c code DEFAULT 'c',
              fixed char(300), body text, raw bytea, neg int DEFAULT -1, twice int GENERATED ALWAYS AS (neg * 2) STORED,
              "Mixed" int DEFAULT 1, mixed int DEFAULT 2, sly text DEFAULT current_setting('port'))""",
                    """
            INSERT INTO kinds (n, r, at, zoned, u, j, list, span, feel, fixed, body, raw) VALUES (12345678901.5, 0.5, '2024-02-29 10:00:00.123',
              '2024-01-01 00:00Z', '00000000-0000-0000-0000-000000000001', '{"a": 1}', '{1,2}', '1 day', 'ok', 'f', repeat('x', 70000), 'ab')""",
                    "CREATE TABLE named (code varchar(20) PRIMARY KEY, n int)",
                    "INSERT INTO named SELECT 'k' || i, i FROM generate_series(1, 3000) i",
                    "CREATE TABLE sorted (code text COLLATE \"en-x-icu\" PRIMARY KEY)",
                    "INSERT INTO sorted SELECT 'k' || i FROM generate_series(1, 3000) i",
                    "ANALYZE",
                    "CREATE SCHEMA numbers",
                    "CREATE DOMAIN amount AS numeric(6,2)",
                    "CREATE DOMAIN price AS amount",
                    "CREATE TABLE numbers.scaled (price price, tiny numeric(5,8), round numeric(3,-2))",
                    "INSERT INTO numbers.scaled VALUES (2.5, 0.00001234, 1200)",
                    "CREATE SCHEMA parts",
                    "CREATE TABLE parts.whole (id int) PARTITION BY RANGE (id)",
                    "CREATE TABLE parts.piece PARTITION OF parts.whole DEFAULT",
                    "CREATE SCHEMA odd",
                    "CREATE TABLE odd.\"a \"\"b\"\"; --'\" (\"x`y?\" int)",
                    "INSERT INTO odd.\"a \"\"b\"\"; --'\" VALUES (7)",
                    "CREATE TABLE odd.\"${env:HOME}\" (id int)");

    static Stream<Store> homes() {
        return Stream.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.DUCKDB).map(Store::create);
    }

    private static String servers() {
        return MYSQL.asServer("my", "links 'true'") + POSTGRES.asServer("pg", "links 'true'");
    }

    private static String imports(String options) {
        return "IMPORT FOREIGN SCHEMA %s FROM SERVER my INTO m %s; IMPORT FOREIGN SCHEMA public FROM SERVER pg INTO p %2$s;"
                .formatted(MYSQL.name(), options);
    }

    @ParameterizedTest
    @MethodSource("homes")
    void bringsEveryValueAndPrintsTheSameTables(Store home) throws SQLException {
        String catalog = servers() + imports("OPTIONS (import_default 'true')");
        Cli printed = Cli.run(home, catalog, "import");
        assertThat(printed.err()).isEmpty();
        assertThat(printed.out())
                .contains(
                        "\"flag\" boolean",
                        home.engine().isMySql() ? "\"one\" bit(1)" : "\"one\" boolean",
                        "OPTIONS (key 'true') NOT NULL GENERATED BY DEFAULT AS IDENTITY",
                        "NOT NULL DEFAULT 1.50",
                        "DEFAULT 'it''s'",
                        "DEFAULT -1",
                        "DEFAULT true",
                        "GENERATED ALWAYS AS (")
                .doesNotContain("concat", "current_setting", "* 2");
        try (Connection imported = home.federate(catalog);
                Connection declared = home.federate(servers() + printed.out())) {
            assertThat(Answer.rows(imported, """
                    SELECT small, a, b, money, f, d, size, tags, seen, length(body), twice, note FROM m.kinds
                    WHERE flag AND NOT one AND bits = 513 AND y = 2024"""))
                    .containsExactly(
                            "255|4000000000|18446744073709551615|1.50|0.5|0.25|it's|x,y|2024-02-29 10:00:00.123|300|510|it's");
            assertThat(Answer.rows(
                            imported,
                            "SELECT feel, c, length(body), twice FROM p.kinds WHERE n = 12345678901.5 AND flag"))
                    .containsExactly("ok|c|70000|-2");
            for (String table : List.of("m.kinds", "p.kinds")) {
                String sql = "SELECT k.* FROM " + table + " k, p.named n, m.named o WHERE n.n = 1 AND o.n = 1";
                Answer answer = Answer.of(imported, sql, List.of());
                assertThat(answer.rows()).as(answer.message()).hasSize(1);
                assertThat(Answer.of(declared, sql, List.of()).columns()).isEqualTo(answer.columns());
            }
            imported.setAutoCommit(false);
            Answer.update(imported, "INSERT INTO m.kinds (small) SELECT n FROM p.named WHERE n = 4");
            assertThat(Answer.rows(imported, "SELECT twice, note, odd FROM m.kinds WHERE id > 1"))
                    .containsExactly("8|it's|ab");
            imported.rollback();
            assertThat(imported.unwrap(HomeConnection.class).session().foreignTables())
                    .map(Object::toString)
                    .containsExactly("m.kinds", "m.named", "p.kinds", "p.named", "p.sorted");
        }
        assertThat(Cli.run(home, servers() + printed.out(), "check").out()).contains("Faults: 0");
    }

    @ParameterizedTest
    @MethodSource("homes")
    void textKeepsTheServersIndexes(Store home) throws SQLException {
        try (Connection fed = home.federate(servers() + imports(""))) {
            assertThat(plan(fed, "SELECT n FROM m.named WHERE code = 'k7'"))
                    .containsPattern("type=const.* key=PRIMARY|fetched before execution");
            assertThat(plan(fed, "SELECT n FROM p.named WHERE code = 'k7'")).contains("Index Cond");
            assertThat(plan(fed, "SELECT * FROM p.sorted WHERE code = 'k7'")).contains("Index Cond");
            assertThat(plan(fed, "SELECT n FROM named@my WHERE code IN ('k7', 'k8')"))
                    .containsPattern("type=range.* key=PRIMARY|range scan on \\w+ using PRIMARY");
            if (home.engine() == Engine.POSTGRESQL) {
                assertThat(plan(fed, "SELECT * FROM p.sorted WHERE code > 'k998'"))
                        .contains("Index Cond");
            } else if (home.engine().isMySql()) {
                assertThat(plan(fed, "SELECT n FROM m.named WHERE code > 'k998'"))
                        .containsPattern("type=range.* key=PRIMARY|range scan on \\w+ using PRIMARY");
            }
        }
    }

    private static String plan(Connection fed, String sql) throws SQLException {
        return String.join("\n", Answer.rows(fed, "EXPLAIN VERBOSE " + sql));
    }

    @ParameterizedTest
    @MethodSource("homes")
    void awkwardNamesStayNames(Store home) throws SQLException {
        String catalog = servers() + "IMPORT FOREIGN SCHEMA odd FROM SERVER pg INTO o;";
        try (Connection fed = home.federate(catalog)) {
            boolean mysql = home.engine().isMySql();
            assertThat(Answer.rows(fed, "SELECT * FROM o." + (mysql ? "`a \"b\"; --'`" : "\"a \"\"b\"\"; --'\"")))
                    .containsExactly("7");
            assertThat(Answer.rows(fed, "SELECT count(*) FROM o." + (mysql ? "`${env:HOME}`" : "\"${env:HOME}\"")))
                    .containsExactly("0");
        }
        Cli printed = Cli.run(home, catalog, "import");
        assertThat(printed.out()).contains("x`y?").doesNotContain("${");
        assertThat(printed.status()).isEqualTo(1);
    }

    @Test
    void choosesTablesAndFollowsOptions() {
        Store home = Store.create(Engine.DUCKDB);
        assertThat(Cli.run(home, servers(), "import", "--server", "pg", "--schema", "parts")
                        .out())
                .startsWith("CREATE FOREIGN TABLE \"whole\"")
                .doesNotContain("piece");
        assertThat(Cli.run(
                                home,
                                servers(),
                                "import",
                                "--server",
                                "pg",
                                "--schema",
                                "parts",
                                "--limit-to",
                                "piece",
                                "--into",
                                "x")
                        .out())
                .startsWith("CREATE FOREIGN TABLE x.\"piece\"")
                .doesNotContain("whole");
        assertThat(Cli.run(
                                home,
                                servers(),
                                "import",
                                "--server",
                                "my",
                                "--schema",
                                MYSQL.name(),
                                "--except",
                                "named",
                                "--option",
                                "import_not_null=false",
                                "--option",
                                "import_generated=false")
                        .out())
                .contains("kinds")
                .doesNotContain("named", "NOT NULL", "ALWAYS", "1.50");
        assertThat(Cli.run(home, servers(), "import", "--server", "pg", "--schema", "prts")
                        .err())
                .contains("no schema \"prts\"", "parts");
    }

    @Test
    void importsThroughPlainJdbc() throws SQLException {
        Store h2 = Store.create(Engine.H2)
                .run(
                        "CREATE TABLE my_item (id int AUTO_INCREMENT PRIMARY KEY, name varchar(9) NOT NULL, \"Price\" numeric(5,2) DEFAULT 2)",
                        "CREATE TABLE myxitem (other int)");
        try (Connection fed = Store.create(Engine.POSTGRESQL)
                .federate(
                        h2.asServer("r", "links 'true'") + "IMPORT FOREIGN SCHEMA public FROM SERVER r INTO public;")) {
            Answer.update(fed, "INSERT INTO my_item (name) VALUES ('a')");
            Answer.update(fed, "UPDATE my_item@r SET name = upper(name)");
            assertThat(Answer.rows(fed, "SELECT id, name, \"Price\" FROM my_item"))
                    .containsExactly("1|A|2.00");
        }
    }

    @Test
    void anImportedTableMayHideTheHomesEvenWhileItsServerIsDown() throws Exception {
        Store home = Store.create(Engine.POSTGRESQL)
                .run(
                        "CREATE TABLE named (n int)",
                        "CREATE TABLE own (n int)",
                        "CREATE SCHEMA first",
                        "CREATE TABLE first.named (n int)");
        Relay relay = new Relay(POSTGRES);
        String server = POSTGRES.through(relay).asServer("r");
        try (Connection warm = home.federate(
                server + "IMPORT FOREIGN SCHEMA public FROM SERVER r INTO public;", "fed.hidden_tables=allow")) {
            assertThat(Answer.rows(warm, "SELECT count(*) FROM named")).containsExactly("3000");
            Answer.update(warm, "SET search_path = first, public");
            assertThat(Answer.rows(warm, "SELECT count(*) FROM named")).containsExactly("0");
            relay.close();
            assertThat(Answer.rows(warm, "SELECT count(*) FROM public.own")).containsExactly("0");
            assertThat((Throwable) Stage.failure(warm, "SELECT count(*) FROM public.named"))
                    .hasMessageContaining("server \"r\"");
        }
        for (String clause : List.of(
                "LIMIT TO (named) FROM SERVER r INTO public",
                "EXCEPT (own) FROM SERVER r INTO public",
                "FROM SERVER r INTO first")) {
            try (Connection cold =
                    home.federate(server + "IMPORT FOREIGN SCHEMA public " + clause, "fed.hidden_tables=allow")) {
                assertThat(Answer.rows(cold, "SELECT count(*) FROM own, pg_class"))
                        .containsExactly("0");
                assertThat(Stage.failure(cold, "SELECT * FROM " + (clause.endsWith("first") ? "first.named" : "named"))
                                .getSQLState())
                        .isEqualTo("HV00N");
            }
        }
    }

    @Test
    void theHomesTablesNeedNoServer() throws Exception {
        Store home = Store.create(Engine.POSTGRESQL).run("CREATE TABLE own (n int)", "CREATE TABLE named (n int)");
        try (Relay relay = new Relay(POSTGRES)) {
            relay.stallAfter(0);
            try (Connection fed = home.federate(
                    POSTGRES.through(relay).asServer("r") + "IMPORT FOREIGN SCHEMA public FROM SERVER r INTO public")) {
                assertThat(Answer.update(fed, "INSERT INTO own VALUES (1)")).isOne();
                assertThat(Answer.rows(fed, "SELECT n FROM own")).containsExactly("1");
                relay.heal();
                // Once the server has answered, a name that both have is refused.
                Stage.eventually(() -> Answer.of(fed, "SELECT * FROM named", List.of())
                        .message()
                        .contains("fed.hidden_tables"));
            }
        }
    }

    @Test
    void aHomeTableThatAnotherCatalogsConnectionCreatesIsNoticedOnceCommitted() throws Exception {
        Store home = Store.create(Engine.POSTGRESQL);
        String server = POSTGRES.asServer("r");
        try (Connection reader = home.federate(server + "IMPORT FOREIGN SCHEMA public FROM SERVER r INTO public");
                Connection other = home.federate(server)) {
            // A session with tables of its own shares no plans.
            Answer.update(reader, "CREATE TEMP TABLE scratch (n int)");
            other.setAutoCommit(false);
            Answer.update(other, "CREATE TABLE named (n int)");
            assertThat(Answer.rows(reader, "SELECT count(*) FROM named")).containsExactly("3000");
            other.commit();
            assertThat((Throwable) Stage.failure(reader, "SELECT count(*) FROM named"))
                    .hasMessageContaining("fed.hidden_tables");
        }
    }

    @Test
    void aBitIsTestedOnTheServer() throws Exception {
        Store remote = Store.create(Engine.MARIADB)
                .run("CREATE TABLE t (id int, b bit(1))", "INSERT INTO t VALUES (1, 1), (2, 0)");
        Store home = Store.create(Engine.MARIADB);
        try (Connection fed = home.federate(remote.asServer("r")
                + "IMPORT FOREIGN SCHEMA %s FROM SERVER r INTO %s".formatted(remote.name(), home.name()))) {
            for (String test : List.of("b", "b = 1", "b = TRUE", "b IN (1, 2)")) {
                assertThat(String.join("\n", Answer.rows(fed, "EXPLAIN SELECT id FROM t WHERE " + test)))
                        .containsPattern("WHERE .*`b`");
            }
        }
    }

    @Test
    void followsChangesOnTheServer() throws Exception {
        Store remote = Store.create(Engine.MARIADB).run("CREATE TABLE t (a int)", "INSERT INTO t VALUES (1)");
        try (Connection fed = Store.create(Engine.POSTGRESQL)
                .federate(remote.asServer("r") + "IMPORT FOREIGN SCHEMA " + remote.name()
                        + " FROM SERVER r INTO public")) {
            assertThat(Answer.rows(fed, "SELECT * FROM t")).containsExactly("1");
            remote.run("ALTER TABLE t ADD b int DEFAULT 2");
            Answer.update(fed, "ANALYZE t");
            assertThat(Answer.rows(fed, "SELECT * FROM t")).containsExactly("1|2");
            remote.run("CREATE TABLE later (a int)");
            Stage.eventually(
                    () -> Answer.of(fed, "SELECT * FROM later", List.of()).errorClass() == null);
        }
    }

    @Test
    void usesTheMappingOfTheLogin() throws SQLException {
        String catalog = POSTGRES.asServer("r").replace("FOR PUBLIC", "FOR somebody_else")
                + "IMPORT FOREIGN SCHEMA public FROM SERVER r INTO p";
        try (Connection fed = Store.create(Engine.POSTGRESQL).federate(catalog)) {
            assertThat((Throwable) Stage.failure(fed, "SELECT * FROM p.named")).hasMessageContaining("no user mapping");
        }
    }

    @Test
    void aSilentServerIsGivenUpAtTheTimeout() throws Exception {
        try (Relay relay = new Relay(POSTGRES);
                Connection fed = Store.create(Engine.MARIADB)
                        .federate(POSTGRES.through(relay).asServer("r")
                                + "IMPORT FOREIGN SCHEMA public FROM SERVER r INTO p");
                Statement statement = fed.createStatement()) {
            statement.execute("SELECT * FROM p.named LIMIT 1");
            relay.stallAfter(0);
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.execute("SELECT * FROM p.kinds"))
                    .hasMessageContaining("cancelled by its timeout");
        }
    }

    @Test
    void neverMistakesTheDatabaseOfAMySqlUrlForAnother() throws SQLException {
        Store other = Store.create(Engine.CONNECTOR_J).run("CREATE TABLE named (n int)");
        String catalog = other.asServer("r", "links 'true'").replace("mysql_fdw", "jdbc_fdw")
                + "IMPORT FOREIGN SCHEMA %s FROM SERVER r INTO %s".formatted(MYSQL.name(), other.name());
        try (Connection fed = Store.create(Engine.DUCKDB).federate(catalog)) {
            assertThat(Answer.rows(fed, "SELECT count(*) FROM " + MYSQL.name() + ".named@r"))
                    .containsExactly("3000");
            assertThat(Answer.rows(fed, "SELECT count(*) FROM " + other.name() + ".named"))
                    .containsExactly("3000");
        }
    }

    @ParameterizedTest
    @MethodSource("homes")
    void nestedDomainsAndUnusualScalesStayNumbers(Store home) throws SQLException {
        try (Connection connection = home.federate(servers())) {
            assertThat(Answer.rows(
                            connection, "SELECT price + 1, tiny, round + 1 FROM numbers.scaled@pg WHERE price < 10"))
                    .containsExactly("3.50|0.00001234|1201");
        }
    }
}
