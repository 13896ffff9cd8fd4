package org.fedjdbc.conformance.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;
import static org.fedjdbc.conformance.harness.Stage.failure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.connectors.files.store.LocalStore;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads and writes, the same on a folder and on a bucket. */
class FileTablesTest {
    private static final String SHELVES = "org.fedjdbc.conformance.files.Shelf#folderAndBucket";
    private static final String ALL_SHELVES = "org.fedjdbc.conformance.files.Shelf#all";
    private static final List<String> FORMATS = List.of(
            "",
            "compressiontype 'gzip', header 'true', delimiter ';', null 'NULL', escape '\\', encoding 'GB18030'",
            "format 'parquet'");
    private static final Store HOME = Store.create(Engine.POSTGRESQL)
            .run(
                    "CREATE TABLE many AS SELECT id, id % 7 AS bin, md5(id::text) AS note FROM generate_series(1, 60000) id");

    @ParameterizedTest
    @MethodSource(SHELVES)
    void everyTypeComesBackExactly(Shelf shelf) throws Exception {
        String columns =
                "t text, c char(3), b boolean, s smallint, l bigint, d decimal(38,10), n numeric, r real, f double precision, "
                        + "y bytea, day date, at time, ts timestamp, tz timestamptz, u uuid, j jsonb, i interval, a int[]";
        Store home = Store.create(Engine.POSTGRESQL)
                .run(
                        "CREATE TABLE h (" + columns + ")",
                        """
                INSERT INTO h VALUES
                  (E'\\uFEFF"a,b";\\r\\n\\\\😀 ', 'x', true, -32768, -9223372036854775808, -9999999999999999999999999999.9999999999, 1e-50, 1.1, 0.1 + 0.2::float8,
                   '\\x00ff5c', '1582-10-10', '24:00', '2024-03-10 02:30:00.000001', '2024-11-03 05:30:00.5+00', '123e4567-e89b-12d3-a456-426614174000', '{"a": [1, "x"]}', '1 day 2 s', '{1,NULL}'),
                  ('', '', false, 0, 0, 0, 'NaN', 'NaN', '-Infinity', '', 'infinity', '00:00:00.25', '-infinity', 'infinity', NULL, 'null', '-1 mon', '{}'),
                  ('NULL', 'a b', NULL, NULL, NULL, NULL, 1.500, 3.4028235e38, '-0', NULL, '0044-03-15 BC', NULL, '0001-02-29 12:00 BC', '12345-01-01 00:00+00', NULL, NULL, NULL, NULL)""",
                        "INSERT INTO h DEFAULT VALUES",
                        "INSERT INTO h (t) VALUES ('\\.'), (' '), (repeat('long ', 100000))");
        IntStream.range(0, FORMATS.size()).forEach(i -> shelf.table("t" + i, columns, FORMATS.get(i)));
        String asText =
                "SELECT md5(t), c, b, s, l, d, n::text, r::text, f::text, y, day::text, at::text, ts::text, tz::text, u, j, i::text, a::text FROM ";
        try (Connection connection = home.federate(shelf.catalog())) {
            for (int i = 0; i < FORMATS.size(); i++) {
                assertThat(update(connection, "INSERT INTO t" + i + " SELECT * FROM h"))
                        .isEqualTo(7);
                for (String query : List.of(
                        asText + "%s",
                        "SELECT count(t), count(DISTINCT c), min(day)::text, max(ts)::text, min(tz)::text, count(y) FROM %s",
                        "SELECT s FROM %s WHERE y = '\\x00ff5c'::bytea AND u = '123E4567-e89b-12d3-a456-426614174000' AND d < 0 AND r = 1.1::real")) {
                    assertThat(rows(connection, query.formatted("t" + i)))
                            .as(FORMATS.get(i))
                            .containsExactlyInAnyOrderElementsOf(rows(connection, query.formatted("h")));
                }
            }
        }
    }

