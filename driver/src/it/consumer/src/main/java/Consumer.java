import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import org.fedjdbc.FedDataSource;

final class Consumer {
    public static void main(String[] arguments) throws Exception {
        String sql = CCJSqlParserUtil.parse("SELECT count(*) FROM customer c JOIN invoice i ON i.customer_id = c.id")
                .toString();
        try (Connection connection = DriverManager.getConnection("jdbc:fed:?fed.catalog=samples/shop/catalog.sql");
                ResultSet count = connection.createStatement().executeQuery(sql)) {
            count.next();
            System.out.println(count.getInt(1) + " " + (statementsOn("crm") > 0) + " " + visibility());
        }
    }

    private static long statementsOn(String server) throws Exception {
        MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
        ObjectName pattern = new ObjectName("org.fedjdbc:type=Server,name=" + ObjectName.quote(server) + ",*");
        // The bean is registered in the background.
        for (int i = 0; i < 200 && beans.queryNames(pattern, null).isEmpty(); i++) {
            Thread.sleep(50);
        }
        return (Long)
                beans.getAttribute(beans.queryNames(pattern, null).iterator().next(), "Statements");
    }

    private static String visibility() {
        return FedDataSource.class.getModule().isExported("org.fedjdbc.driver") ? "open" : "closed";
    }
}
