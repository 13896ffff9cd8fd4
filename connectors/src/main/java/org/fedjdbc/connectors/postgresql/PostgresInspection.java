package org.fedjdbc.connectors.postgresql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.exec.spi.Inspection;
import org.fedjdbc.exec.spi.Jdbc;

/** PostgreSQL's answers for {@code fed check}. */
final class PostgresInspection implements Inspection {
    @Override
    public List<Definition> definitions(Connection connection) throws SQLException {
        return Jdbc.query(
                connection, """
                SELECT kind, name, text FROM (
                  SELECT oid, relnamespace, 'view', oid::regclass::text, pg_get_viewdef(oid) FROM pg_class WHERE relkind IN ('v', 'm')
                  UNION ALL SELECT oid, pronamespace, 'function', oid::regproc::text, coalesce(nullif(prosrc, ''), pg_get_functiondef(oid))
                    FROM pg_proc WHERE prokind IN ('f', 'p') AND prolang IN (SELECT oid FROM pg_language WHERE lanname IN ('sql', 'plpgsql'))
                  UNION ALL SELECT oid, connamespace, 'foreign key', format('%I of %s', conname, conrelid::regclass), 'REFERENCES ' || confrelid::regclass
                    FROM pg_constraint WHERE contype = 'f' AND conparentid = 0) d (id, schema, kind, name, text)
                WHERE schema::regnamespace::text NOT IN ('pg_catalog', 'information_schema')
                  AND id NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e') ORDER BY 1, 2""", row -> new Definition(row.getString(1), row.getString(2), asSql(row.getString(3))));
    }

    /** Sets the statements of PL/pgSQL apart, and leaves out the variables that they select into. */
    private static String asSql(String text) {
        return text.replaceAll("(?i)(?<!insert|merge|\\s)\\s+into\\s+(strict\\s+)?[\\w.]+", " ")
                .replaceAll("(?i)\\bperform\\b", "select")
                .replaceAll("(?i)\\b(begin|then|else|loop)\\s+(?=update|truncate|delete|insert)", "; ");
    }

    @Override
    public Optional<String> grantForTemporaryTables(Connection connection) throws SQLException {
        return Jdbc.query(
                        connection,
                        "SELECT format('GRANT TEMPORARY ON DATABASE %I TO %I', current_database(), current_user) WHERE NOT has_database_privilege(current_database(), 'TEMP')",
                        row -> row.getString(1))
                .stream()
                .findFirst();
    }

    @Override
    public boolean mayKeep(Connection connection, String table, String definition) throws SQLException {
        return Jdbc.query(connection, """
                SELECT CASE WHEN current_schema() IS NULL THEN false WHEN to_regclass(name) IS NULL THEN has_schema_privilege(current_schema(), 'CREATE')
                  ELSE has_table_privilege(name, 'SELECT') AND has_table_privilege(name, 'INSERT') AND has_table_privilege(name, 'DELETE') END
                FROM (SELECT ?::text) t (name)""", row -> row.getBoolean(1), table).get(0);
    }

    @Override
    public boolean isReadOnly(Connection connection) throws SQLException {
        return Jdbc.query(
                        connection,
                        "SELECT pg_is_in_recovery() OR current_setting('default_transaction_read_only')::boolean",
                        row -> row.getBoolean(1))
                .get(0);
    }

    @Override
    public List<String> deniedWrites(Connection connection, String table, String anyColumn) throws SQLException {
        return Jdbc.query(connection, """
                SELECT verb FROM unnest('{INSERT,UPDATE,DELETE}'::text[]) verb, to_regclass(?) t
                WHERE NOT CASE verb WHEN 'DELETE' THEN has_table_privilege(t, verb) ELSE has_any_column_privilege(t, verb) END""", row -> row.getString(1), table);
    }
}
