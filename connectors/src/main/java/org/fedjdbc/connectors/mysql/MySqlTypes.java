package org.fedjdbc.connectors.mysql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.DeclaredType;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.StandardTypes;
import org.jspecify.annotations.Nullable;

/** MySQL's and MariaDB's type names. */
public final class MySqlTypes {
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "integer", 32, "bigint", 64);
    private static final Set<String> LONG_TEXT = Set.of("tinytext", "text", "mediumtext", "longtext");
    private static final Set<String> LONG_BYTES = Set.of("tinyblob", "blob", "mediumblob", "longblob");
    private static final Pattern COLUMN_TYPE = Pattern.compile("(\\w+)(?:\\((.*)\\))?( unsigned)?.*", Pattern.DOTALL);

    private static final Pattern BIT = Pattern.compile("(?i)bit\\s*(?:\\(\\s*(\\d{1,2})\\s*\\))?");

    private static final Pattern MEMBER = Pattern.compile("'((?:[^']|'')*)'");

    static final List<String> NAMES = Stream.of(
                    INTEGER_BITS.keySet(),
                    LONG_TEXT,
                    LONG_BYTES,
                    Set.of("varbinary", "binary", "enum", "set", "year", "bit"))
            .flatMap(Set::stream)
            .toList();

    private MySqlTypes() {}

    /** The type that {@code SHOW COLUMNS} calls {@code columnType}. */
    public static SqlType ofColumn(String columnType, @Nullable String collation) {
        Matcher parts = COLUMN_TYPE.matcher(columnType);
        if (!parts.matches()) {
            return SqlType.OTHER.spelled(columnType);
        }
        List<String> arguments =
                parts.group(2) == null ? List.of() : List.of(parts.group(2).split(",", -1));
        String name = parts.group(1) + (parts.group(3) == null ? "" : " unsigned");
        DeclaredType declared =
                new DeclaredType(name, arguments, false, null, null, columnType, new Location("", 0, 0));
        SqlType type = own(declared)
                .or(() -> StandardTypes.resolve(declared))
                .orElse(SqlType.OTHER)
                .spelled(columnType);
        return collation == null ? type : type.collated(MySqlCollations.named(collation));
    }

    /** The types that PostgreSQL lacks, or that mean something else there. */
    static Optional<SqlType> own(DeclaredType declared) {
        String name = declared.name().replaceFirst("( (un)?signed)?( zerofill)?$", "");
        SqlType type = declared.array()
                ? null
                : switch (name) {
                    case "boolean", "bool" -> SqlType.integer(8);
                    case "numeric", "decimal", "dec" ->
                        SqlType.decimal(declared.argument(0, 10), declared.argument(1, 0));
                    // With a scale, floats compare within a tolerance.
                    case "float" ->
                        declared.arguments().size() == 2
                                ? SqlType.OTHER
                                : SqlType.of(declared.argument(0, 24) <= 24 ? Kind.REAL : Kind.DOUBLE);
                    case "double", "real" -> declared.arguments().isEmpty() ? SqlType.DOUBLE : SqlType.OTHER;
                    case "datetime" -> SqlType.temporal(Kind.TIMESTAMP, declared.argument(0, 0));
                    case "timestamp" -> SqlType.temporal(Kind.INSTANT, declared.argument(0, 0));
                    case "time" -> SqlType.temporal(Kind.TIME, declared.argument(0, 0));
                    case "varbinary", "binary" -> SqlType.sized(Kind.BYTES, declared.argument(0, 1));
                    case "enum", "set" -> SqlType.of(Kind.ENUM);
                    case "bit", "year" -> SqlType.OTHER;
                    default ->
                        INTEGER_BITS.containsKey(name)
                                ? SqlType.integer(INTEGER_BITS.get(name))
                                : LONG_TEXT.contains(name)
                                        ? SqlType.of(Kind.TEXT)
                                        : LONG_BYTES.contains(name) ? SqlType.of(Kind.BYTES) : null;
                };
        return Optional.ofNullable(type)
                .map(found -> declared.name().matches(".* (unsigned|zerofill)") ? found.asUnsigned() : found);
    }

    /** The members of an ENUM or SET, in order. */
    public static List<String> labels(String spelling) {
        return MEMBER.matcher(spelling)
                .results()
                .map(member -> member.group(1).replace("''", "'"))
                .toList();
    }

    /** The width of a BIT type; 0 for any other. */
    public static int bits(SqlType type) {
        Matcher bit = BIT.matcher(type.toString());
        return !bit.matches() ? 0 : bit.group(1) == null ? 1 : Integer.parseInt(bit.group(1));
    }
}
