package org.fedjdbc.connectors.oracle;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Oracle's column types. Each but FLOAT is spelled with its bare name, such as {@code NVARCHAR2} or {@code DATE}. */
public final class OracleTypes {
    /** Under the session's {@code NLS_COMP = BINARY}. */
    private static final Collation BINARY = new Collation("oracle binary", "BINARY", true, true, true);
    /** Any that a column can declare for itself, such as BINARY_CI. */
    private static final Collation LINGUISTIC = new Collation("oracle linguistic", "linguistic", false, false, false);

    static final String LOCAL_INSTANT = "TIMESTAMP WITH LOCAL TIME ZONE";

    private static final Pattern FLOAT = Pattern.compile("FLOAT\\((\\d+)\\)");
    private static final int FLOAT_SCALE = -127;
    private static final int MIN_EXPONENT = -130;
    private static final int MAX_EXPONENT = 125;

    private OracleTypes() {}

    /**
     * @param name as the JDBC driver or the dictionary gives it
     * @param precision digits, characters or bytes; zero if there is no limit
     * @param binary whether the column is known to compare its text byte by byte
     */
    public static SqlType of(String name, int precision, int scale, boolean binary) {
        String bare = name.toUpperCase(Locale.ROOT)
                .replaceAll("\\(\\d+\\)|^(SYS|PUBLIC)\\.", "")
                .replaceFirst("^INTERVAL ?Y.*", "INTERVAL YEAR TO MONTH")
                .replaceFirst("^INTERVAL ?D.*", "INTERVAL DAY TO SECOND");
        int size = precision > 0 ? precision : SqlType.ANY;
        Collation collation = binary ? BINARY : LINGUISTIC;
        SqlType type = switch (bare) {
            case "NUMBER", "FLOAT" -> number(precision, scale);
            case "BINARY_FLOAT" -> SqlType.of(Kind.REAL);
            case "BINARY_DOUBLE" -> SqlType.DOUBLE;
            case "VARCHAR2", "NVARCHAR2" -> SqlType.sized(Kind.TEXT, size).collated(collation);
            case "CHAR", "NCHAR" -> SqlType.sized(Kind.CHAR, size).collated(collation);
            case "CLOB", "NCLOB", "LONG" -> SqlType.of(Kind.TEXT);
            case "RAW" -> SqlType.sized(Kind.BYTES, size);
            case "BLOB", "LONG RAW", "BFILE" -> SqlType.of(Kind.BYTES);
            case "DATE" -> SqlType.temporal(Kind.TIMESTAMP, 0);
            case "TIMESTAMP" -> SqlType.temporal(Kind.TIMESTAMP, Math.min(6, scale));
            case "TIMESTAMP WITH TIME ZONE", LOCAL_INSTANT -> SqlType.temporal(Kind.INSTANT, Math.min(6, scale));
            case "BOOLEAN" -> SqlType.BOOLEAN;
            case "JSON" -> SqlType.of(Kind.JSON);
            default -> SqlType.OTHER;
        };
        return type.spelled(precision > 0 && scale == FLOAT_SCALE ? "FLOAT(" + precision + ")" : bare);
    }

    /** The driver gives a bare NUMBER no precision, and a FLOAT the scale -127. */
    private static SqlType number(int precision, int scale) {
        return precision == 0 || scale == FLOAT_SCALE ? SqlType.NUMERIC : SqlType.decimal(precision, scale);
    }

    public static boolean isNamed(SqlType type, String... names) {
        return Arrays.asList(names).contains(type.spelling());
    }

    public static boolean isNational(SqlType type) {
        return isNamed(type, "NVARCHAR2", "NCHAR", "NCLOB");
    }

    /** Whether SQL can do no more with its values than fetch them and test them for NULL. */
    public static boolean isLarge(SqlType type) {
        return isNamed(type, "CLOB", "NCLOB", "LONG", "BLOB", "LONG RAW", "BFILE", "JSON", "XMLTYPE");
    }

    /** Oracle's driver fails on a number that is too near to zero, or too far from it. */
    public static boolean isInRange(BigDecimal number) {
        int exponent = number.precision() - number.scale() - 1;
        return number.signum() == 0 || (exponent >= MIN_EXPONENT && exponent <= MAX_EXPONENT);
    }

    /** The significant digits that a NUMBER without a scale keeps. A FLOAT states them in bits. */
    public static int floatingDigits(SqlType type) {
        Matcher bits = FLOAT.matcher(type.toString());
        return bits.matches()
                ? (int) Math.ceil(Integer.parseInt(bits.group(1)) * Math.log10(2))
                : OracleRemoteDialect.DIGITS;
    }

    /** Oracle's calendar is Julian up to 4 October 1582, which the 15th follows. */
    public static boolean isOnCalendar(LocalDate date) {
        boolean skipped = date.isAfter(LocalDate.of(1582, 10, 4)) && date.isBefore(LocalDate.of(1582, 10, 15));
        return !skipped && date.getYear() >= 1 && date.getYear() <= 9999;
    }
}
