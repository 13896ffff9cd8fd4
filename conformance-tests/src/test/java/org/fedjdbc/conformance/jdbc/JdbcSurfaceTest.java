package org.fedjdbc.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each JDBC call gives what the home's own driver gives on a plain table. */
class JdbcSurfaceTest {
    /** The home has a plain table of the same name to compare with. */
    private static final String HIDING = "fed.hidden_tables=allow";

    private static final String COLUMNS =
            "id int PRIMARY KEY, big bigint, amount decimal(8,2), ratio double precision, small real, "
                    + "flag boolean, word varchar(40), digits varchar(40), bytes bytea, born date, seen timestamp, clock time, stamped timestamptz";
    private static final List<String> ROWS = List.of(
            "(1, 3000000000, 12.50, 0.1, 1.5, TRUE, 'é😀', '42', 'ab', '2024-02-29', '2024-05-06 07:08:09.123456', '10:11:12', '2024-11-03 05:30:00.5')",
            "(2, 1, -0.75, 1e20, 0, FALSE, '', '2024-01-02', '', '1500-03-01', '2024-03-10 02:30:00', '00:00:00', '2024-03-10 02:30:00')",
            "(3" + ", NULL".repeat(12) + ")");
    private static final List<Class<?>> CLASSES = List.of(
            String.class,
            Integer.class,
            Long.class,
            BigDecimal.class,
            Double.class,
            Boolean.class,
            byte[].class,
            LocalDate.class,
            LocalDateTime.class,
            LocalTime.class,
            OffsetDateTime.class,
            Timestamp.class);

    private static final String FAILS = "fails";

    private interface Use<T> {
        Object on(T subject) throws Exception;
    }

    /** The home has a plain {@code t} too, which the foreign one hides. */
    static Stream<Stage> stages() {
        return Stream.concat(Stage.crossed(), Stream.of(new Stage(Engine.CONNECTOR_J, Engine.MARIADB)))
                .map(JdbcSurfaceTest::filled);
    }

