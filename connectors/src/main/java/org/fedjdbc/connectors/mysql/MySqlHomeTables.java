package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Relation;

/** Looks up the home's own tables. */
final class MySqlHomeTables {
    private static final Pattern OTHER_ENGINE = Pattern.compile("(?m)^\\) ENGINE=(?!InnoDB)");

    private MySqlHomeTables() {}

    static Optional<Facts.HomeTable> table(Connection connection, HomeDialect dialect, List<Name> name)
            throws SQLException {
        String schema = schemaOf(name, dialect);
        String table = name.get(name.size() - 1).text();
        return Home.table(Jdbc.query(
                connection,
                """
                SELECT column_name, column_type, collation_name, coalesce((SELECT CASE WHEN engine IN ('FEDERATED', 'SPIDER') THEN 'FOREIGN'
                  WHEN table_type = 'BASE TABLE' THEN 'TABLE' END FROM information_schema.tables
                  WHERE table_schema = ? AND table_name = ? LIMIT 1), 'VIEW')
                FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND extra NOT LIKE '%INVISIBLE%'
                ORDER BY ordinal_position LIMIT 5000""",
                row -> Map.entry(
                        new Relation.Attribute(
                                row.getString(1).toLowerCase(Locale.ROOT),
                                MySqlTypes.ofColumn(row.getString(2), row.getString(3))),
                        Facts.HomeTable.Form.valueOf(row.getString(4))),
                schema,
                table,
                schema,
                table));
    }

    static Facts.HomeKeys keys(Connection connection, HomeDialect dialect, List<Name> table) throws SQLException {
        Map<String, List<String>> keys = new HashMap<>();
        Set<String> required = new HashSet<>();
        Jdbc.query(
                connection,
                """
                SELECT index_name, lower(coalesce(column_name, '')), nullable <> 'YES' FROM information_schema.statistics
                WHERE table_schema = ? AND table_name = ? AND non_unique = 0 LIMIT 5000""",
                row -> {
                    keys.computeIfAbsent(row.getString(1), name -> new ArrayList<>())
                            .add(row.getString(2));
                    return row.getBoolean(3) && required.add(row.getString(2));
                },
                schemaOf(table, dialect),
                table.get(table.size() - 1).text());
        return new Facts.HomeKeys(List.copyOf(keys.values()), required);
    }

    /** Nor does it take back what a trigger does to a variable or to such a table. Only SHOW sees temporary tables. */
    static boolean isTransactional(Connection connection, HomeDialect dialect, List<Name> table) throws SQLException {
        String schema = schemaOf(table, dialect);
        String name = table.get(table.size() - 1).text();
        List<String> created = new ArrayList<>();
        Jdbc.attempt(
                "show a table",
                () -> created.addAll(Jdbc.query(
                        connection,
                        "SHOW CREATE TABLE " + MySqlRemoteDialect.quote(schema) + "." + MySqlRemoteDialect.quote(name),
                        row -> row.getString(2))));
        return created.stream().noneMatch(OTHER_ENGINE.asPredicate())
                && Jdbc.query(connection, """
                                SELECT 1 FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?
                                  AND (LOCATE('@', action_statement) OR EXISTS (SELECT 1 FROM information_schema.tables
                                    WHERE table_schema = ? AND engine <> 'InnoDB' AND LOCATE(HEX(table_name), HEX(action_statement)))) LIMIT 1""", row -> 1, schema, name, schema).isEmpty();
    }

    private static String schemaOf(List<Name> name, HomeDialect dialect) {
        return name.size() > 1 ? name.get(name.size() - 2).text() : ((MySqlHomeDialect) dialect).database();
    }
}