    static Stream<Arguments> otherHomes() {
        return Shelf.folderAndBucketFor(Engine.MARIADB, Engine.DUCKDB);
    }

    @ParameterizedTest
    @MethodSource("otherHomes")
    void otherHomesArchiveTheirOwnTypes(Engine engine, Shelf shelf) throws Exception {
        String columns = engine.spell(
                        "id int, name varchar(9), price decimal(9,2), r real, y bytea, day date, ts timestamp, tz timestamptz, flag boolean, big ")
                + (engine.isMySql() ? "bigint unsigned" : "ubigint");
        Store home = Store.create(engine)
                .run(
                        "CREATE TABLE h (" + columns + ")",
                        "INSERT INTO h VALUES (1, '', 1.5, 1.25, 'ab', '1500-03-01', '2024-03-10 02:30:00.000001', '2024-01-01 10:00:00', true, 18446744073709551615)",
                        "INSERT INTO h (id) VALUES (2)");
        shelf.table("c", columns).table("p", columns, "format 'parquet'");
        try (Connection connection = home.federate(shelf.catalog())) {
            update(connection, "INSERT INTO c SELECT * FROM h");
            update(connection, "INSERT INTO p SELECT * FROM c");
            assertThat(rows(connection, "SELECT * FROM p ORDER BY id"))
                    .isEqualTo(rows(connection, "SELECT * FROM h ORDER BY id"));
            update(connection, "TRUNCATE c");
            assertThat(shelf.keys()).singleElement().asString().startsWith("p/");
        }
    }

    @ParameterizedTest
    @MethodSource(ALL_SHELVES)
    void aTransactionSeesItsOwnRowsAndNobodyElseDoes(Shelf shelf) throws Exception {
        String catalog = shelf.table("t", "id int NOT NULL, note text DEFAULT 'none'")
                .table("u", "id int")
                .put("t/old.csv", "1,old\n")
                .catalog();
        try (Connection writer = HOME.federate(catalog);
                Connection other = HOME.federate(catalog)) {
            writer.setAutoCommit(false);
            update(writer, "INSERT INTO t VALUES (2, '')");
            Savepoint savepoint = writer.setSavepoint();
            update(writer, "TRUNCATE t");
            assertThat(rows(writer, "INSERT INTO t (id) VALUES (3) RETURNING note"))
                    .containsExactly("none");
            assertThat(rows(writer, "SELECT * FROM t")).containsExactly("3|none");
            writer.rollback(savepoint);
            update(writer, "INSERT INTO u SELECT id FROM t");
            assertThat(rows(writer, "SELECT * FROM t ORDER BY id")).containsExactly("1|old", "2|");
            assertThat(rows(other, "SELECT * FROM t")).containsExactly("1|old");
            writer.commit();
            assertThat(rows(other, "SELECT t.* FROM t JOIN u USING (id) ORDER BY id"))
                    .containsExactly("1|old", "2|");

            List<String> committed = shelf.keys();
            update(writer, "TRUNCATE u");
            update(writer, "INSERT INTO t SELECT id, note FROM many");
            assertThat(rows(writer, "SELECT count(*) FROM t")).containsExactly("60002");
            writer.rollback();
            assertThat(shelf.keys()).hasSize(3).isEqualTo(committed);

            update(writer, "TRUNCATE t");
            update(writer, "INSERT INTO t VALUES (9, 'a\"b')");
            writer.commit();
            assertThat(new String(shelf.get(shelf.keys().get(0)), UTF_8)).isEqualTo("9,\"a\"\"b\"\n");
            assertThat(shelf.keys()).hasSize(2);
        }
    }

