package org.fedjdbc.connectors.trino;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** The types of Trino, by the names that its information schema gives. */
public final class TrinoTypes {
    private static final Pattern SCALAR = Pattern.compile("([a-z]+)(?:\\((\\d+)(?:, ?(\\d+))?\\))?( with time zone)?");

    private static final String UNSURE = "unsure";

    private TrinoTypes() {}

    /** A date or timestamp whose connector may garble a value outside the years 1 to 9999. PostgreSQL's infinity becomes negative. */
    public static SqlType unsure(SqlType calendar) {
        return calendar.spelled(UNSURE);
    }

    static boolean isUnsure(SqlType type) {
        return UNSURE.equals(type.spelling());
    }

    public static SqlType parse(String name) {
        Matcher parts = SCALAR.matcher(name);
        if (!parts.matches()) {
            return SqlType.OTHER.spelled(name);
        }
        int size = parts.group(2) == null ? SqlType.ANY : Integer.parseInt(parts.group(2));
        boolean zoned = parts.group(4) != null;
        SqlType type = switch (parts.group(1)) {
            case "boolean" -> SqlType.BOOLEAN;
            case "tinyint" -> SqlType.integer(8);
            case "smallint" -> SqlType.integer(16);
            case "integer" -> SqlType.INTEGER;
            case "bigint" -> SqlType.BIGINT;
            case "decimal" -> SqlType.decimal(size, Integer.parseInt(parts.group(3)));
            case "real" -> SqlType.of(Kind.REAL);
            case "double" -> SqlType.DOUBLE;
            case "varchar" -> SqlType.sized(Kind.TEXT, size);
            case "char" -> SqlType.sized(Kind.CHAR, size);
            case "varbinary" -> SqlType.of(Kind.BYTES);
            case "date" -> SqlType.DATE;
            case "time" -> zoned ? SqlType.OTHER : SqlType.temporal(Kind.TIME, size);
            case "timestamp" -> SqlType.temporal(zoned ? Kind.INSTANT : Kind.TIMESTAMP, size);
            case "uuid" -> SqlType.of(Kind.UUID);
            case "json" -> SqlType.of(Kind.JSON);
            default -> SqlType.OTHER;
        };
        return type.spelled(name);
    }

    /** Whether its values are arrays, maps or rows, which arrive as JSON. */
    public static boolean isNested(SqlType type) {
        return String.valueOf(type.spelling()).matches("(?s)(array|map|row)\\(.*");
    }
}
