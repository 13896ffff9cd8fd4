package org.fedjdbc.conformance.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Overrides;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.conformance.shop.Shop;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What SQL Server is sent through jdbc_fdw. H2 answers, under SQL Server's URL and type names. */
class SqlServerBindsTest {
    private static final String URL = "jdbc:sqlserver://stand-in";

    private final List<String> sent = new ArrayList<>();
    private final Store h2 = Store.create(Engine.H2)
            .run(
                    "CREATE TABLE client (id int, n_no varchar(9), code varchar(9))",
                    "INSERT INTO client VALUES (1, '中', 'a'), (2, 'x', 'b')");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            n_no = '中' | "N_NO" IN (?) | setNString
            n_no IN ('中', '') | "N_NO" IN (?, ?) | setNString
            code = 'a' | "CODE" IN (CAST(? AS varchar(8000))) | setObject
            """)
    void valuesTakeTheColumnsType(String filter, String sql, String setter) throws SQLException {
        Driver driver = Overrides.of(Driver.class, Object::new, method -> switch (method) {
            case "acceptsURL" -> arguments -> arguments[0].equals(URL);
            case "connect" -> arguments -> arguments[0].equals(URL) ? standIn(h2.connect()) : null;
            default -> null;
        });
        DriverManager.registerDriver(driver);
        try (Connection connection =
                Shop.shared(Engine.DUCKDB, Engine.H2).places.get("h").federate("""
                CREATE SERVER ms FOREIGN DATA WRAPPER jdbc_fdw OPTIONS (url '%s');
                CREATE USER MAPPING FOR PUBLIC SERVER ms;
                CREATE FOREIGN TABLE client (id int, n_no text, code text) SERVER ms;""".formatted(URL))) {
            assertThat(Answer.rows(connection, "SELECT id FROM client WHERE " + filter))
                    .containsExactly("1");
            assertThat(sent).anyMatch(call -> call.contains(sql)).contains(setter);
        } finally {
            DriverManager.deregisterDriver(driver);
        }
    }

    private Connection standIn(Connection connection) {
        return Overrides.of(Connection.class, () -> connection, method -> switch (method) {
            case "createStatement" ->
                none -> Overrides.of(
                        Statement.class,
                        () -> null,
                        asked -> query -> asked.equals("executeQuery")
                                ? named(connection.createStatement().executeQuery((String) query[0]))
                                : null);
            case "prepareStatement" ->
                arguments -> {
                    sent.add((String) arguments[0]);
                    PreparedStatement statement = connection.prepareStatement((String) arguments[0]);
                    return Overrides.of(PreparedStatement.class, () -> statement, called -> {
                        sent.add(called);
                        return null;
                    });
                };
            default -> null;
        });
    }

    private static ResultSet named(ResultSet result) {
        ResultSetMetaData columns = Overrides.of(
                ResultSetMetaData.class,
                result::getMetaData,
                method -> method.equals("getColumnTypeName")
                        ? column -> List.of("int", "nvarchar", "varchar").get((int) column[0] - 1)
                        : null);
        return Overrides.of(
                ResultSet.class, () -> result, method -> method.equals("getMetaData") ? none -> columns : null);
    }
}