    private static Stage filled(Stage stage) {
        stage.home.run(
                "CREATE TABLE t (" + stage.home.engine().spell(COLUMNS) + ")",
                "INSERT INTO t VALUES " + String.join(", ", ROWS),
                "CREATE TABLE h (id int)",
                "INSERT INTO h VALUES (1), (2), (3)");
        // The servers' sessions have zones of their own, so the instants are copied rather than spelled.
        stage.table("t", COLUMNS, ROWS.toArray(String[]::new));
        try (Connection federated = stage.connect(HIDING)) {
            Answer.update(federated, "CREATE TABLE instants AS SELECT id, stamped FROM t");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        stage.home.run("UPDATE t SET stamped = (SELECT stamped FROM instants WHERE instants.id = t.id)");
        return stage;
    }

    static Stream<Stage> stagesAndEmbedded() {
        return Stream.concat(stages(), Stream.of(filled(new Stage(Engine.DUCKDB, Engine.POSTGRESQL))));
    }

    @ParameterizedTest
    @MethodSource("stagesAndEmbedded")
    void everyGetter(Stage stage) throws Exception {
        SoftAssertions softly = new SoftAssertions();
        try (Connection federated = stage.connect(HIDING);
                Connection bare = stage.home.connect()) {
            for (String sql :
                    List.of("SELECT * FROM t ORDER BY id", "SELECT t.* FROM t JOIN h USING (id) ORDER BY id")) {
                ResultSet got = federated.createStatement().executeQuery(sql);
                ResultSet wanted = bare.createStatement().executeQuery(sql);
                while (wanted.next()) {
                    assertThat(got.next()).isTrue();
                    for (int column = 1; column <= wanted.getMetaData().getColumnCount(); column++) {
                        String label = wanted.getMetaData().getColumnLabel(column);
                        getters(column, label)
                                .forEach((name, getter) -> softly.assertThat(outcome(getter, got))
                                        .as("%s of %s in %s", name, label, sql)
                                        .isEqualTo(outcome(getter, wanted)));
                    }
                }
            }
        }
        softly.assertAll();
    }

    private static Map<String, Use<ResultSet>> getters(int column, String label) {
        Map<String, Use<ResultSet>> getters = new TreeMap<>();
        for (Method method : ResultSet.class.getMethods()) {
            List<Class<?>> types = List.of(method.getParameterTypes());
            if (!method.getName().startsWith("get")
                    || types.isEmpty()
                    || method.isAnnotationPresent(Deprecated.class)) {
                continue;
            }
            Object where = types.get(0) == int.class ? column : label;
            List<?> extras = types.contains(Class.class)
                    ? CLASSES
                    : types.contains(Calendar.class) ? List.of(tokyo()) : List.of(Map.of());
            for (Object extra : extras) {
                Object[] arguments = Arrays.copyOf(new Object[] {where, extra}, types.size());
                getters.put(
                        method.getName() + types + (extra instanceof Class ? extra : ""),
                        // Against the specification, DuckDB's driver gives NaN for NULL.
                        result -> text(method.invoke(result, arguments)).replace("NaN", "0") + " " + result.wasNull());
            }
        }
        return getters;
    }

    @ParameterizedTest
    @MethodSource("stages")
    void everySetter(Stage stage) throws Exception {
        SoftAssertions softly = new SoftAssertions();
        try (Connection federated = stage.connect(HIDING);
                Connection bare = stage.home.connect()) {
            for (Method method : PreparedStatement.class.getDeclaredMethods()) {
                if (!method.getName().startsWith("set") || method.isAnnotationPresent(Deprecated.class)) {
                    continue;
                }
                for (Sample sample : samples(method)) {
                    for (String sql :
                            List.of("UPDATE t SET %s = ? WHERE id = 3", "SELECT id FROM t WHERE %s = ? ORDER BY id")) {
                        Use<Connection> use = connection -> {
                            try (PreparedStatement statement =
                                    connection.prepareStatement(sql.formatted(sample.column))) {
                                method.invoke(statement, sample.arguments(method));
                                return statement.execute()
                                        ? rows(statement.getResultSet())
                                        : rows(connection, "SELECT * FROM t WHERE id = 3");
                            }
                        };
                        String wanted = outcome(use, bare);
                        if (!wanted.equals(FAILS)) {
                            softly.assertThat(outcome(use, federated))
                                    .as("%s in %s", method, sql.formatted(sample.column))
                                    .isEqualTo(wanted);
                        }
                    }
                }
            }
        }
        softly.assertAll();
    }

    /** @param value made anew for each call, since a stream can be read only once */
    private record Sample(String column, int sqlType, Callable<Object> value) {
        Object[] arguments(Method setter) throws Exception {
            Class<?>[] types = setter.getParameterTypes();
            Object[] arguments = new Object[types.length];
            arguments[0] = 1;
            arguments[1] = setter.getName().equals("setNull") ? sqlType : value.call();
            for (int i = 2; i < types.length; i++) {
                boolean isType = i == 2 && types[1] == Object.class;
                arguments[i] = types[i] == Calendar.class
                        ? tokyo()
                        : types[i] == SQLType.class
                                ? JDBCType.valueOf(sqlType)
                                : types[i] == String.class ? null : (Object) (isType ? sqlType : 2);
            }
            return arguments;
        }
    }

    private static List<Sample> samples(Method setter) {
        Class<?> type =
                MethodType.methodType(setter.getParameterTypes()[1]).wrap().returnType();
        List<Sample> fitting = Stream.of(
                        new Sample("big", Types.TINYINT, () -> (byte) 1),
                        new Sample("big", Types.SMALLINT, () -> (short) 2),
                        new Sample("big", Types.INTEGER, () -> 3),
                        new Sample("big", Types.BIGINT, () -> 3_000_000_000L),
                        new Sample("amount", Types.DECIMAL, () -> new BigDecimal("12.495")),
                        new Sample("ratio", Types.DOUBLE, () -> 0.1),
                        new Sample("small", Types.REAL, () -> 1.5f),
                        new Sample("flag", Types.BOOLEAN, () -> true),
                        new Sample("word", Types.VARCHAR, () -> "é😀"),
                        new Sample("digits", Types.LONGVARCHAR, () -> new StringReader("42")),
                        new Sample("bytes", Types.VARBINARY, () -> new byte[] {0, '\\', -1}),
                        new Sample(
                                setter.getName().contains("Ascii") ? "word" : "bytes",
                                Types.LONGVARBINARY,
                                () -> new ByteArrayInputStream(new byte[] {'a', 'b'})),
                        new Sample("born", Types.DATE, () -> Date.valueOf("2024-02-29")),
                        new Sample("born", Types.DATE, () -> LocalDate.of(1500, 3, 1)),
                        new Sample("seen", Types.TIMESTAMP, () -> Timestamp.valueOf("2024-05-06 07:08:09.123456")),
                        new Sample("seen", Types.TIMESTAMP, () -> LocalDateTime.of(2024, 3, 10, 2, 30)),
                        new Sample("clock", Types.TIME, () -> Time.valueOf("10:11:12")))
                .filter(sample -> type.isInstance(Assertions.assertDoesNotThrow(sample.value::call)))
                // PostgreSQL's driver would store the reader's toString().
                .filter(sample ->
                        type != Object.class || setter.getParameterCount() == 2 || sample.sqlType != Types.LONGVARCHAR)
                .toList();
        // Locators and the like come only from a database, but can always be null.
        return fitting.isEmpty() ? List.of(new Sample("word", Types.VARCHAR, () -> null)) : fitting;
    }

    @ParameterizedTest
    @MethodSource("stages")
    void statementOptions(Stage stage) throws Exception {
        for (String sql : List.of(
                "SELECT id FROM t ORDER BY id",
                "SELECT id FROM t JOIN h USING (id) ORDER BY id",
                "SELECT id FROM h ORDER BY id")) {
            agree(stage, connection -> {
                Statement statement = connection.createStatement();
                statement.setMaxRows(2);
                statement.setFetchSize(1);
                statement.closeOnCompletion();
                ResultSet result = statement.executeQuery(sql);
                List<Object> seen = List.of(
                        result.getStatement() == statement,
                        statement.getConnection() == connection,
                        statement.getFetchSize(),
                        statement.getUpdateCount(),
                        rows(result));
                result.close();
                return List.of(seen, statement.isClosed());
            });
            agree(stage, connection -> {
                ResultSet result = connection
                        .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
                        .executeQuery(sql);
                return List.of(
                        result.last(),
                        result.getRow(),
                        result.absolute(2),
                        result.getInt(1),
                        result.previous(),
                        result.isFirst());
            });
        }
    }

    @ParameterizedTest
    @MethodSource("stages")
    void whatIsTheHomesOwnPassesThrough(Stage stage) throws Exception {
        boolean mysql = stage.home.engine().isMySql();
        stage.home.run(
                mysql
                        ? "CREATE FUNCTION twice(n int) RETURNS int DETERMINISTIC RETURN n * 2"
                        : "CREATE FUNCTION twice(n int) RETURNS int RETURN n * 2");
        agree(stage, connection -> {
            CallableStatement call = connection.prepareCall("{? = call twice(?)}");
            call.registerOutParameter(1, Types.INTEGER);
            call.setInt(2, 21);
            call.execute();
            return call.getInt(1);
        });
        agree(stage, connection -> {
            SQLException error = Stage.failure(connection, "SELECT nope FROM h");
            return List.of(
                    error.getClass(),
                    error.getSQLState(),
                    error.getErrorCode(),
                    rows(connection, "SELECT {fn ucase('t')}, 1 AS t /* FROM t */"));
        });
        try (Connection federated = stage.connect(HIDING);
                Connection bare = stage.home.connect()) {
            assertThat(federated.isWrapperFor(bare.getClass())).isTrue();
            assertThat(federated.unwrap(bare.getClass())).isInstanceOf(bare.getClass());
            assertThat(federated.unwrap(Connection.class)).isSameAs(federated);
            Statement own = bare.createStatement();
            Statement wrapper = federated.createStatement();
            assertThat(wrapper.unwrap(own.getClass())).isInstanceOf(own.getClass());
            Class<?> result = own.executeQuery("SELECT 1").getClass();
            assertThat(wrapper.executeQuery("SELECT 1").unwrap(result)).isInstanceOf(result);

            CallableStatement query = federated.prepareCall("SELECT digits FROM t WHERE id = ?");
            query.setInt(1, 1);
            assertThat(rows(query.executeQuery())).containsExactly("42");
        }
    }

    private static void agree(Stage stage, Use<Connection> use) throws Exception {
        try (Connection federated = stage.connect(HIDING);
                Connection bare = stage.home.connect()) {
            assertThat(use.on(federated)).isEqualTo(use.on(bare));
        }
    }

    /** Drivers throw all sorts of things at a conversion that they do not make, so any failure is as good as another. */
    private static <T> String outcome(Use<T> use, T subject) {
        try {
            return String.valueOf(use.on(subject));
        } catch (Exception e) {
            return FAILS;
        }
    }

    @SuppressWarnings("JavaUtilDate")
    private static String text(Object value) throws Exception {
        if (value instanceof InputStream stream) {
            return Answer.show(stream.readAllBytes());
        } else if (value instanceof Reader reader) {
            return new BufferedReader(reader).lines().toList().toString();
        } else if (value instanceof Clob clob) {
            return text(clob.getCharacterStream());
        } else if (value instanceof SQLXML xml) {
            return xml.getString();
        }
        return value instanceof java.util.Date time ? time.getClass() + " " + time.getTime() : Answer.show(value);
    }

    private static Calendar tokyo() {
        return Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    }
}
