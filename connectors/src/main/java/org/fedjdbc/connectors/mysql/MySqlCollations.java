package org.fedjdbc.connectors.mysql;

import java.util.regex.Pattern;
import org.fedjdbc.rewrite.type.Collation;

/** What the names of MySQL's and MariaDB's collations say about them. */
public final class MySqlCollations {
    private static final Pattern EXACT = Pattern.compile("utf8mb4_(nopad|0900)_bin");

    /** Those without a language's own rules, such as the Turkish i or the Danish aa. */
    private static final Pattern PLAIN_ON_ASCII = Pattern.compile(
            "(utf8(mb[34])?|ascii|latin1)_((general|unicode|unicode_520|0900|uca1400)_(nopad_)?(a[is]_)?c[is]|(nopad_|0900_)?bin)");

    private MySqlCollations() {}

    public static Collation named(String name) {
        boolean exact = EXACT.matcher(name).matches();
        return new Collation(
                "mysql " + name,
                name,
                exact,
                exact,
                PLAIN_ON_ASCII.matcher(name).matches());
    }

    public static String characterSet(Collation collation) {
        return collation.name().replaceFirst("_.*", "");
    }
}
