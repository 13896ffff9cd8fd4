package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.syntax.SqlState;

/** Opens connections through the databases' own drivers, which the application brings. */
public final class Drivers {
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

    public static Connection connect(String url, Properties properties, List<JdbcDriver> drivers) throws SQLException {
        if (properties.get(Opener.class) instanceof Opener opener) {
            return opener.open();
        }
        String scheme = scheme(url);
        JdbcDriver known = drivers.stream()
                .filter(driver -> driver.scheme().equals(scheme))
                .findFirst()
                .orElse(null);
        if (known != null && !known.wellFormed().test(url)) {
            throw SqlState.BAD_CONFIGURATION.exception(
                    "The URL is not of the form jdbc:%s://HOST:PORT/DATABASE?user=NAME&password=SECRET."
                            .formatted(scheme));
        }

        boolean present = known != null && known.isPresent();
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
