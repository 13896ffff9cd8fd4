package org.fedjdbc.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.conformance.harness.Answer.rows;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Cli;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a table is kept from its cluster, and the SQL that a cluster is sent. The cluster here is a port that refuses connections. */
class RoutesTest {
    private static final String JOIN =
            "SELECT name, sum(amount) FROM payment p JOIN customer c ON c.id = p.customer_id GROUP BY name";
    private static final String TABLES = """
            CREATE FOREIGN TABLE customer (id int OPTIONS (key 'true'), name varchar(20)) SERVER crm;
            CREATE FOREIGN TABLE payment (id int, customer_id int, amount numeric(8,2), big bigint, ratio double precision) SERVER billing;
            """;

    private static final Store HOME = Store.create(Engine.POSTGRESQL);
    private static final Store CRM = Store.create(Engine.MARIADB)
            .run(
                    "CREATE TABLE customer (id int PRIMARY KEY, name varchar(20))",
                    "INSERT INTO customer SELECT seq, 'Ada' FROM " + Engine.sequence(500),
                    "ANALYZE TABLE customer");
    private static final Store BILLING = Store.create(Engine.POSTGRESQL)
            .run(
                    "CREATE TABLE payment AS SELECT n AS id, n AS customer_id, 2::numeric(8,2) AS amount, 1::bigint AS big, 1::float8 AS ratio FROM generate_series(1, 500) n",
                    "ANALYZE payment");

    private static String catalog(int minRows, String... crmOptions) throws IOException {
        try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return Cluster.declared("jdbc:trino://127.0.0.1:" + closed.getLocalPort() + "?user=fed", minRows)
                    + CRM.asServer(
                            "crm",
                            Stream.concat(Stream.of("via 'cluster'"), Stream.of(crmOptions))
                                    .toArray(String[]::new))
                    + BILLING.asServer("billing", "via 'Cluster'")
                    + TABLES;
        }
    }

    private static String routeOfCustomer(Connection connection, String sql) throws SQLException {
        return rows(connection, "EXPLAIN " + sql).stream()
                .filter(line -> line.matches("Route: (customer|every table) .*"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void whatTheClusterCannotGiveStaysDirect() throws Exception {
        try (Connection connection = HOME.federate(catalog(100))) {
            assertThat(routeOfCustomer(connection, JOIN.replace("GROUP", "WHERE c.id = 7 GROUP")))
                    .contains("its via_min_rows is 100");
            assertThat(routeOfCustomer(
                            connection, "SELECT * FROM payment JOIN customer USING (id) FOR UPDATE OF payment"))
                    .contains("locks rows");
            assertThat(routeOfCustomer(connection, "DELETE FROM customer WHERE id IN (SELECT id FROM payment)"))
                    .contains("the statement writes");
            assertThat(routeOfCustomer(connection, JOIN + " UNION ALL SELECT name, id FROM customer"))
                    .contains("one snapshot");

            connection.setAutoCommit(false);
            Answer.update(connection, "UPDATE customer SET name = 'Bo'");
            assertThat(routeOfCustomer(connection, JOIN)).contains("what this transaction has written to server crm");
            assertThat(rows(connection, JOIN)).containsExactly("Bo|1000.00");
            connection.rollback();

            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            assertThat(routeOfCustomer(connection, JOIN)).contains("isolation level");
        }
    }

    @Test
    void aClusterHasNeitherALoginsOwnRightsNorAServersOwnSettings() throws Exception {
        String login = HOME.rows("SELECT current_user").get(0);
        for (Map.Entry<String, String> each : Map.of(
                        catalog(100) + "CREATE USER MAPPING FOR " + login + " SERVER crm;",
                        "its own user mapping",
                        catalog(100).replace("CREATE USER MAPPING FOR PUBLIC SERVER cluster;", ""),
                        "no user mapping for cluster",
                        catalog(100, "init_command 'SET @tenant = 1'"),
                        "init_command",
                        catalog(100, "isolation_level 'serializable'"),
                        "isolation level")
                .entrySet()) {
            try (Connection connection = HOME.federate(each.getKey())) {
                assertThat(routeOfCustomer(connection, JOIN)).contains(each.getValue());
            }
        }
    }

    @Test
    void withoutItsClusterAStatementStillHasItsAnswer() throws Exception {
        try (Connection connection = HOME.federate(catalog(100))) {
            assertThat(rows(connection, JOIN)).containsExactly("Ada|1000.00");
            assertThat(routeOfCustomer(connection, JOIN)).contains("is read directly", "server \"cluster\"");
        }
    }

    @Test
    void viaMustNameACluster() throws Exception {
        String catalog = catalog(1).replace("via 'Cluster'", "via 'crm'");
        assertThatThrownBy(() -> HOME.federate(catalog)).hasMessageContaining("must name a trino_fdw server");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            GROUP BY name                      | SELECT t3.g1 AS c1, SUM(t3.g2) AS c2 FROM (SELECT concat(t2."name", '') AS g1, t1."amount" AS g2 FROM "billing"."public"."payment" t1 JOIN "crm"."public"."customer" t2 ON (t2."id" = t1."customer_id")) t3 GROUP BY t3.g1
            WHERE name = 'ada' GROUP BY name   | WHERE ((t2."name" = CAST(? AS varchar)) AND (concat(t2."name", '') = CAST(? AS varchar)))
            WHERE name = 'Áda' GROUP BY name   | WHERE (concat(t2."name", '') = CAST(? AS varchar))
            WHERE name LIKE 'a%' GROUP BY name | WHERE (concat(t2."name", '') LIKE CAST(? AS varchar) ESCAPE '\\')
            WHERE ratio > 2 GROUP BY name      | IF(is_nan(CAST(t1."ratio" AS DOUBLE)), infinity(), CAST(t1."ratio" AS DOUBLE)) >
            GROUP BY name HAVING sum(big) > 0  | CAST(t1."big" AS DECIMAL(38,0))
            GROUP BY name ORDER BY 2 LIMIT 5 OFFSET 2 | NULLS LAST OFFSET 2 LIMIT 5
            """)
    void theClusterIsSentWhatItsConnectorsCannotChange(String ending, String expected) throws Exception {
        Cli plan = Cli.run(HOME, catalog(100), "explain", "--offline", JOIN.replace("GROUP BY name", ending));
        assertThat(plan.out())
                .as(plan.err())
                .contains(
                        "Result: straight from fragment 1",
                        "Fragment 1 on server cluster",
                        "Route: customer is read through cluster",
                        expected);
    }
}
