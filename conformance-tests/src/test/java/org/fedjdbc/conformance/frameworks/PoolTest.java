package org.fedjdbc.conformance.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.fedjdbc.FedDataSource;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PoolTest {
    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.frameworks.Crm#all")
    void aConnectionCarriesNothingOverToItsNextBorrower(Crm crm) throws SQLException {
        crm.refill();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSourceClassName(FedDataSource.class.getName());
            pool.addDataSourceProperty("url", crm.url);
            pool.setMaximumPoolSize(1);
            for (boolean autoCommit : List.of(true, false)) {
                try (Connection careless = pool.getConnection()) {
                    careless.setAutoCommit(autoCommit);
                    // The home computes this value, in a temporary table.
                    Answer.update(
                            careless,
                            "UPDATE product SET name = (SELECT max(name) FROM region WHERE region.id > price - %d) WHERE code = 'ink'"
                                    .formatted(autoCommit ? 3 : 0));
                    Statement unread = careless.createStatement();
                    unread.setFetchSize(1);
                    assertThat(unread.executeQuery("SELECT * FROM purchase p JOIN customer c ON c.id = p.customer_id")
                                    .next())
                            .isTrue();
                }
                assertThat(crm.remote.rows("SELECT name FROM product WHERE code = 'ink' FOR UPDATE NOWAIT"))
                        .containsExactly("South");
                try (Connection next = pool.getConnection()) {
                    assertThat(temporaryTables(crm, next)).isZero();
                    assertThat(Answer.rows(next, "SELECT name FROM product WHERE code = 'ink'"))
                            .containsExactly("South");
                }
            }
        }
    }

    private static long temporaryTables(Crm crm, Connection connection) throws SQLException {
        if (!crm.home.engine().isMySql()) {
            return Answer.rows(connection, "SELECT relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()")
                    .size();
        }
        // The server lists a session's own nowhere, but counts the statements that make and drop them.
        String kind = Engine.serverIsMariaDb() ? "_temporary_table" : "_table";
        Map<String, Long> counts = Jdbc.query(
                        connection,
                        "SHOW SESSION STATUS LIKE 'Com\\_%\\_table'",
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        assertThat(counts.get("Com_create" + kind)).isPositive();
        return counts.get("Com_create" + kind) - counts.get("Com_drop" + kind);
    }
}
