package org.fedjdbc.connectors.oracle;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.exec.spi.Dictionary;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Oracle's dictionary, from the ALL_ views of version 12.2 and later. */
public final class OracleSchemas implements Dictionary {
    private final String link;

    /** @param dblink Oracle's own database link through which the tables are reached */
    public OracleSchemas(@Nullable Option dblink) {
        if (dblink != null && !dblink.value().matches("[\\w$#.@]+")) {
            throw dblink.location().error("Option \"dblink\" must be the name of a database link.");
        }
        this.link = dblink == null ? "" : "@" + dblink.value();
    }

    @Override
    public List<String> schemas(Connection connection) throws SQLException {
        return Jdbc.query(connection, "SELECT username FROM all_users" + link, row -> row.getString(1));
    }

    @Override
    public Optional<String> currentSchema(Connection connection) throws SQLException {
        return Optional.ofNullable(connection.getSchema());
    }

    @Override
    public boolean foldsToCapitals() {
        return true;
    }

    @Override
    public Optional<Map.Entry<String, String>> synonym(Connection connection, String schema, String name, boolean bare)
            throws SQLException {
        return Jdbc.query(
                        connection,
                        """
                SELECT table_owner, table_name FROM all_synonyms
                WHERE owner IN (?, ?) AND synonym_name = ? AND db_link IS NULL
                ORDER BY CASE WHEN owner = 'PUBLIC' THEN 1 ELSE 0 END""",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        schema,
                        bare ? "PUBLIC" : schema,
                        name)
                .stream()
                .findFirst();
    }

    /** A materialized view is listed as a table too. Secondary objects are the insides of domain indexes. */
    @Override
    public Map<String, RemoteRelation.Form> list(Connection connection, String schema) throws SQLException {
        return Jdbc.query(
                        connection,
                        """
                SELECT object_name, object_type FROM all_objects%s
                WHERE owner = ? AND object_type IN ('TABLE', 'VIEW', 'MATERIALIZED VIEW')
                  AND secondary = 'N' AND generated = 'N' AND object_name NOT LIKE 'BIN$%%'""".formatted(link),
                        row -> Map.entry(
                                row.getString(1),
                                RemoteRelation.Form.valueOf(row.getString(2).replace(' ', '_'))),
                        schema)
                .stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        Map.Entry::getValue,
                        (first, second) -> RemoteRelation.Form.MATERIALIZED_VIEW));
    }

    @Override
    public List<RemoteRelation> describe(Connection connection, String schema, @Nullable String table)
            throws SQLException {
        String one = table == null ? "" : " AND c.table_name = ?";
        RemoteRelation.Collector tables = new RemoteRelation.Collector(schema);
        // DATA_DEFAULT is a LONG, which the driver streams, so it comes last and is read last.
        Jdbc.query(
                connection,
                """
                SELECT c.table_name, c.column_name, c.data_type, c.data_precision, c.data_scale, c.char_length, c.nullable,
                       c.identity_column, c.virtual_column, c.data_default
                FROM all_tab_cols%s c WHERE c.owner = ?%s AND c.hidden_column = 'NO'
                ORDER BY c.table_name, c.column_id""".formatted(link, one),
                row -> tables.column(row.getString(1), column(row)),
                Dictionary.arguments(schema, table));
        Jdbc.query(
                connection,
                """
                SELECT c.table_name, k.column_name FROM all_constraints%1$s c
                JOIN all_cons_columns%1$s k ON k.owner = c.owner AND k.constraint_name = c.constraint_name
                WHERE c.owner = ?%2$s AND c.constraint_type = 'P' AND c.status = 'ENABLED'""".formatted(link, one),
                row -> tables.keyColumn(row.getString(1), row.getString(2)),
                Dictionary.arguments(schema, table));
        return tables.relations();
    }

    private static RemoteRelation.Attribute column(ResultSet row) throws SQLException {
        String name = row.getString(2);
        String typeName = String.valueOf(row.getString(3));
        SqlType type = type(typeName, row.getBigDecimal(4), row.getBigDecimal(5), row.getInt(6));
        boolean notNull = "N".equals(row.getString(7));
        RemoteRelation.Source source = "YES".equals(row.getString(8))
                ? RemoteRelation.Source.IDENTITY
                // XMLTYPE is a virtual column over a hidden one, and is written all the same.
                : "YES".equals(row.getString(9)) && !typeName.equals("XMLTYPE")
                        ? RemoteRelation.Source.COMPUTED
                        : RemoteRelation.Source.WRITER;
        String byDefault = row.getString(10);
        // An empty string is NULL to Oracle.
        boolean none = byDefault == null || byDefault.strip().matches("(?i)''|null");
        return new RemoteRelation.Attribute(
                name,
                type.kind().isText() ? type.collated(Collation.CODE_POINTS) : type,
                typeName.startsWith("INTERVAL") ? new RemoteRelation.OwnType("postgresql", "interval") : null,
                notNull,
                none ? null : byDefault,
                source);
    }

    private static SqlType type(String name, @Nullable BigDecimal precision, @Nullable BigDecimal scale, int length) {
        if (name.equals("NUMBER") && scale != null) {
            return number(precision == null ? 38 : precision.intValue(), scale.intValue());
        }
        // Any other NUMBER, and a FLOAT, has no fixed digits. The length is zero for all but text.
        return OracleTypes.of(name, length, scale == null ? 0 : scale.intValue(), true)
                .spelled(null);
    }

    /** Oracle's scale may be negative, or greater than the precision. */
    private static SqlType number(int precision, int scale) {
        if (scale > 0) {
            return SqlType.decimal(Math.max(precision, scale), scale);
        }
        int digits = precision - scale;
        return digits >= 19 ? SqlType.decimal(digits, 0) : SqlType.integer(digits < 5 ? 16 : digits < 10 ? 32 : 64);
    }
}
