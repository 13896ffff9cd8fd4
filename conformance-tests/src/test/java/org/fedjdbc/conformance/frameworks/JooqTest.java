package org.fedjdbc.conformance.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.fedjdbc.conformance.harness.Engine;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.exception.IntegrityConstraintViolationException;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JooqTest {
    private static final Table<?> PRODUCT = table(name("product"));
    private static final Field<String> CODE = field(name("code"), String.class);
    private static final Field<String> NAME = field(name("name"), String.class);

    @BeforeAll
    static void quiet() {
        System.setProperty("org.jooq.no-logo", "true");
        System.setProperty("org.jooq.no-tips", "true");
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.frameworks.Crm#all")
    void queriesAndWritesInTheHomesDialect(Crm crm) throws SQLException {
        crm.refill();
        try (Connection connection = DriverManager.getConnection(crm.url)) {
            DSLContext jooq = DSL.using(connection);
            assertThat(jooq.family())
                    .isEqualTo(
                            crm.home.engine().isMySql()
                                    ? (Engine.serverIsMariaDb() ? SQLDialect.MARIADB : SQLDialect.MYSQL)
                                    : SQLDialect.POSTGRES);
            assertThat(jooq.select(NAME, sum(field(name("quantity"), Integer.class)))
                            .from(PRODUCT)
                            .join(table(name("purchase")))
                            .on(CODE.eq(field(name("product_code"), String.class)))
                            .groupBy(NAME)
                            .orderBy(NAME)
                            .limit(2)
                            .offset(1)
                            .fetch(row -> row.value1() + " " + row.value2()))
                    .containsExactly("Pad 3", "Pen 7");

            var insert = jooq.insertInto(table(name("customer")), NAME).values("Eve");
            long id;
            if (jooq.family() == SQLDialect.MYSQL) {
                insert.execute();
                id = jooq.lastID().longValue();
            } else {
                id = insert.returningResult(field(name("id"), Long.class))
                        .fetchSingle()
                        .value1();
            }
            assertThat(crm.remote.rows("SELECT name FROM customer WHERE id = " + id))
                    .containsExactly("Eve");

            jooq.insertInto(PRODUCT, CODE, NAME)
                    .values("pen", "Quill")
                    .onConflict(CODE)
                    .doUpdate()
                    .set(NAME, "Quill")
                    .execute();
            assertThat(jooq.batch(jooq.update(PRODUCT).set(NAME, "").where(CODE.eq("")))
                            .bind("Dye", "ink")
                            .bind("None", "none")
                            .execute())
                    .containsExactly(1, 0);
            assertThatThrownBy(() -> jooq.transaction(inside -> {
                        inside.dsl().deleteFrom(PRODUCT).where(CODE.eq("pad")).execute();
                        inside.dsl().insertInto(PRODUCT, CODE).values("pen").execute();
                    }))
                    .isInstanceOf(IntegrityConstraintViolationException.class);
            assertThat(crm.remote.rows("SELECT name FROM product ORDER BY code"))
                    .containsExactly("Dye", "Pad", "Quill");
        }
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.frameworks.Crm#all")
    void aTableFromTheMetadataCanBeQueried(Crm crm) throws SQLException {
        crm.refill();
        try (Connection connection = DriverManager.getConnection(crm.url)) {
            DSLContext jooq = DSL.using(connection);
            Table<?> stock =
                    jooq.meta().getSchemas(Crm.schemaOf(crm.home)).get(0).getTable("stock");
            assertThat(stock.fields())
                    .extracting(each -> each.getName() + " " + each.getType().getSimpleName())
                    .containsExactly("code String", "site Integer", "quantity Integer");
            assertThat(stock.getPrimaryKey().getFields())
                    .extracting(each -> each.getName())
                    .containsExactly("code", "site");
            assertThat(jooq.selectFrom(stock).fetch("quantity", Integer.class)).containsExactlyInAnyOrder(0, 10, 20);
        }
    }
}
