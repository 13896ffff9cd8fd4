package org.fedjdbc.conformance.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.Test;

/** No password reaches an error, its causes, a log or a plan. */
class SecretsTest {
    private static final String SECRET = "open-sesame";

    @Test
    void noSecretIsShown() throws Exception {
        Store home = Store.create(Engine.POSTGRESQL);
        List<String> urls = new ArrayList<>(
                List.of("jdbc:h2:mem:vault;INIT=CREATE TABLE IF NOT EXISTS t AS SELECT 1 AS id", "jdbc:nosuch:vault"));
        try (Relay deaf = new Relay(home)) {
            deaf.cutAfter(0);
            urls.add("jdbc:postgresql://127.0.0.1:" + deaf.port() + "/vault");
            for (Engine engine : List.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.CONNECTOR_J)) {
                String server = engine.serverUrl().replaceFirst("\\?.*", "");
                urls.addAll(List.of(server, server.replaceFirst(":\\d+/", ":port/")));
            }
            List<String> federated = new ArrayList<>();
            for (String url : urls) {
                String login = (url.contains(":h2:") ? ";USER=nobody;PASSWORD=" : "?user=nobody&password=") + SECRET;
                federated.add(home.federatedUrl(catalog(url + login, "")));
                federated.add(home.federatedUrl(catalog(url, "OPTIONS (user 'nobody', password '" + SECRET + "')")));
            }
            federated.add(home.federatedUrl(catalog(urls.get(0), "OPTIONS (pasword '" + SECRET + "')")));
            federated.add(home.federatedUrl(catalog(urls.get(0), "OPTIONS (password = '" + SECRET + "')")));
            federated.add(
                    home.federatedUrl(catalog(urls.get(0), "OPTIONS (password '" + SECRET + "' '" + SECRET + "')")));

            Process process = Stage.start("128m", SecretsTest.class, federated.toArray(String[]::new));
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            assertThat(output).contains("DEBUG", "Remote SQL", "Caused by", "pasword");
            assertThat(output.lines()).noneMatch(line -> line.contains(SECRET));
        }
    }

    private static String catalog(String url, String login) {
        return "CREATE SERVER r FOREIGN DATA WRAPPER jdbc_fdw OPTIONS (url '%s'); CREATE USER MAPPING FOR PUBLIC SERVER r %s; CREATE FOREIGN TABLE t (id int) SERVER r;"
                .formatted(url, login);
    }

    /** The log level can be chosen only before the first logger is made, hence a JVM of its own. */
    public static void main(String[] urls) {
        System.setProperty("org.slf4j.simpleLogger.log.org.fedjdbc", "trace");
        for (String url : urls) {
            try (Connection connection = DriverManager.getConnection(url)) {
                System.out.println(Answer.rows(connection, "EXPLAIN ANALYZE VERBOSE SELECT id FROM t"));
                Answer.update(connection, "UPDATE t SET id = 2");
            } catch (SQLException e) {
                e.printStackTrace(System.out);
            }
        }
    }
}
