package org.fedjdbc.exec.spi;

import java.util.function.Predicate;

/**
 * A database's own driver, which the application brings.
 *
 * @param scheme the word after {@code jdbc:} in its URLs
 * @param wellFormed false for a URL that the driver would log or quote, with any password in it
 */
public record JdbcDriver(String scheme, String className, String coordinates, Predicate<String> wellFormed) {
    public JdbcDriver(String scheme, String className, String coordinates) {
        this(scheme, className, coordinates, url -> true);
    }

    /** Loads the driver, which a container's class loader may have hidden from DriverManager's own search. */
    public boolean isPresent() {
        try {
            Class.forName(className);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
