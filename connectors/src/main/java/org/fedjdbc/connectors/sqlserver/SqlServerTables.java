package org.fedjdbc.connectors.sqlserver;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.TableFacts;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.dialect.RemoteTable.Generation;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Looks up the table behind a foreign table. Its columns come from an empty query, which also works for synonyms and queries. */
record SqlServerTables(Connection connection) {
    private static final int NO_SUCH_OBJECT = 208;
    private static final int ORDER_IN_SUBQUERY = 1033;
    private static final String NO_OFFSET = "\nOFFSET 0 ROWS";

    /** Bad syntax, a misplaced WITH, and columns without a name or with the same one. */
    private static final Set<Integer> NO_SUBQUERY = Set.of(102, 156, 319, 8155, 8156);

    private static final Pattern PART = Pattern.compile("\\[((?:[^]]|]])++)]|\"((?:[^\"]|\"\")++)\"|([^.\\[\"]++)");
    private static final Pattern NAME = Pattern.compile("(?:(?:%s)\\.(?:(?:%1$s)?\\.)?)?(?:%1$s)".formatted(PART));

    /** @param filled whether the server may supply a value, as for a default, a computed column or a row version */
    private record Entry(String column, @Nullable Collation collation, boolean filled) {}

    private record KeyPart(String key, boolean primary, String column, boolean unique, boolean descending) {}

    Optional<RemoteTable> describe(Table table) throws SQLException {
        TableFacts facts = new TableFacts();
        Options options = table.declaration().options();
        if (!options.flag("match_column_names").orElse(true)) {
            facts.matchByPosition();
        }
        Optional<String> query = options.text("query");
        if (query.isPresent()) {
            String source = derivedTable(table, query.get().strip().replaceFirst(";$", ""), facts);
            return Optional.of(facts.build(table, source, true, RemoteTable.UNKNOWN_ROWS));
        }
        for (String spelling : options.text("table").map(List::of).orElseGet(() -> TableFacts.spellings(table))) {
            try {
                return Optional.of(describe(table, parts(table, spelling), facts));
            } catch (SQLException e) {
                if (e.getErrorCode() != NO_SUCH_OBJECT) {
                    throw e;
                }
            }
        }
        return Optional.empty();
    }

    /** It may end in a comment, or in an ORDER BY, which a subquery can have only together with an offset. */
    private String derivedTable(Table table, String query, TableFacts facts) throws SQLException {
        String source = "(" + query + "\n)";
        try {
            columns(source, List.of(), facts);
            return source;
        } catch (SQLException e) {
            if (e.getErrorCode() == ORDER_IN_SUBQUERY && !query.endsWith(NO_OFFSET)) {
                return derivedTable(table, query + NO_OFFSET, facts);
            } else if (NO_SUBQUERY.contains(e.getErrorCode())) {
                throw SqlState.UNSUPPORTED.exception(
                        "The query of foreign table \"%s\" must be one SELECT without WITH, whose columns each have a name of their own. Put any other in a view on the server. The server reports: %s"
                                .formatted(table, e.getMessage()),
                        e);
            }
            throw e;
        }
    }

    /** Without a schema beside it, tds_fdw takes a table's name as T-SQL, such as {@code dbo.[order]}. In {@code db..t}, the schema is empty. */
    private static List<String> parts(Table table, String name) {
        Options options = table.declaration().options();
        Optional<String> schema = options.text("schema_name");
        boolean written = table.server().wrapper().name().equals(SqlServerConnector.WRAPPER)
                && options.find("table").or(() -> options.find("table_name")).isPresent();
        if (schema.isPresent() || !written || !NAME.matcher(name).matches()) {
            return Stream.concat(schema.stream(), Stream.of(name)).toList();
        }
        List<String> given = PART.matcher(name)
                .results()
                .map(part -> part.group(1) != null
                        ? part.group(1).replace("]]", "]")
                        : part.group(2) != null
                                ? part.group(2).replace("\"\"", "\"")
                                : part.group().strip())
                .toList();
        return PART.matcher(name).replaceAll("x").contains("..") ? List.of(given.get(0), "", given.get(1)) : given;
    }