    @ParameterizedTest
    @MethodSource(SHELVES)
    void aFailedInsertLeavesNothing(Shelf shelf) throws Exception {
        try (Connection connection = HOME.federate(
                shelf.table("t", "id int NOT NULL, note text", "oss_file_max_size '1'", "encoding 'LATIN1'")
                        .catalog())) {
            assertThat(failure(connection, "INSERT INTO t SELECT nullif(id, 60000), note FROM many")
                            .getSQLState())
                    .isEqualTo("23502");
            assertThat(failure(connection, "INSERT INTO t SELECT id + 2147423648, note FROM many")
                            .getSQLState())
                    .isEqualTo("22003");
            assertThat(failure(connection, "INSERT INTO t VALUES (1, 'a'), (2, '😀')")
                            .getMessage())
                    .contains("\"note\"", "encoding");
            assertThat(shelf.keys()).isEmpty();
            assertThat(rows(connection, "SELECT count(*) FROM t")).containsExactly("0");
        }
    }

    @ParameterizedTest
    @MethodSource(SHELVES)
    void oneStatementMovesRowsIntoFiles(Shelf shelf) throws Exception {
        Store home = Store.create(Engine.POSTGRESQL)
                .run("CREATE TABLE hot (id int)", "INSERT INTO hot VALUES (1), (2), (3)");
        String archive = "WITH gone AS (DELETE FROM hot WHERE id < 3 RETURNING id) INSERT INTO t SELECT %s FROM gone";
        String where = "SELECT 'hot', id FROM hot UNION ALL SELECT 'cold', id FROM t ORDER BY 2";
        try (Connection connection =
                home.federate(shelf.table("t", "id int").put("t/_empty", "").catalog())) {
            assertThat(failure(connection, archive.formatted("1 / (2 - id)")).getSQLState())
                    .isEqualTo("22012");
            assertThat(rows(connection, where)).containsExactly("hot|1", "hot|2", "hot|3");
            assertThat(update(connection, archive.formatted("id"))).isEqualTo(2);
            assertThat(rows(connection, where)).containsExactly("cold|1", "cold|2", "hot|3");
        }
    }

    @ParameterizedTest
    @MethodSource(SHELVES)
    void whatFilesCannotDoIsRefused(Shelf shelf) throws Exception {
        shelf.table("t", "id int")
                .declare(
                        "one",
                        "id int",
                        (shelf.store instanceof LocalStore ? "filename" : "filepath") + " '" + shelf.root + "t/a'")
                .put("t/a", "1\n");
        try (Connection connection = HOME.federate(shelf.catalog())) {
            for (String sql : List.of(
                    "UPDATE t SET id = 2",
                    "DELETE FROM t",
                    "INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING",
                    "MERGE INTO t USING many m ON m.id = t.id WHEN MATCHED THEN DELETE")) {
                assertThat(failure(connection, sql).getMessage()).contains("kept in files");
            }
            assertThat(failure(connection, "INSERT INTO one VALUES (1)").getMessage())
                    .contains("option dir");
            assertThat(failure(connection, "TRUNCATE one").getMessage()).contains("option dir");
            assertThat(failure(connection, "SELECT * FROM t FOR UPDATE").getMessage())
                    .contains("cannot be locked");
            assertThat(rows(connection, "SELECT id, (SELECT count(*) FROM many) FROM one"))
                    .containsExactly("1|60000");
        }
    }

