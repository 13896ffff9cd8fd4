package org.fedjdbc.conformance.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite and DuckDB files as servers, against plain tables. */
class EmbeddedRemotesTest {
    private static final String COLUMNS =
            "id int PRIMARY KEY, n int NOT NULL, name varchar(9), amount decimal(6,2), born date";
    private static final String ROWS =
            "INSERT INTO t VALUES (1, 5, 'Ada', 1.50, '1582-10-10'), (2, 6, 'ada', 10.25, '2024-03-10'), (3, 7, NULL, NULL, NULL)";

    private static final List<String> STATEMENTS = List.of(
            "SELECT * FROM t",
            "SELECT id FROM t WHERE name = 'ada' OR n > 6",
            "SELECT id FROM t WHERE amount IN (1.5, 2) AND born < DATE '2000-01-01'",
            "INSERT INTO t VALUES (4, 8, 'Zoë', 0.10, DATE '1999-12-31')",
            "INSERT INTO t (id, n) VALUES (1, 1)",
            "INSERT INTO t (id) VALUES (9)",
            "UPDATE t SET name = left(md5(name), 9), amount = amount * 2 WHERE n > 5",
            "DELETE FROM t WHERE id = 3",
            "SELECT * FROM t");

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb"})
    void answersAreThoseOfPlainTables(String scheme, @TempDir Path folder) throws SQLException {
        String url = "jdbc:" + scheme + ":" + folder.resolve("remote.db");
        try (Connection remote = DriverManager.getConnection(url)) {
            Answer.update(remote, "CREATE TABLE t (" + COLUMNS + ")");
            Answer.update(remote, ROWS);
        }
        String catalog = """
            CREATE SERVER r FOREIGN DATA WRAPPER jdbc_fdw OPTIONS (url '%s');
            CREATE USER MAPPING FOR PUBLIC SERVER r;
            CREATE FOREIGN TABLE t (%s) SERVER r;""".formatted(url, COLUMNS);
        try (Connection plain = Store.create(Engine.POSTGRESQL)
                        .run("CREATE TABLE t (" + COLUMNS + ")", ROWS)
                        .connect();
                Connection federated = Store.create(Engine.POSTGRESQL).federate(catalog)) {
            for (String sql : STATEMENTS) {
                Answer wanted = Answer.of(plain, sql, List.of());
                Answer got = Answer.of(federated, sql, List.of());
                assertThat(got.agreesWith(wanted, false, row -> row))
                        .as("%s%n%s", sql, got.differenceFrom(wanted))
                        .isTrue();
            }
        }
    }
}