    private RemoteTable describe(Table table, List<String> parts, TableFacts facts) throws SQLException {
        String name = parts.stream()
                .map(part -> part.isEmpty() ? part : Name.quote(part))
                .collect(joining("."));
        String sys = (parts.size() == 3 ? Name.quote(parts.get(0)) + "." : "") + "sys.";
        List<Entry> entries = Jdbc.query(
                connection,
                """
                SELECT c.name, c.collation_name, CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int),
                  CASE WHEN t.object_id IS NULL OR c.default_object_id <> 0 OR c.is_computed = 1 OR c.system_type_id = 189 THEN 1 ELSE 0 END
                FROM %1$scolumns c LEFT JOIN %1$stables t ON t.object_id = c.object_id WHERE c.object_id = OBJECT_ID(?)""".formatted(sys),
                row -> new Entry(
                        row.getString(1),
                        row.getString(2) == null ? null : SqlServerTypes.collation(row.getString(2), row.getInt(3)),
                        row.getBoolean(4)),
                name);
        Set<String> cut = columns(name, entries, facts);
        List<KeyPart> keys = Jdbc.query(
                connection,
                """
                SELECT i.name, i.is_primary_key, c.name, i.is_unique, i.has_filter, k.is_descending_key FROM %1$sindexes i
                JOIN %1$sindex_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
                JOIN %1$scolumns c ON c.object_id = k.object_id AND c.column_id = k.column_id
                WHERE i.object_id = OBJECT_ID(?) AND i.is_disabled = 0 AND k.key_ordinal > 0
                ORDER BY i.is_primary_key DESC, i.index_id, k.key_ordinal""".formatted(sys),
                row -> new KeyPart(
                        row.getString(1),
                        row.getBoolean(2),
                        row.getString(3),
                        row.getBoolean(4) && !row.getBoolean(5),
                        row.getBoolean(6)),
                name);
        for (KeyPart part : keys) {
            facts.indexColumn(part.key(), part.column(), part.descending());
            if (part.unique()) {
                // Values that have lost a digit need not be unique.
                facts.keyColumn(part.key(), part.primary(), cut.contains(part.column()) ? null : part.column());
            }
        }
        // A view or synonym has no row here, and may lead to a trigger.
        List<double[]> own = Jdbc.query(
                connection, """
                SELECT (SELECT COUNT(*) FROM %1$striggers g WHERE g.parent_id = t.object_id AND g.is_disabled = 0),
                  (SELECT SUM(p."rows") FROM %1$spartitions p WHERE p.object_id = t.object_id AND p.index_id < 2)
                FROM %1$stables t WHERE t.object_id = OBJECT_ID(?)""".formatted(sys), row -> new double[] {row.getDouble(1), row.getDouble(2)}, name);
        facts.triggered(own.isEmpty() || own.get(0)[0] > 0);
        return facts.build(table, name, true, own.isEmpty() ? RemoteTable.UNKNOWN_ROWS : own.get(0)[1]);
    }

    /** Returns the names of those that have more digits than are read. */
    private Set<String> columns(String source, List<Entry> entries, TableFacts facts) throws SQLException {
        Map<String, Entry> byName = entries.stream().collect(toMap(Entry::column, entry -> entry));
        Set<String> cut = new HashSet<>();
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + source + " t WHERE 1 = 0")) {
            ResultSetMetaData columns = none.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                String name = columns.getColumnName(i);
                Entry entry = byName.getOrDefault(name, new Entry(name, null, true));
                SqlType type = SqlServerTypes.of(
                        columns.getColumnTypeName(i), columns.getPrecision(i), columns.getScale(i), entry.collation());
                Generation generation = columns.isAutoIncrement(i)
                        ? Generation.IDENTITY
                        : entry.filled() ? Generation.DEFAULT : Generation.NONE;
                facts.column(
                        name,
                        new RemoteTable.RemoteColumn(
                                Name.quote(name),
                                type,
                                columns.isNullable(i) != ResultSetMetaData.columnNoNulls,
                                generation));
                if (SqlServerTypes.hasSevenDigits(type)) {
                    cut.add(name);
                }
            }
        }
        return cut;
    }
}
