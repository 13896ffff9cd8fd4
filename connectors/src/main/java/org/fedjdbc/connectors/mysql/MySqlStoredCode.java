package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Written;
import org.fedjdbc.rewrite.syntax.Reference;
import org.fedjdbc.rewrite.syntax.Source;

/** Judges by their text whether stored functions and views write. The server holds no function to what it declares. */
final class MySqlStoredCode {
    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "replace", "call");

    /** @param text empty if the login may not see it */
    private record Code(String text, Written unseen) {}

    private final Connection connection;
    private final MySqlHomeDialect dialect;
    private final Set<List<Object>> visited = new HashSet<>();

    MySqlStoredCode(Connection connection, MySqlHomeDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    /** @param database where a bare name is looked for */
    Written writesThrough(Reference reference, String database) throws SQLException {
        List<Name> name = reference.name();
        String schema = name.size() > 1 ? name.get(name.size() - 2).text() : database;
        String last = name.get(name.size() - 1).text();
        Written written = Written.NO;
        if (visited.add(List.of(schema, last, reference.called()))) {
            for (Code code : reference.called() ? function(schema, last) : view(schema, last)) {
                written = code.text().isEmpty() ? code.unseen() : judge(code.text(), schema);
            }
        }
        return written;
    }

    private List<Code> function(String schema, String name) throws SQLException {
        return Jdbc.query(
                connection,
                """
                SELECT coalesce(routine_definition, ''), sql_data_access IN ('NO SQL', 'READS SQL DATA') FROM information_schema.routines
                WHERE routine_type = 'FUNCTION' AND routine_schema = ? AND routine_name = ? LIMIT 1""",
                row -> new Code(row.getString(1), row.getBoolean(2) ? Written.PERHAPS : Written.YES),
                schema,
                name);
    }

    private List<Code> view(String schema, String name) throws SQLException {
        return Jdbc.query(
                connection,
                "SELECT coalesce(view_definition, '') FROM information_schema.views WHERE table_schema = ? AND table_name = ? LIMIT 1",
                row -> new Code(row.getString(1), Written.PERHAPS),
                schema,
                name);
    }

    private Written judge(String text, String schema) throws SQLException {
        Source source = new Source(text, dialect.grammar());
        for (int i = 0; i < source.tokens().size(); i++) {
            // INSERT and REPLACE are string functions too, and FOR UPDATE only locks.
            boolean function = source.token(i + 1).is("(") && !source.token(i).is("update");
            if (WRITES.contains(source.token(i).key())
                    && !function
                    && !source.token(i - 1).is("for")) {
                return Written.YES;
            }
        }
        Written written = Written.NO;
        for (Reference inner : Reference.in(source)) {
            written = written.or(writesThrough(inner, schema));
        }
        return written;
    }
}
