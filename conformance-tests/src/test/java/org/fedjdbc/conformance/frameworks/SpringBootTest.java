package org.fedjdbc.conformance.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.shop.Customers;
import com.example.shop.Purchase;
import com.example.shop.Purchases;
import com.example.shop.ShopApplication;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;

/** Runs the sample in samples/spring-boot, with its own catalog pointed at the test's databases. */
class SpringBootTest {
    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.frameworks.Crm#pairs")
    void theSampleMigratesSellsAndReports(Stage stage) throws Exception {
        stage.remote.run(
                "CREATE TABLE customer (id " + Crm.identity(stage.remote) + ", name varchar(40) NOT NULL UNIQUE)");
        String catalog = Catalog.read("classpath:catalog.sql")
                .text()
                .replace("${env:CRM_URL}", stage.remote.url())
                .replace("SCHEMA crm", "SCHEMA " + Crm.schemaOf(stage.remote))
                .replace("INTO public", "INTO " + Crm.schemaOf(stage.home));
        try (ConfigurableApplicationContext application = SpringApplication.run(
                ShopApplication.class,
                "--spring.datasource.url=" + stage.home.federatedUrl(catalog),
                "--spring.datasource.hikari.maximum-pool-size=3",
                "--spring.main.banner-mode=off")) {
            assertThat(stage.home.rows("SELECT version FROM flyway_schema_history WHERE success"))
                    .containsExactly("1");
            springData(stage, application);
            jdbcTemplate(stage, application.getBean(JdbcTemplate.class));
        }
    }

    private static void springData(Stage stage, ConfigurableApplicationContext application) throws SQLException {
        com.example.shop.Shop shop = application.getBean(com.example.shop.Shop.class);
        shop.sell("Ada", new BigDecimal("1.25"));
        shop.sell("Abe", new BigDecimal("3.00"));
        shop.sell("Bob", new BigDecimal("4.00"));
        assertThatThrownBy(() -> shop.sell("Too rich", new BigDecimal("1e12")))
                .isInstanceOf(DataIntegrityViolationException.class);
        assertThat(stage.remote.rows("SELECT name FROM customer ORDER BY id")).containsExactly("Ada", "Abe", "Bob");
        assertThat(shop.revenue())
                .extracting(each -> each.customer() + " " + each.total())
                .containsExactly("Abe 3.00", "Ada 13.75", "Bob 4.00");

        Page<Purchase> page = application
                .getBean(Purchases.class)
                .findByCustomerNameStartingWith("A", PageRequest.of(0, 2, Sort.by("customer.name", "total")));
        assertThat(page.getTotalElements()).isEqualTo(3);
        assertThat(page)
                .extracting(each -> each.getCustomer().getName() + " " + each.getTotal())
                .containsExactly("Abe 3.00", "Ada 1.25");

        Customers customers = application.getBean(Customers.class);
        customers.deleteAllByIdInBatch(
                List.of(customers.findByName("Bob").orElseThrow().getId()));
        assertThat(customers.count()).isEqualTo(2);
    }

    private static void jdbcTemplate(Stage stage, JdbcTemplate jdbc) throws SQLException {
        // This one takes the table's columns from DatabaseMetaData. On MariaDB it would look in every database.
        Number key = new SimpleJdbcInsert(jdbc)
                .withCatalogName(stage.home.engine().isMySql() ? stage.home.name() : null)
                .withTableName("customer")
                .usingGeneratedKeyColumns("id")
                .executeAndReturnKey(Map.of("name", "Cy"));
        assertThat(stage.remote.rows("SELECT name FROM customer WHERE id = " + key))
                .containsExactly("Cy");
        assertThat(jdbc.batchUpdate(
                        "UPDATE customer SET name = ? WHERE name = ?",
                        List.of(new Object[] {"Cyd", "Cy"}, new Object[] {"Zed", null})))
                .containsExactly(1, 0);
        assertThat(jdbc.queryForMap("SELECT id, name FROM customer WHERE id = ?", key.longValue()))
                .containsEntry("name", "Cyd");
        assertThatThrownBy(() -> jdbc.update("INSERT INTO customer (name) VALUES (?)", "Ada"))
                .isInstanceOf(DuplicateKeyException.class);
    }
}