    @ParameterizedTest
    @MethodSource(ALL_SHELVES)
    void foldersAreColumnsThatPruneObjects(Shelf shelf) throws Exception {
        for (String format : List.of("csv", "parquet")) {
            shelf.table(format, "city text, id int, day date", "partition_by 'day, city'", "format '" + format + "'");
        }
        Store home = Store.create(Engine.POSTGRESQL)
                .run(
                        "CREATE TABLE h (city text, id int, day date)",
                        "CREATE TABLE days AS SELECT date '2024-01-02' AS day",
                        "ANALYZE days",
                        "INSERT INTO h VALUES ('a/b=c+ é%', 1, '2024-01-01'), ('', 2, '2024-01-01'), (NULL, 3, '2024-01-02'), ('NULL', 4, NULL), ('__HIVE_DEFAULT_PARTITION__', 5, NULL)");
        try (Connection connection = home.federate(shelf.catalog())) {
            for (String table : List.of("csv", "parquet")) {
                update(connection, "INSERT INTO " + table + " SELECT * FROM h");
                for (String query : List.of(
                        "SELECT * FROM %s ORDER BY id",
                        "SELECT id FROM (SELECT * FROM %s ORDER BY id LIMIT 2) x WHERE day = '2024-01-02'",
                        "SELECT n FROM (SELECT day, count(*) OVER () AS n FROM %s) x WHERE day = '2024-01-02'",
                        "SELECT x.id, y.id FROM (SELECT * FROM %1$s) x, (SELECT * FROM %1$s) y WHERE x.day = '2024-01-02' AND y.city = ''",
                        "SELECT x.id, y.id FROM %1$s x LEFT JOIN (SELECT * FROM %1$s) y ON y.id = x.id WHERE y.day IS NULL ORDER BY 1",
                        "SELECT d.day, x.id FROM days d LEFT JOIN %s x ON x.day < d.day WHERE x.city IS NULL")) {
                    assertThat(rows(connection, query.formatted(table)))
                            .isEqualTo(rows(connection, query.formatted("h")));
                }
                shelf.put(table + "/day=1999-01-01/city=x/bad", "not,a,row\n".repeat(50_000));
                update(connection, "ANALYZE " + table);
                assertThat(Answer.of(
                                        connection,
                                        "SELECT id FROM " + table + " WHERE extract(year FROM day) = ? AND city <> ''",
                                        List.of(2024))
                                .rows())
                        .containsExactly("1");
                assertThat(rows(
                                connection,
                                "SELECT count(*) FROM (SELECT d, id FROM (SELECT id, day AS d FROM " + table
                                        + ") a WHERE id < 3) b WHERE d > '2000-01-01'"))
                        .containsExactly("2");
                assertThat(rows(connection, "SELECT id FROM " + table + " JOIN days USING (day)"))
                        .containsExactly("3");
                assertThat(String.join(
                                "\n", rows(connection, "EXPLAIN SELECT * FROM " + table + " WHERE day > '2000-01-01'")))
                        .containsPattern(shelf.root + table + "/, 3 of 6 objects, \\d+ bytes, 16 workers");
                assertThat(failure(connection, "SELECT * FROM " + table).getMessage())
                        .contains("city=x/bad");
            }
        }
    }

    @ParameterizedTest
    @MethodSource(SHELVES)
    void readersSeeOnlyWholeInsertsOfConcurrentWriters(Shelf shelf) throws Exception {
        String catalog = shelf.table("t", "id int, bin int", "partition_by 'bin'")
                .put("t/_empty", "")
                .catalog();
        AtomicInteger writing = new AtomicInteger(3);
        Stage.inParallel(4, thread -> () -> {
            try (Connection connection = HOME.federate(catalog)) {
                for (int round = 0; thread > 0 ? round < 4 : writing.get() > 0; round++) {
                    if (thread > 0) {
                        update(connection, "INSERT INTO t SELECT id, bin FROM many WHERE id <= 7");
                    }
                    assertThat(rows(connection, "SELECT count(*) % 7 FROM t")).containsExactly("0");
                }
                return thread;
            } finally {
                writing.addAndGet(thread > 0 ? -1 : 0);
            }
        });
        assertThat(shelf.keys()).hasSize(1 + 3 * 4 * 7);
        // An object that its owner removes takes only its own rows along.
        shelf.store.delete(List.of(shelf.root + shelf.keys().get(1)));
        try (Connection connection = HOME.federate(catalog)) {
            assertThat(rows(connection, "SELECT count(*) FROM t")).containsExactly("83");
        }
    }

