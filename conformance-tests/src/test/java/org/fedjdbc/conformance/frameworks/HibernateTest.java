package org.fedjdbc.conformance.frameworks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.LockModeType;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Timeout;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.conformance.frameworks.Entities.Bin;
import org.fedjdbc.conformance.frameworks.Entities.Customer;
import org.fedjdbc.conformance.frameworks.Entities.Document;
import org.fedjdbc.conformance.frameworks.Entities.Product;
import org.fedjdbc.conformance.frameworks.Entities.Purchase;
import org.fedjdbc.conformance.frameworks.Entities.Stock;
import org.fedjdbc.conformance.frameworks.Entities.Tier;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.hibernate.Hibernate;
import org.hibernate.ScrollMode;
import org.hibernate.ScrollableResults;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.Timeouts;
import org.hibernate.cfg.Configuration;
import org.hibernate.dialect.MariaDBDialect;
import org.hibernate.dialect.MySQLDialect;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.exception.LockAcquisitionException;
import org.hibernate.exception.LockTimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A Hibernate application behind HikariCP. Its writes are checked in the databases themselves. */
@ParameterizedClass
@MethodSource("org.fedjdbc.conformance.frameworks.Crm#all")
class HibernateTest {
    private static HikariDataSource pool;
    private static SessionFactory factory;

    private final Crm crm;

    HibernateTest(Crm crm) {
        this.crm = crm;
    }

    @BeforeParameterizedClassInvocation
    static void start(Crm crm) {
        pool = new HikariDataSource();
        pool.setJdbcUrl(crm.url);
        pool.setMaximumPoolSize(2);
        Configuration configuration = new Configuration()
                .setProperty("hibernate.hbm2ddl.auto", "validate")
                .setProperty("hibernate.jdbc.batch_size", 20)
                .setProperty("hibernate.generate_statistics", true);
        configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", pool);
        Entities.ALL.forEach(configuration::addAnnotatedClass);
        factory = configuration.buildSessionFactory();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        factory.close();
        pool.close();
    }

    @BeforeEach
    void refill() {
        crm.refill();
        factory.getStatistics().clear();
    }

    @Test
    void theDialectIsTheHomesAndValidationSeesForeignColumns() throws SQLException {
        assertThat(factory.unwrap(SessionFactoryImplementor.class)
                        .getJdbcServices()
                        .getDialect())
                .isInstanceOf(
                        crm.home.engine().isMySql()
                                ? (Engine.serverIsMariaDb() ? MariaDBDialect.class : MySQLDialect.class)
                                : PostgreSQLDialect.class);
        crm.remote.run("ALTER TABLE stock RENAME COLUMN quantity TO amount");
        try {
            describeStockAgain();
            assertThatThrownBy(() -> factory.getSchemaManager().validateMappedObjects())
                    .hasMessageContainingAll("quantity", "stock");
        } finally {
            crm.remote.run("ALTER TABLE stock RENAME COLUMN amount TO quantity");
            describeStockAgain();
        }
    }

