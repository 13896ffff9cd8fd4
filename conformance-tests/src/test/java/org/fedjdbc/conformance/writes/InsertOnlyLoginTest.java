package org.fedjdbc.conformance.writes;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.Test;

/** A login that may add rows to a server's table, and not read them. */
class InsertOnlyLoginTest {
    @Test
    void learnsTheKeysThatMySqlGenerates() throws SQLException {
        Store remote = Store.create(Engine.MARIADB);
        String login = remote.name();
        remote.run(
                "CREATE TABLE log (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, n int) AUTO_INCREMENT = 70",
                "CREATE USER %s IDENTIFIED BY 'p'".formatted(login),
                "GRANT INSERT ON log TO " + login);
        Store writer = new Store(
                Engine.MARIADB,
                login,
                remote.url().replaceFirst("user=[^&]*", "user=" + login).replaceFirst("password=[^&]*", "password=p"));
        try (Connection connection = Store.create(Engine.MARIADB)
                        .federate(writer.asServer("r")
                                + "CREATE FOREIGN TABLE log (id bigint unsigned, n int) SERVER r;");
                Statement statement = connection.createStatement()) {
            assertThat(statement.executeUpdate("INSERT INTO log (n) VALUES (1), (2)"))
                    .isEqualTo(2);
            assertThat(Jdbc.query(connection, "SELECT last_insert_id()", row -> row.getLong(1)))
                    .containsExactly(70L);

            statement.executeUpdate("INSERT INTO log (n) VALUES (3)", Statement.RETURN_GENERATED_KEYS);
            assertThat(Jdbc.rows(statement.getGeneratedKeys(), row -> row.getLong(1)))
                    .containsExactly(72L);
        } finally {
            remote.run("DROP USER " + login);
        }
    }
}
