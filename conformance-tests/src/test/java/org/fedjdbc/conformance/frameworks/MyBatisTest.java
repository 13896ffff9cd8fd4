package org.fedjdbc.conformance.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.cursor.Cursor;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.fedjdbc.FedDataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MyBatisTest {
    static final class Buyer {
        long id;
        String name;
        String email;
        boolean active;
        int items;

        static Buyer named(String name) {
            Buyer buyer = new Buyer();
            buyer.name = name;
            return buyer;
        }
    }

    interface Buyers {
        @Insert("INSERT INTO customer (name, email, active) VALUES (#{name}, #{email}, #{active})")
        @Options(useGeneratedKeys = true, keyProperty = "id", keyColumn = "id")
        int add(Buyer buyer);

        @Select("""
                <script>SELECT c.id, c.name, c.active, sum(p.quantity) AS items FROM customer c JOIN purchase p ON p.customer_id = c.id
                WHERE c.id IN <foreach item='id' collection='list' open='(' separator=',' close=')'>#{id}</foreach>
                GROUP BY c.id, c.name, c.active ORDER BY c.id</script>""")
        List<Buyer> withItems(List<Long> ids);

        @Select("SELECT name FROM customer ORDER BY id")
        Cursor<String> names();

        @Update(
                "UPDATE customer SET email = NULL WHERE id IN (SELECT customer_id FROM purchase WHERE quantity > #{least})")
        int forgetEmails(int least);

        @Delete("DELETE FROM customer WHERE id = #{id}")
        int remove(long id);
    }

    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.frameworks.Crm#all")
    void mappersReadWriteAndBatch(Crm crm) throws Exception {
        crm.refill();
        FedDataSource source = new FedDataSource();
        source.setUrl(crm.url);
        Configuration configuration = new Configuration(new Environment("test", new JdbcTransactionFactory(), source));
        configuration.addMapper(Buyers.class);
        SqlSessionFactory factory = new SqlSessionFactoryBuilder().build(configuration);

        Buyer eve = Buyer.named("Eve");
        try (SqlSession session = factory.openSession()) {
            Buyers buyers = session.getMapper(Buyers.class);
            assertThat(buyers.withItems(List.of(1L, 2L, 4L)))
                    .extracting(each -> each.name + " " + each.active + " " + each.items)
                    .containsExactly("Ada true 3", "Bob false 5");
            assertThat(buyers.add(eve)).isOne();
            assertThat(buyers.forgetEmails(2)).isEqualTo(2);
            session.commit();
            assertThat(buyers.remove(eve.id)).isOne();
            session.rollback();
            assertThat(buyers.names()).containsExactly("Ada", "Bob", "Cy", "Di", "Eve");
        }
        assertThat(crm.remote.rows("SELECT email FROM customer WHERE email IS NOT NULL"))
                .containsExactly("ada@x");

        List<Buyer> batch = List.of(Buyer.named("Fay"), Buyer.named("Gus"));
        try (SqlSession session = factory.openSession(ExecutorType.BATCH)) {
            batch.forEach(session.getMapper(Buyers.class)::add);
            session.commit();
        }
        assertThat(crm.remote.rows("SELECT id, name FROM customer WHERE id > " + eve.id + " ORDER BY id"))
                .containsExactly(batch.get(0).id + "|Fay", batch.get(1).id + "|Gus");
    }
}
