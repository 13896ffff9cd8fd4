package org.fedjdbc.exec.spi;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.syntax.SqlState;

/** Opens connections through the databases' own drivers, which the application brings. */
public final class Drivers {
    private record Known(String className, String coordinates) {}

    private static final Map<String, Known> KNOWN = Map.of(
            "postgresql",
            new Known("org.postgresql.Driver", "org.postgresql:postgresql"),
            "mariadb",
            new Known("org.mariadb.jdbc.Driver", "org.mariadb.jdbc:mariadb-java-client"),
            "mysql",
            new Known("com.mysql.cj.jdbc.Driver", "com.mysql:mysql-connector-j"),
            "duckdb",
            new Known("org.duckdb.DuckDBDriver", "org.duckdb:duckdb_jdbc"),
            "oracle",
            new Known("oracle.jdbc.OracleDriver", "com.oracle.database.jdbc:ojdbc11"),
            "trino",
            new Known("io.trino.jdbc.TrinoDriver", "io.trino:trino-jdbc"),
            "h2",
            new Known("org.h2.Driver", "com.h2database:h2"),
            "sqlite",
            new Known("org.sqlite.JDBC", "org.xerial:sqlite-jdbc"));

    /** As a property under its own class, this takes the place of a driver. */
    @FunctionalInterface
    public interface Opener {
        Connection open() throws SQLException;
    }

    private Drivers() {}

    /** The word after {@code jdbc:}. */
    public static String scheme(String url) {
        Matcher scheme = Pattern.compile("jdbc:([\\w-]+):").matcher(url);
        return scheme.lookingAt() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
    }

    /** Loads the driver, which a container's class loader may have hidden from DriverManager's own search. */
    public static boolean isPresent(String scheme) {
        try {
            Class.forName(requireNonNull(KNOWN.get(scheme)).className());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    public static Connection connect(String url, Properties properties) throws SQLException {
        if (properties.get(Opener.class) instanceof Opener opener) {
            return opener.open();
        }
        String scheme = scheme(url); // These drivers would log or quote the URL, with any password in it.
        if ((scheme.equals("postgresql") && !url.matches("jdbc:postgresql:(//[^/?@]*/|/)?[^/?]*(\\?.*)?"))
                || (scheme.equals("mariadb") && url.matches("[^?]*@.*"))) {
            throw SqlState.BAD_CONFIGURATION.exception(
                    "The URL is not of the form jdbc:%s://HOST:PORT/DATABASE?user=NAME&password=SECRET."
                            .formatted(scheme));
        }
        Known known = KNOWN.get(scheme);
        boolean present = known != null && isPresent(scheme);
        // DriverManager's own errors would show the URL, with any password in it.
        for (Driver driver : Collections.list(DriverManager.getDrivers())) {
            Connection connection = driver.acceptsURL(url) ? driver.connect(url, properties) : null;
            if (connection != null) {
                return connection;
            }
        }
        throw SqlState.BAD_CONFIGURATION.exception(
                present
                        ? "The driver for jdbc:%s: does not accept this URL. Check its form.".formatted(scheme)
                        : "There is no JDBC driver for jdbc:%s: URLs. Add %s to the classpath."
                                .formatted(scheme, known == null ? "one" : known.coordinates()));
    }
}
