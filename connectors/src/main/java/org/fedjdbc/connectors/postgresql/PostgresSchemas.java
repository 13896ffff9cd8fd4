package org.fedjdbc.connectors.postgresql;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's dictionary. */
public final class PostgresSchemas implements Dictionary {
    static final String PRODUCT = "postgresql";

    private static final String RELATIONS = """
            pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n
              ON n.oid = c.relnamespace AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname = ?""";

    private static final Pattern NUMERIC = Pattern.compile("^numeric\\((\\d+),(-?\\d+)\\)");

    private static final Pattern SUFFIX = Pattern.compile("(\\([\\w,]+\\))?(\\[])?$");

    /** Without the built-in types whose values mean something only in their own database. */
    private static final Pattern PORTABLE = Pattern.compile("(?!reg|pg_(?!lsn)|aclitem)[a-z][a-z\\d_ ,()]*(\\[])?");

    @Override
    public List<String> schemas(Connection connection) throws SQLException {
        return Jdbc.query(connection, "SELECT nspname FROM pg_catalog.pg_namespace", row -> row.getString(1));
    }

    @Override
    public Optional<String> currentSchema(Connection connection) throws SQLException {
        return Optional.ofNullable(connection.getSchema());
    }

    @Override
    public Map<String, RemoteRelation.Form> list(Connection connection, String schema) throws SQLException {
        return Jdbc.query(
                        connection,
                        """
                SELECT c.relname, CASE WHEN c.relispartition THEN 'PARTITION' WHEN c.relkind = 'v' THEN 'VIEW'
                                       WHEN c.relkind = 'm' THEN 'MATERIALIZED_VIEW' ELSE 'TABLE' END
                FROM %s WHERE c.relnatts > 0""".formatted(RELATIONS),
                        row -> Map.entry(row.getString(1), RemoteRelation.Form.valueOf(row.getString(2))),
                        schema)
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public List<RemoteRelation> describe(Connection connection, String schema, @Nullable String table)
            throws SQLException {
        RemoteRelation.Collector tables = new RemoteRelation.Collector(schema);
        PostgresUserTypes types = new PostgresUserTypes(connection);
        // A domain stands for its base type, which it may reach through other domains.
        String sql = """
                WITH RECURSIVE domains AS (
                  SELECT oid, typbasetype, typtypmod FROM pg_catalog.pg_type WHERE typtype = 'd'
                  UNION ALL
                  SELECT d.oid, t.typbasetype, t.typtypmod
                  FROM domains d JOIN pg_catalog.pg_type t ON t.oid = d.typbasetype AND t.typtype = 'd'),
                collations AS (
                  SELECT co.oid, %s FROM pg_catalog.pg_collation co, pg_catalog.pg_database d
                  WHERE d.datname = current_database() AND co.oid IN (SELECT attcollation FROM pg_catalog.pg_attribute))
                SELECT co.*, c.relname, a.attname, a.attnotnull, a.attnum = ANY(k.conkey) AS in_key,
                  format_type(b.oid, coalesce(t.typtypmod, a.atttypmod)) AS type,
                  b.typnamespace = 'pg_catalog'::regnamespace AS built_in, a.attidentity <> '' AS identity, %s AS computed,
                  pg_get_expr(def.adbin, def.adrelid) AS expression, e.oid AS element, e.typname,
                  (SELECT nspname FROM pg_catalog.pg_namespace WHERE oid = e.typnamespace), b.typtype = 'e' AS enum,
                  ARRAY(SELECT enumlabel::text FROM pg_catalog.pg_enum WHERE enumtypid = b.oid ORDER BY enumsortorder) AS labels
                FROM %s
                JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
                LEFT JOIN domains t ON t.oid = a.atttypid
                JOIN pg_catalog.pg_type b ON b.oid = coalesce(t.typbasetype, a.atttypid) AND b.typtype <> 'd'
                JOIN pg_catalog.pg_type e ON e.oid = CASE WHEN b.typlen = -1 AND b.typelem <> 0 THEN b.typelem ELSE b.oid END
                LEFT JOIN collations co ON co.oid = a.attcollation
                LEFT JOIN pg_catalog.pg_attrdef def ON def.adrelid = c.oid AND def.adnum = a.attnum
                LEFT JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
                %s ORDER BY c.relname, a.attnum""".formatted(
                        PostgresValues.COLLATION,
                        connection.getMetaData().getDatabaseMajorVersion() >= 12 ? "a.attgenerated <> ''" : "false",
                        RELATIONS,
                        table == null ? "" : "WHERE c.relname = ?");
        Jdbc.query(
                connection,
                sql,
                row -> {
                    tables.column(row.getString("relname"), column(row, types));
                    return row.getBoolean("in_key")
                            ? tables.keyColumn(row.getString("relname"), row.getString("attname"))
                            : tables;
                },
                Dictionary.arguments(schema, table));
        return tables.relations();
    }

    private static RemoteRelation.Attribute column(ResultSet row, PostgresUserTypes types) throws SQLException {
        String name = withUsualScale(row.getString("type"));
        boolean portable = row.getBoolean("built_in") && PORTABLE.matcher(name).matches();
        SqlType type = row.getBoolean("enum") ? SqlType.of(Kind.ENUM) : portable ? standard(name) : SqlType.OTHER;
        RemoteRelation.UserType defined = row.getBoolean("built_in")
                ? null
                : new RemoteRelation.UserType(
                        row.getString("nspname"),
                        row.getString("typname"),
                        SUFFIX.matcher(name).results().findFirst().orElseThrow().group(),
                        types.definition(row.getString("element")));
        String expression = row.getString("expression");
        RemoteRelation.Source source = row.getBoolean("computed")
                ? RemoteRelation.Source.COMPUTED
                : row.getBoolean("identity") || String.valueOf(expression).startsWith("nextval(")
                        ? RemoteRelation.Source.IDENTITY
                        : RemoteRelation.Source.WRITER;
        return new RemoteRelation.Attribute(
                row.getString("attname"),
                row.getString(2) != null ? type.collated(PostgresValues.collation(row, 2)) : type,
                portable ? new RemoteRelation.OwnType(PRODUCT, name) : null,
                row.getBoolean("attnotnull"),
                expression,
                source,
                defined,
                List.of((String[]) row.getArray("labels").getArray()),
                false);
    }

    private static SqlType standard(String name) {
        return switch (name) {
            case "name" -> SqlType.sized(Kind.TEXT, 63);
            case "money" -> SqlType.decimal(19, 2);
            default -> PostgresValues.parseType(name).spelled(null);
        };
    }

    /** Since PostgreSQL 15 a scale may be negative, or greater than the precision. A declared one may not. */
    private static String withUsualScale(String type) {
        return NUMERIC.matcher(type).replaceFirst(sizes -> {
            int precision = Integer.parseInt(sizes.group(1));
            int scale = Integer.parseInt(sizes.group(2));
            return "numeric(%d,%d)"
                    .formatted(scale < 0 ? precision - scale : Math.max(precision, scale), Math.max(0, scale));
        });
    }
}
