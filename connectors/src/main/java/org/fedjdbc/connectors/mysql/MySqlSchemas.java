package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** The dictionary of MySQL and MariaDB. */
public final class MySqlSchemas implements Dictionary {
    static final String PRODUCT = "mysql";

    /** What a MySQL home may be given word for word. An enum's values must not be able to end their quotes. */
    private static final Pattern PORTABLE =
            Pattern.compile("((tiny|small|medium|big)?int|decimal|float|double|(var)?(char|binary)"
                    + "|(tiny|medium|long)?(text|blob)|date|time|datetime|timestamp|year|bit|json)(\\(\\d+(,\\d+)?\\))?( unsigned)?( zerofill)?"
                    + "|(enum|set)\\((?:'[^'\\\\\\p{Cntrl}]*+',?)++\\)");

    private static final Pattern SPATIAL = Pattern.compile("(multi)?(point|linestring|polygon)|geom\\w+");

    @Override
    public List<String> schemas(Connection connection) throws SQLException {
        return Jdbc.query(connection, "SELECT schema_name FROM information_schema.schemata", row -> row.getString(1));
    }

    @Override
    public Optional<String> currentSchema(Connection connection) throws SQLException {
        return Optional.ofNullable(connection.getCatalog()).filter(name -> !name.isEmpty());
    }

    @Override
    public List<String> spellings(Name name) {
        return Stream.concat(Stream.of(name.text()), Dictionary.super.spellings(name).stream())
                .distinct()
                .toList();
    }

    @Override
    public Map<String, RemoteRelation.Form> list(Connection connection, String schema) throws SQLException {
        return Jdbc.query(
                        connection,
                        "SELECT table_name, table_type LIKE '%VIEW' FROM information_schema.tables WHERE table_schema = ? AND table_type <> 'SEQUENCE'",
                        row -> Map.entry(
                                row.getString(1),
                                row.getBoolean(2) ? RemoteRelation.Form.VIEW : RemoteRelation.Form.TABLE),
                        schema)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first));
    }

    @Override
    public List<RemoteRelation> describe(Connection connection, String schema, @Nullable String table)
            throws SQLException {
        boolean mariadb = MySqlValues.isMariaDb(Jdbc.query(connection, "SELECT version()", row -> row.getString(1))
                .get(0));
        String where = " WHERE table_schema = ?" + (table == null ? "" : " AND table_name = ?");
        RemoteRelation.Collector tables = new RemoteRelation.Collector(schema);
        Jdbc.query(
                connection,
                "SELECT table_name, column_name, column_type, collation_name, is_nullable, column_default, extra FROM information_schema.columns"
                        + where + " ORDER BY ordinal_position",
                row -> tables.column(row.getString(1), column(row, mariadb)),
                Dictionary.arguments(schema, table));
        Jdbc.query(
                connection,
                "SELECT table_name, column_name FROM information_schema.statistics" + where
                        + " AND index_name = 'PRIMARY'",
                row -> tables.keyColumn(row.getString(1), row.getString(2)),
                Dictionary.arguments(schema, table));
        return tables.relations();
    }

    private static RemoteRelation.Attribute column(ResultSet row, boolean mariadb) throws SQLException {
        String name = row.getString(3).replaceFirst("( ?/\\*[^']*\\*/)?$", "");
        String extra = row.getString(7);
        String byDefault = row.getString(6);
        if (mariadb && "NULL".equals(byDefault)) {
            byDefault = null;
        } else if (!mariadb && byDefault != null && !extra.contains("DEFAULT_GENERATED") && !name.startsWith("bit")) {
            // MySQL gives a constant without its quotes.
            byDefault = "'" + byDefault.replace("'", "''") + "'";
        }
        SqlType type = standard(name, row.getString(4));
        return new RemoteRelation.Attribute(
                row.getString(2),
                type,
                !name.equals("tinyint(1)") && PORTABLE.matcher(name).matches()
                        ? new RemoteRelation.OwnType(PRODUCT, name)
                        : null,
                row.getString(5).equals("NO"),
                byDefault,
                extra.contains("auto_increment")
                        ? RemoteRelation.Source.IDENTITY
                        : extra.matches(".*(VIRTUAL|STORED) GENERATED.*")
                                ? RemoteRelation.Source.COMPUTED
                                : RemoteRelation.Source.WRITER,
                null,
                name.startsWith("enum(") && !name.contains("\\") ? MySqlTypes.labels(name) : List.of(),
                extra.contains("INVISIBLE"));
    }

    private static SqlType standard(String name, @Nullable String collation) {
        SqlType type = MySqlTypes.ofColumn(name, collation);
        int bits = MySqlTypes.bits(type);
        if (bits == 1 || name.equals("tinyint(1)")) {
            return SqlType.BOOLEAN;
        } else if (bits > 0) {
            return bits < 64 ? SqlType.BIGINT : SqlType.decimal(20, 0);
        }
        return switch (type.kind()) {
            case INTEGER -> {
                int needed = type.size() + (type.unsigned() ? 1 : 0);
                yield SqlType.integer(needed <= 16 ? 16 : needed <= 32 ? 32 : 64);
            }
            case DECIMAL -> SqlType.decimal(type.size(), type.scale());
            case REAL, DOUBLE -> SqlType.of(type.kind());
            // MySQL allows char(0), which no other database does.
            case TEXT, CHAR -> type.size() == 0 ? SqlType.of(Kind.TEXT).collated(type.collation()) : type.spelled(null);
            case OTHER ->
                name.startsWith("year")
                        ? SqlType.integer(16)
                        : name.startsWith("float")
                                ? SqlType.of(Kind.REAL)
                                : name.startsWith("double")
                                        ? SqlType.DOUBLE
                                        : SPATIAL.matcher(name).matches() ? SqlType.of(Kind.BYTES) : SqlType.OTHER;
            default -> type.spelled(null);
        };
    }
}
