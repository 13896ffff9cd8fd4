package org.fedjdbc.conformance.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Awkward values arrive as a plain home table holds them, whether they stream or are shipped. */
class TypesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        bigint unsigned | numeric(20,0)  | 18446744073709551615 | 18446744073709551615
        decimal(65,30)  | numeric(65,30) | 0.000000000000000000000000000001 | 1e-30
        float           | real           | 1.2345678 | 1.2345678
        double          | double precision | 1.7976931348623157e308 | 1.7976931348623157e308
        text            | text           | 'a😀 ' | 'a😀 '
        blob            | bytea          | x'00ff5c' | decode('00ff5c', 'hex')
        bit(1)          | boolean        | b'1' | true
        date            | date           | '1582-10-10' | '1582-10-10'
        datetime(6)     | timestamp      | '2024-03-10 02:30:00.000001' | '2024-03-10 02:30:00.000001'
        timestamp(6)    | timestamptz    | from_unixtime(1730611800.000001) | '2024-11-03 05:30:00.000001+00'
        char(36)        | uuid           | '123e4567-e89b-12d3-a456-426614174000' | '123e4567-e89b-12d3-a456-426614174000'
        json            | jsonb          | '{"b":1,"a":[2]}' | '{"b":1,"a":[2]}'
        enum('z','a')   | text           | 'a' | 'a'
        """)
    void mysqlValuesReachPostgresql(String stored, String declared, String value, String expected) throws SQLException {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.MARIADB).declare("t", "v " + declared, "");
        stage.remote.run("CREATE TABLE t (v " + stored + ")", "INSERT INTO t VALUES (" + value + ")");
        stage.home.run("CREATE TABLE h (v " + declared + ")", "INSERT INTO h VALUES (" + expected + ")");
        try (Connection connection = stage.connect()) {
            assertThat(rows(connection, "SELECT v FROM t")).isEqualTo(stage.home.rows("SELECT v FROM h"));
            assertThat(rows(connection, "SELECT count(*) FROM t JOIN h ON t.v = h.v"))
                    .containsExactly("1");
            Answer.update(connection, "INSERT INTO t SELECT v FROM h");
            assertThat(stage.remote.rows("SELECT count(*) FROM t")).containsExactly("2");
            assertThat(rows(connection, "SELECT count(*) FROM t JOIN h ON t.v = h.v"))
                    .containsExactly("2");
        }
    }

    static Stream<Stage> pairs() {
        return Stream.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.DUCKDB)
                .flatMap(home -> Stream.of(Engine.POSTGRESQL, Engine.CONNECTOR_J, Engine.DUCKDB)
                        .map(remote -> new Stage(home, remote)));
    }

    /** The JVM's zone skips the first time and repeats the second, and its calendar lacks the third. */
    @ParameterizedTest
    @MethodSource("pairs")
    void clockReadingsOweNothingToTheJvm(Stage stage) throws SQLException {
        String columns = "id int PRIMARY KEY, moment timestamp, born date";
        stage.table("t", columns)
                .home
                .run(
                        "CREATE TABLE h (" + stage.home.engine().spell(columns) + ")",
                        "INSERT INTO h VALUES (1, '2024-03-10 02:30:00.000001', '0001-01-01'), (2, '2024-11-03 01:30:00', '1500-03-01'), (3, '1582-10-10 00:00:00', '1582-10-10')");
        String asText = "SELECT id, concat(moment, ''), concat(born, '') FROM %s ORDER BY id";
        try (Connection connection = stage.connect()) {
            Answer.update(connection, "INSERT INTO t SELECT * FROM h");
            assertThat(rows(connection, asText.formatted("t"))).isEqualTo(rows(connection, asText.formatted("h")));
            assertThat(rows(connection, "SELECT count(*) FROM t JOIN h ON t.moment = h.moment AND t.born = h.born"))
                    .containsExactly("3");
            assertThat(rows(connection, "SELECT id FROM t WHERE moment = (SELECT moment FROM h WHERE id = 1)"))
                    .containsExactly("1");
            assertThat(Answer.update(connection, "UPDATE t SET moment = (SELECT moment FROM h WHERE h.id = 4 - t.id)"))
                    .isEqualTo(3);
            assertThat(rows(connection, "SELECT t.id FROM t JOIN h ON t.moment = h.moment ORDER BY h.id"))
                    .containsExactly("3", "2", "1");
        }
    }
}
