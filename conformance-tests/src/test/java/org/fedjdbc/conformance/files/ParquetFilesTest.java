package org.fedjdbc.conformance.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Parquet as other tools write it. */
class ParquetFilesTest {
    private static final Store HOME = Store.create(Engine.POSTGRESQL).run("""
                    CREATE TABLE plain AS SELECT id::int, x, x::real AS r
                    FROM unnest('{1,NaN,2, 3,3,NaN, NaN,NaN,NaN, -0,NULL,-0, 7,8,9}'::float8[]) WITH ORDINALITY u (x, id)""");

    @TempDir
    private Path folder;

    /** PyArrow wrote the file from the rows of {@code plain}, in groups of three. The second NaN has its sign bit set. */
    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.files.Shelf#folderAndBucket")
    void statisticsDoNotHideNaN(Shelf shelf) throws Exception {
        List<String> queries = new ArrayList<>(List.of(
                "SELECT max(x), min(x), max(r), count(DISTINCT x) FROM @",
                "SELECT max(x) FROM @ WHERE id <= 3",
                "SELECT id FROM @ WHERE x IS NOT NULL ORDER BY x DESC, id LIMIT 2",
                "SELECT count(*) FROM @ a JOIN @ b ON a.x = b.x",
                "SELECT id FROM @ WHERE x = 0 ORDER BY id"));
        for (String test : List.of("x < 5", "x > 100", "x = 3", "x <> 3", "x = 'NaN'", "r <= 9", "r >= 10")) {
            queries.add("SELECT id FROM @ WHERE " + test + " ORDER BY id");
        }
        try (InputStream file = getClass().getResourceAsStream("/files/nan.parquet");
                Connection connection = HOME.federate(shelf.put("t/a.parquet", file.readAllBytes())
                        .table("t", "id int, x double precision, r real", "format 'parquet'")
                        .catalog())) {
            for (String query : queries) {
                assertThat(rows(connection, query.replace("@", "t")))
                        .as(query)
                        .isEqualTo(rows(connection, query.replace("@", "plain")));
            }
        }
    }

    private String catalog(Shelf shelf, String query, String columns) throws IOException {
        Path file = folder.resolve("a.parquet");
        Store.create(Engine.DUCKDB).run("COPY (%s) TO '%s' (FORMAT parquet)".formatted(query, file));
        return shelf.put("t/a.parquet", Files.readAllBytes(file))
                .table("t", columns, "format 'parquet'")
                .catalog();
    }

    static Stream<Arguments> homesWithArrays() {
        return Shelf.folderAndBucketFor(Engine.POSTGRESQL, Engine.DUCKDB);
    }

    static Stream<Arguments> homes() {
        return Shelf.folderAndBucketFor(Engine.POSTGRESQL, Engine.MARIADB, Engine.DUCKDB);
    }

    @ParameterizedTest
    @MethodSource("homesWithArrays")
    void aListIsAnArray(Engine home, Shelf shelf) throws Exception {
        String texts = "ARRAY['a,b', NULL, 'NULL', '', ' q\"''\\{} ', 'é\n']";
        String catalog = catalog(
                shelf,
                "SELECT [1, NULL] n, %s s, [[1.5], ['NaN'::double]] m, []::int[] e, NULL::int[] z, [unhex('00ff5c')] b, [DATE '2024-02-29'] d"
                        .formatted(texts),
                "n int[], s text[], m double precision[][], e int[], z int[], b bytea[], d date[]");
        try (Connection connection = (home == Engine.POSTGRESQL ? HOME : Store.create(home)).federate(catalog)) {
            assertThat(rows(connection, """
                            SELECT n[1], n[2] IS NULL, s IS NOT DISTINCT FROM %s, m[2][1], e = ARRAY[]::int[], z IS NULL, md5(b[1]) = md5(%s), d[1]
                            FROM t""".formatted(
                                    texts, home == Engine.POSTGRESQL ? "'\\x00ff5c'::bytea" : "unhex('00ff5c')")))
                    .containsExactly("1|true|true|NaN|true|true|true|2024-02-29");
        }
    }

    @ParameterizedTest
    @MethodSource("homes")
    void aStructOrMapIsJsonAndSoIsAListThatIsNotDeclaredAnArray(Engine home, Shelf shelf) throws Exception {
        String catalog = catalog(
                shelf,
                "SELECT {a: 'NaN \"', b: ['NaN'::double, 1.5], c: NULL::int} s, MAP {'k': 1} m, ['x', NULL] l, NULL::STRUCT(a int) z",
                "s json, m json, l text, z json");
        try (Connection connection = (home == Engine.POSTGRESQL ? HOME : Store.create(home)).federate(catalog)) {
            ResultSet row = connection.createStatement().executeQuery("SELECT * FROM t");
            assertThat(row.next()).isTrue();
            assertThat(String.join("|", row.getString(1), row.getString(2), row.getString(3), row.getString(4))
                            .replace(", ", ",")
                            .replace(": ", ":"))
                    .isEqualTo("{\"a\":\"NaN \\\"\",\"b\":[\"NaN\",1.5],\"c\":null}|{\"k\":1}|[\"x\",null]|null");
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.files.Shelf#folderAndBucket")
    void aListOfStructsIsAnArrayOfJson(Shelf shelf) throws Exception {
        try (Connection connection = HOME.federate(catalog(shelf, "SELECT [{a: 'x\"y'}, NULL] l", "l jsonb[]"))) {
            assertThat(rows(connection, "SELECT l[1] ->> 'a', l[2] IS NULL FROM t"))
                    .containsExactly("x\"y|true");
        }
    }
}