    @ParameterizedTest
    @MethodSource(SHELVES)
    void aTableLargerThanTheScratchFolderIsWrittenAndJoined(Shelf shelf) throws Exception {
        shelf.table("c", "id int, bin int, note text", "parallelism '2'")
                .table("p", "id int, bin int, note text", "format 'parquet'", "parallelism '2'");
        Set<Path> before = scratchFolders();
        try (Connection connection = HOME.federate(shelf.catalog("scratch_mb '1'"))) {
            update(connection, "INSERT INTO c SELECT * FROM many");
            update(connection, "INSERT INTO p SELECT * FROM many");
            assertThat(rows(
                            connection,
                            "SELECT c.bin, count(*), max(p.note) FROM c JOIN p USING (id) GROUP BY 1 ORDER BY 1"))
                    .isEqualTo(rows(connection, "SELECT bin, count(*), max(note) FROM many GROUP BY 1 ORDER BY 1"));
        }
        assertThat(before).containsAll(scratchFolders());
    }

    private static Set<Path> scratchFolders() throws IOException {
        try (Stream<Path> all = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
            return all.filter(path -> path.getFileName()
                            .toString()
                            .startsWith(
                                    "fedjdbc-files-" + ProcessHandle.current().pid() + "-"))
                    .collect(Collectors.toSet());
        }
    }

    @ParameterizedTest
    @MethodSource(SHELVES)
    void parquetOfOtherTypesIsConvertedExactlyOrRefused(Shelf shelf, @TempDir Path folder) throws Exception {
        Store.create(Engine.DUCKDB)
                .run(
                        "COPY (SELECT * FROM (VALUES (1::bigint, 2.0::double, 'abc'), (3000000000, 2.5, 'abcd')) v (\"ID\", x, name)) TO '"
                                + folder.resolve("a") + "' (FORMAT parquet)");
        shelf.put("t/a[1].parquet", Files.readAllBytes(folder.resolve("a")));
        Map<String, String> outcomes = Map.of(
                "x decimal(3,1), id numeric", "[2.0|1, 2.5|3000000000]",
                "id int", "row 2, column \"id\"",
                "x int", "row 2, column \"x\"",
                "name varchar(3)", "row 2, column \"name\"",
                "nom text", "no column \"nom\"");
        for (Map.Entry<String, String> outcome : outcomes.entrySet()) {
            String table = "t" + outcome.getKey().replaceAll("\\W", "");
            try (Connection connection =
                    HOME.federate(shelf.declare(table, outcome.getKey(), "dir '" + shelf.root + "t', format 'parquet'")
                            .catalog())) {
                Answer answer = Answer.of(connection, "SELECT * FROM " + table, List.of());
                assertThat(answer.rows() + answer.message()).contains(outcome.getValue());
            }
        }
    }

    @ParameterizedTest
    @MethodSource(ALL_SHELVES)
    void repeatableReadKeepsItsListing(Shelf shelf) throws Exception {
        try (Connection connection =
                HOME.federate(shelf.table("t", "id int").put("t/a", "1\n").catalog())) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            assertThat(rows(connection, "SELECT * FROM t")).containsExactly("1");
            shelf.put("t/b", "2\n");
            assertThat(rows(connection, "SELECT * FROM t")).containsExactly("1");
            shelf.put("t/a", "33\n");
            assertThat(failure(connection, "SELECT * FROM t").getSQLState()).isEqualTo("40001");
            connection.rollback();
            assertThat(rows(connection, "SELECT * FROM t")).containsExactly("33", "2");
        }
    }

    @ParameterizedTest
    @MethodSource(SHELVES)
    void anObjectThatChangesUnderAnOpenResultEndsItWithAnError(Shelf shelf) throws Exception {
        try (Connection connection = HOME.federate(shelf.table("t", "v text", "parallelism '1'")
                        .put("t/a", ("a".repeat(99) + "\n").repeat(250_000))
                        .catalog());
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT v FROM t")) {
            shelf.put("t/a", ("b".repeat(99) + "\n").repeat(250_000));
            SQLException error = catchThrowableOfType(SQLException.class, () -> {
                while (result.next()) {
                    assertThat(result.getString(1)).startsWith("a");
                }
            });
            assertThat(error.getMessage()).contains("t/a was changed");
        }
    }
}