    private void describeStockAgain() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            Answer.update(connection, crm.home.engine().isMySql() ? "ANALYZE TABLE stock" : "ANALYZE stock");
        }
    }

    @Test
    void identityKeysLinkBothDatabases() throws SQLException {
        Purchase purchase = new Purchase();
        purchase.customer = Customer.named("Eve");
        factory.inTransaction(session -> {
            session.persist(purchase.customer);
            session.persist(purchase);
        });
        assertThat(crm.remote.rows("SELECT id FROM customer WHERE name = 'Eve'"))
                .containsExactly(purchase.customer.id.toString());
        assertThat(crm.home.rows("SELECT customer_id FROM purchase WHERE id = " + purchase.id))
                .containsExactly(purchase.customer.id.toString());
    }

    @Test
    void anUpdateRaisesTheVersion() throws SQLException {
        factory.inTransaction(session -> session.find(Customer.class, 1L).name = "Adele");
        assertThat(crm.remote.rows("SELECT name, version FROM customer WHERE id = 1"))
                .containsExactly("Adele|1");
    }

    @Test
    void aStaleVersionConflicts() throws SQLException {
        assertThatThrownBy(() -> factory.inTransaction(session -> {
                    session.find(Customer.class, 1L).name = "Lost";
                    factory.inTransaction(other -> other.find(Customer.class, 1L).name = "Won");
                }))
                .isInstanceOf(OptimisticLockException.class);
        assertThat(crm.remote.rows("SELECT name FROM customer WHERE id = 1")).containsExactly("Won");
    }

    @Test
    void mergeAndRemove() throws SQLException {
        Customer detached = factory.fromSession(session -> session.find(Customer.class, 2L));
        detached.email = "new@x";
        factory.inTransaction(session -> {
            session.merge(detached);
            session.remove(session.find(Customer.class, 1L));
        });
        assertThat(crm.remote.rows("SELECT email FROM customer WHERE id < 3")).containsExactly("new@x");
        assertThat(crm.remote.rows("SELECT tag FROM customer_tag")).isEmpty();
    }

    @Test
    void instantBooleanAndEnumFields() {
        Customer eve = Customer.named("Eve");
        eve.since = Instant.parse("2024-03-10T07:30:00.123456Z");
        eve.tier = Tier.GOLD;
        factory.inTransaction(session -> session.persist(eve));
        Customer read = factory.fromSession(session -> session.createSelectionQuery(
                        "from Customer where since = :since and tier = :tier and not active", Customer.class)
                .setParameter("since", eve.since)
                .setParameter("tier", Tier.GOLD)
                .getSingleResult());
        assertThat(List.of(read.id, read.since, read.tier, read.active))
                .containsExactly(eve.id, eve.since, Tier.GOLD, false);
    }

    @Test
    void longTextAndBytes() {
        Customer eve = Customer.named("Eve");
        eve.notes = "é😀\\'".repeat(30_000);
        eve.photo = bytes();
        factory.inTransaction(session -> session.persist(eve));
        Customer read = factory.fromSession(session -> session.find(Customer.class, eve.id));
        assertThat(read.notes).isEqualTo(eve.notes);
        assertThat(read.photo).isEqualTo(eve.photo);
    }

    @Test
    void lobFields() {
        Document document = new Document();
        document.body = "é😀\\'".repeat(30_000);
        document.scan = Hibernate.getLobHelper().createBlob(bytes());
        factory.inTransaction(session -> session.persist(document));
        factory.inTransaction(session -> {
            Document read = session.find(Document.class, 0);
            assertThat(read.body).isEqualTo(document.body);
            byte[] scan = session.doReturningWork(connection -> read.scan.getBytes(1, (int) read.scan.length()));
            assertThat(scan).isEqualTo(bytes());
        });
    }

    private static byte[] bytes() {
        byte[] bytes = new byte[200_000];
        new Random(1).nextBytes(bytes);
        return bytes;
    }

    @Test
    void compositeKeys() throws SQLException {
        factory.inTransaction(session -> {
            List<Stock> found = session.findMultiple(Stock.class, List.of(new Bin("pen", 2), new Bin("ink", 1)));
            found.get(0).quantity++;
            session.remove(found.get(1));
        });
        assertThat(crm.remote.rows("SELECT * FROM stock ORDER BY site")).containsExactly("pen|1|10", "pen|2|21");
    }

    @Test
    void elementCollections() throws SQLException {
        factory.inTransaction(session -> {
            Set<String> tags = session.find(Customer.class, 1L).tags;
            tags.remove("early");
            tags.add("late");
        });
        assertThat(crm.remote.rows("SELECT tag FROM customer_tag ORDER BY tag")).containsExactly("late", "vip");
        assertThat(select("select name from Customer c where 'vip' member of c.tags and size(c.tags) = 2"))
                .containsExactly("Ada");
    }

    @Test
    void lazyFetchingInBothDirections() {
        factory.inSession(session -> {
            Purchase purchase = session.find(Purchase.class, 2L);
            assertThat(Hibernate.isInitialized(purchase.product)).isFalse();
            assertThat(purchase.product.name()).isEqualTo("Ink");
            Customer bob = session.find(Customer.class, 2L);
            assertThat(bob.region.name()).isEqualTo("South");
            assertThat(bob.purchases).extracting(each -> each.id).containsExactly(3L);
        });
    }

    @Test
    void joinFetchingTakesOneStatement() {
        factory.inSession(session -> assertThat(session.createSelectionQuery(
                                "from Customer c join fetch c.region left join fetch c.purchases p left join fetch p.product order by c.id, p.id",
                                Customer.class)
                        .list())
                .extracting(each -> each.region.name()
                        + each.purchases.stream()
                                .map(purchase -> purchase.product.name())
                                .toList())
                .containsExactly("North[Pen, Ink]", "South[Pen]", "North[Pad]", "South[]"));
        assertThat(factory.getStatistics().getPrepareStatementCount()).isOne();
    }

    @Test
    void batchFetchingTakesTwo() {
        factory.inSession(
                session -> assertThat(session.createSelectionQuery("from Purchase order by id", Purchase.class)
                                .list())
                        .extracting(each -> each.customer.name())
                        .containsExactly("Ada", "Ada", "Bob", "Cy"));
        assertThat(factory.getStatistics().getPrepareStatementCount()).isEqualTo(2);
    }

    @Test
    void paging() {
        factory.inSession(session -> {
            assertThat(session.createSelectionQuery("select name from Customer order by name desc", String.class)
                            .setFirstResult(1)
                            .setMaxResults(2)
                            .list())
                    .containsExactly("Cy", "Bob");
            assertThat(session.createSelectionQuery(
                                    "select p.id from Purchase p order by p.product.price, p.id", Long.class)
                            .setFirstResult(1)
                            .setMaxResults(2)
                            .list())
                    .containsExactly(3L, 4L);
        });
    }

    @Test
    void criteria() {
        CriteriaBuilder builder = factory.getCriteriaBuilder();
        CriteriaQuery<Long> query = builder.createQuery(Long.class);
        Root<Purchase> purchase = query.from(Purchase.class);
        query.select(purchase.get("id"))
                .where(
                        builder.like(builder.lower(purchase.get("customer").get("name")), "a%"),
                        builder.isTrue(purchase.get("customer").get("active")),
                        builder.gt(purchase.get("product").get("price"), new BigDecimal("1.50")));
        factory.inSession(
                session -> assertThat(session.createQuery(query).list()).containsExactly(2L));
    }

    @Test
    void aggregates() {
        assertThat(
                        select(
                                "select p.customer.name, count(*), sum(p.quantity * p.product.price) from Purchase p group by p.customer.name having sum(p.quantity) < 5 order by 1"))
                .containsExactly("Ada|2|7.00", "Cy|1|6.75");
        assertThat(select("select count(distinct bin.code), avg(quantity), max(quantity) from Stock"))
                .containsExactly("2|10.0|20");
    }

    @Test
    void subqueries() {
        assertThat(select("select name from Customer c where not exists (from Purchase p where p.customer = c)"))
                .containsExactly("Di");
        assertThat(
                        select(
                                "select name, (select sum(quantity) from Purchase p where p.product = d) from Product d where price < (select avg(price) from Product) order by name"))
                .containsExactly("Pad|3", "Pen|7");
    }

    @Test
    void unionsWindowsAndCommonTableExpressions() {
        assertThat(select("select name from Region union select name from Product"))
                .containsExactlyInAnyOrder("North", "South", "Pen", "Ink", "Pad");
        assertThat(select("""
                with sold as (select p.customer.id as buyer, sum(p.quantity) as items from Purchase p group by p.customer.id)
                select c.name, rank() over (order by s.items desc) from sold s join Customer c on c.id = s.buyer order by c.name""")).containsExactly("Ada|2", "Bob|1", "Cy|2");
    }

    @Test
    void bulkUpdate() throws SQLException {
        assertThat(change("update versioned Customer set tier = GOLD where active"))
                .isEqualTo(3);
        assertThat(crm.remote.rows("SELECT id FROM customer WHERE tier = 'GOLD' AND version = 1 ORDER BY id"))
                .containsExactly("1", "3", "4");
    }

    @Test
    void bulkUpdateWithJoins() throws SQLException {
        assertThat(change("update Customer c set c.email = null where c.region.name = 'North'"))
                .isEqualTo(2);
        assertThat(crm.remote.rows("SELECT email FROM customer WHERE email IS NOT NULL"))
                .containsExactly("bob@x");
        assertThat(change("update Purchase p set p.quantity = 0 where p.customer.name = 'Ada'"))
                .isEqualTo(2);
        assertThat(crm.home.rows("SELECT id FROM purchase WHERE quantity = 0 ORDER BY id"))
                .containsExactly("1", "2");
    }

    @Test
    void bulkDeleteWithJoins() throws SQLException {

        assertThat(change("delete from Purchase p where p.customer.active = false"))
                .isOne();
        assertThat(change("delete from Stock s where s.region.name = 'North'")).isEqualTo(2);
        assertThat(crm.home.rows("SELECT id FROM purchase ORDER BY id")).containsExactly("1", "2", "4");
        assertThat(crm.remote.rows("SELECT * FROM stock")).containsExactly("pen|2|20");
    }

    @Test
    void insertSelect() throws SQLException {
        assertThat(change("insert into Product (code, name) select lower(r.name), r.name from Region r"))
                .isEqualTo(2);
        assertThat(
                        change(
                                "insert into Region (id, name) select cast(c.id + 10 as Integer), c.name from Customer c where not c.active"))
                .isOne();
        assertThat(crm.remote.rows("SELECT code FROM product WHERE price IS NULL ORDER BY code"))
                .containsExactly("north", "south");
        assertThat(crm.home.rows("SELECT * FROM region WHERE id > 10")).containsExactly("12|Bob");
    }

    @Test
    void jdbcBatches() throws SQLException {
        factory.inTransaction(session ->
                IntStream.range(0, 50).forEach(i -> session.persist(Product.of("n" + i, "New"))));
        assertThat(factory.getStatistics().getPrepareStatementCount()).isLessThan(4);
        assertThat(crm.remote.rows("SELECT count(*) FROM product WHERE name = 'New'"))
                .containsExactly("50");
        factory.inTransaction(session -> session.createSelectionQuery("from Customer", Customer.class)
                .list()
                .forEach(each -> each.name += "!"));
        assertThat(crm.remote.rows("SELECT count(*) FROM customer WHERE name LIKE '%!' AND version = 1"))
                .containsExactly("4");
    }

    @Test
    void aPessimisticLockIsHeldOnTheServer() throws SQLException {
        String probe = "SELECT id FROM customer WHERE id = 1 FOR UPDATE NOWAIT";
        factory.inTransaction(session -> {
            session.find(Customer.class, 1L, LockModeType.PESSIMISTIC_WRITE);
            assertThatThrownBy(() -> crm.remote.rows(probe)).hasMessageMatching("(?is).*lock.*");
        });
        assertThat(crm.remote.rows(probe)).containsExactly("1");
    }

    @Test
    void aLockedRowIsRefusedOrSkipped() {
        factory.inTransaction(session -> {
            session.find(Product.class, "pen", LockModeType.PESSIMISTIC_WRITE);
            assertThatThrownBy(() -> factory.inTransaction(
                            other -> other.find(Product.class, "pen", LockModeType.PESSIMISTIC_WRITE, Timeout.ms(0))))
                    // MySQL has an error of its own for NOWAIT.
                    .isInstanceOf(
                            crm.home.engine() == Engine.CONNECTOR_J
                                    ? LockAcquisitionException.class
                                    : LockTimeoutException.class);
            factory.inTransaction(
                    other -> assertThat(other.createSelectionQuery("from Product order by code", Product.class)
                                    .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                                    .setHint("jakarta.persistence.lock.timeout", Timeouts.SKIP_LOCKED_MILLI)
                                    .list())
                            .extracting(each -> each.code)
                            .containsExactly("ink", "pad"));
        });
    }

    @Test
    void upsertInHql() throws SQLException {
        change(
                "insert into Product (code, name) values ('pen', 'Quill'), ('nib', 'Nib') on conflict (code) do update set name = excluded.name");
        assertThat(crm.remote.rows("SELECT name FROM product ORDER BY code"))
                .containsExactly("Ink", "Nib", "Pad", "Quill");
    }

    @Test
    void upsertInAStatelessSession() throws SQLException {
        factory.inStatelessTransaction(session -> {
            session.upsert(Product.of("pen", "Quill"));
            session.upsert(Product.of("nib", "Nib"));
        });
        assertThat(crm.remote.rows("SELECT name FROM product ORDER BY code"))
                .containsExactly("Ink", "Nib", "Pad", "Quill");
    }

    @Test
    void scrolling() {
        factory.inTransaction(session -> {
            try (ScrollableResults<Customer> rows = session.createSelectionQuery(
                            "from Customer order by id", Customer.class)
                    .scroll(ScrollMode.SCROLL_INSENSITIVE)) {
                assertThat(List.of(
                                rows.last(),
                                rows.get().name,
                                rows.previous(),
                                rows.get().name,
                                rows.first(),
                                rows.get().name))
                        .containsExactly(true, "Di", true, "Cy", true, "Ada");
            }
        });
    }

    @Test
    void streamingWhileOtherQueriesRun() {
        factory.inTransaction(session -> {
            try (Stream<Customer> rows =
                    session
                            .createSelectionQuery("from Customer order by id", Customer.class)
                            .setFetchSize(1)
                            .stream()) {
                assertThat(rows.map(each -> each.name + each.tags.size()))
                        .containsExactly("Ada2", "Bob0", "Cy0", "Di0");
            }
        });
    }

    @Test
    void aReadOnlyTransactionJoinsButDoesNotWrite() throws SQLException {
        assertThatThrownBy(() -> factory.inTransaction(session -> {
                    session.doWork(connection -> Answer.update(connection, "SET TRANSACTION READ ONLY"));
                    assertThat(session.createSelectionQuery(
                                            "select sum(p.quantity) from Purchase p where p.customer.active",
                                            Long.class)
                                    .getSingleResult())
                            .isEqualTo(6);
                    session.find(Customer.class, 1L).name = "Changed";
                }))
                .hasMessageContaining("read-only");
        assertThat(crm.remote.rows("SELECT name FROM customer WHERE id = 1")).containsExactly("Ada");
    }

    @Test
    void rollbackUndoesBothDatabases() throws SQLException {
        try (Session session = factory.openSession()) {
            session.beginTransaction();
            session.persist(Customer.named("Eve"));
            session.find(Purchase.class, 1L).quantity = 99;
            session.flush();
            session.getTransaction().rollback();
        }
        assertThat(select("select count(*) from Customer")).containsExactly("4");
        assertThat(crm.home.rows("SELECT quantity FROM purchase WHERE id = 1")).containsExactly("2");
    }

    @Test
    void aDuplicateNamesItsConstraint() {
        Customer twin = Customer.named("Twin");
        twin.email = "ada@x";
        ConstraintViolationException error = catchThrowableOfType(
                ConstraintViolationException.class, () -> factory.inTransaction(session -> session.persist(twin)));
        assertThat(error.getSQLState()).isEqualTo(crm.home.engine().isMySql() ? "23000" : "23505");
        assertThat(error.getConstraintName())
                .isEqualTo(crm.home.engine() == Engine.CONNECTOR_J ? "customer.one_email" : "one_email");
        assertThat(error.getKind()).isEqualTo(ConstraintViolationException.ConstraintKind.UNIQUE);
    }

    @Test
    void otherViolationsNameTheirColumnOrConstraint() {
        assertThat(catchThrowableOfType(
                                ConstraintViolationException.class,
                                () -> factory.inTransaction(session -> session.persist(Customer.named(null))))
                        .getConstraintName())
                .isEqualTo("name");
        assertThat(catchThrowableOfType(
                                ConstraintViolationException.class,
                                () -> factory.inTransaction(
                                        session -> session.createNativeMutationQuery("DELETE FROM customer")
                                                .executeUpdate()))
                        .getConstraintName())
                .isEqualTo("tag_owner");
    }

    @Test
    void nativeQueriesFindTheirTypes() {
        factory.inSession(session -> assertThat(session.createNativeQuery(
                                "SELECT c.id, c.name, c.active, d.price FROM purchase p JOIN customer c ON c.id = p.customer_id JOIN product d ON d.code = p.product_code WHERE p.id = ?",
                                Object[].class)
                        .setParameter(1, 2)
                        .getSingleResult())
                .containsExactly(1L, "Ada", true, new BigDecimal("4.00")));
    }

    private static List<String> select(String hql) {
        return factory.fromSession(session -> session.createSelectionQuery(hql, Object[].class).list().stream()
                .map(row -> Stream.of(row).map(String::valueOf).collect(joining("|")))
                .toList());
    }

    private static int change(String hql) {
        return factory.fromTransaction(
                session -> session.createMutationQuery(hql).executeUpdate());
    }
}
