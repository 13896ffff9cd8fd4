package org.fedjdbc.connectors.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.DeclaredType;
import org.fedjdbc.exec.spi.ColumnType;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * What MariaDB's driver and Connector/J make of information_schema. Neither can be asked about a type
 * without a lasting table that has it.
 */
public final class MySqlListing implements ListingStyle {
    /** @param size when the type is written without one */
    private record Base(int code, int size) {}

    private static final Map<String, Base> TYPES = Map.ofEntries(
            type("tinyint", Types.TINYINT, 3),
            type("smallint", Types.SMALLINT, 5),
            type("mediumint", Types.INTEGER, 7),
            type("int", Types.INTEGER, 10),
            type("bigint", Types.BIGINT, 19),
            type("decimal", Types.DECIMAL, 10),
            type("float", Types.REAL, 12),
            type("double", Types.DOUBLE, 22),
            type("bit", Types.BIT, 1),
            type("char", Types.CHAR, 1),
            type("varchar", Types.VARCHAR, 1),
            type("tinytext", Types.VARCHAR, 255),
            type("text", Types.LONGVARCHAR, 65_535),
            type("mediumtext", Types.LONGVARCHAR, 16_777_215),
            type("longtext", Types.LONGVARCHAR, Integer.MAX_VALUE),
            type("json", Types.LONGVARCHAR, 1 << 30),
            type("binary", Types.BINARY, 1),
            type("varbinary", Types.VARBINARY, 1),
            type("tinyblob", Types.VARBINARY, 255),
            type("blob", Types.LONGVARBINARY, 65_535),
            type("mediumblob", Types.LONGVARBINARY, 16_777_215),
            type("longblob", Types.LONGVARBINARY, Integer.MAX_VALUE),
            type("date", Types.DATE, 10),
            type("year", Types.DATE, 4),
            type("time", Types.TIME, 8),
            type("datetime", Types.TIMESTAMP, 19),
            type("timestamp", Types.TIMESTAMP, 19));
    private static final Map<String, String> SYNONYMS = Map.of(
            "integer",
            "int",
            "numeric",
            "decimal",
            "dec",
            "decimal",
            "real",
            "double",
            "character",
            "char",
            "bool",
            "boolean");
    private static final Pattern SPELLING =
            Pattern.compile("(\\w+)[^(]*(?:\\(\\s*(\\d+)\\s*(?:,\\s*(\\d+))?)?.*", Pattern.DOTALL);

    private final MySqlHomeDialect home;
    private final boolean connectorJ;
    private final boolean tinyIntIsBit;
    private final Map<SqlType, ColumnType> known = new HashMap<>();

    public MySqlListing(MySqlHomeDialect home, Connection connection) throws SQLException {
        this.home = home;
        DatabaseMetaData driver = connection.getMetaData();
        this.connectorJ = driver.getDriverName().startsWith("MySQL");
        this.tinyIntIsBit = !driver.getURL().contains("tinyInt1isBit=false");
    }

    private static Map.Entry<String, Base> type(String name, int code, int size) {
        return Map.entry(name, new Base(code, size));
    }

    @Override
    public ColumnType typeOf(Table.Field field) {
        return known.computeIfAbsent(
                field.type(),
                type -> type.is(Kind.ENUM) ? choice(field.declaration().type()) : describe(type));
    }

    private ColumnType choice(DeclaredType declared) {
        List<String> values = declared.arguments();
        int size = declared.name().equals("set")
                ? String.join(",", values).length()
                : values.stream().mapToInt(String::length).max().orElse(0);
        return new ColumnType(
                connectorJ ? Types.CHAR : Types.VARCHAR, declared.name().toUpperCase(Locale.ROOT), size, null, 10);
    }

    private ColumnType describe(SqlType type) {
        String spelling = home.spell(type.collated(null)).toLowerCase(Locale.ROOT);
        MatchResult parts = SPELLING.matcher(spelling).results().findFirst().orElseThrow();
        String name = type.is(Kind.DOUBLE)
                ? "double"
                : type.is(Kind.JSON)
                        ? (home.mariadb() ? "longtext" : "json")
                        : SYNONYMS.getOrDefault(parts.group(1), parts.group(1));
        Integer first = parts.group(2) == null ? null : Integer.valueOf(parts.group(2));
        Integer second = parts.group(3) == null ? null : Integer.valueOf(parts.group(3));
        if (name.equals("boolean") || spelling.equals("tinyint(1)")) {
            if (tinyIntIsBit) {
                return connectorJ
                        ? new ColumnType(Types.BIT, "BIT", 1, null, 10)
                        : new ColumnType(Types.BOOLEAN, "BOOLEAN", 3, 0, 10);
            }
            name = "tinyint";
        }
        Base base = TYPES.get(name);
        String shown = name.toUpperCase(Locale.ROOT) + (spelling.endsWith("unsigned") ? " UNSIGNED" : "");
        if (base == null || (name.equals("json") && !connectorJ)) {
            return new ColumnType(Types.OTHER, connectorJ ? "UNKNOWN" : shown, connectorJ ? 65_535 : null, null, 10);
        }
        int size = base.size();
        Integer digits = null;
        if (name.endsWith("int")) {
            size += type.unsigned() && name.matches(connectorJ || home.mariadb() ? "(medium|big)int" : "bigint")
                    ? 1
                    : 0;
            digits = connectorJ ? null : 0;
        } else if (name.contains("time")) {
            // MariaDB's driver leaves room for a time's sign and third digit of hours.
            size += (first == null || first == 0 ? 0 : first + 1) + (name.equals("time") && !connectorJ ? 2 : 0);
        } else if (name.matches("float|double")) {
            size = first != null && second != null ? first : size;
            digits = second != null ? second : connectorJ ? Integer.valueOf(0) : null;
        } else if (!name.matches(".*(text|blob|year)")) {
            size = requireNonNullElse(first, size);
            digits = name.equals("decimal") ? requireNonNullElse(second, 0) : null;
        }
        return new ColumnType(base.code(), shown, name.equals("year") && !connectorJ ? null : size, digits, 10);
    }

    @Override
    public String keyName(Table table, List<Table.Field> columns, boolean primary) {
        return primary ? "PRIMARY" : columns.stream().map(Table.Field::name).collect(joining("_"));
    }

    @Override
    public Comparator<String> order() {
        return String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder());
    }

    @Override
    public String noRemarks() {
        return "";
    }
}
