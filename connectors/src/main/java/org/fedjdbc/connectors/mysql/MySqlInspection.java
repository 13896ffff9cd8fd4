package org.fedjdbc.connectors.mysql;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fedjdbc.exec.spi.Inspection;
import org.fedjdbc.exec.spi.Jdbc;

/** MySQL's answers for {@code fed check}. */
final class MySqlInspection implements Inspection {
    private static final int NO_SUCH_TABLE = 1146;
    private static final Set<Integer> DENIED = Set.of(1044, 1046, 1142, 1143);

    @Override
    public List<Definition> definitions(Connection connection) throws SQLException {
        List<Definition> all = new ArrayList<>();
        for (String query : List.of(
                "SELECT 'view', table_name, view_definition FROM information_schema.views WHERE table_schema = database()",
                "SELECT lower(routine_type), routine_name, routine_definition FROM information_schema.routines WHERE routine_schema = database()",
                "SELECT 'trigger', trigger_name, action_statement FROM information_schema.triggers WHERE trigger_schema = database()",
                """
                SELECT 'foreign key', concat(constraint_name, ' of ', table_name),
                  concat('REFERENCES `', replace(unique_constraint_schema, '`', '``'), '`.`', replace(referenced_table_name, '`', '``'), '`')
                FROM information_schema.referential_constraints WHERE constraint_schema = database()""")) {
            all.addAll(Jdbc.query(
                    connection,
                    query,
                    row -> new Definition(
                            row.getString(1), row.getString(2), requireNonNullElse(row.getString(3), ""))));
        }
        return all;
    }

    @Override
    public Optional<String> grantForTemporaryTables(Connection connection) throws SQLException {
        return DENIED.contains(errorOf(connection, "CREATE TEMPORARY TABLE fed_rows (id int PRIMARY KEY)"))
                ? Optional.of("GRANT CREATE TEMPORARY TABLES on the home's database to the login")
                : Optional.empty();
    }

    @Override
    public boolean mayKeep(Connection connection, String table, String definition) throws SQLException {
        // REPLACE takes the rights to insert and to delete.
        int reading = errorOf(connection, "SELECT id FROM " + table);
        return !DENIED.contains(reading)
                && !DENIED.contains(errorOf(connection, "REPLACE INTO " + table + " (id) VALUES ('')"))
                && !(reading == NO_SUCH_TABLE && DENIED.contains(errorOf(connection, definition)));
    }

    @Override
    public boolean isReadOnly(Connection connection) throws SQLException {
        return new MySqlDecisions().isReplica(connection);
    }

    @Override
    public List<String> deniedWrites(Connection connection, String table, String anyColumn) throws SQLException {
        List<String> denied = new ArrayList<>();
        for (String write :
                List.of("INSERT INTO %s (%s) VALUES (DEFAULT)", "UPDATE %s SET %s = DEFAULT", "DELETE FROM %s")) {
            if (DENIED.contains(errorOf(connection, write.formatted(table, anyColumn)))) {
                denied.add(write.substring(0, write.indexOf(' ')));
            }
        }
        return denied;
    }

    /** Rights are checked when a statement is prepared, with roles and wildcards as the server sees them. Zero if it could run. */
    private static int errorOf(Connection connection, String statement) throws SQLException {
        Jdbc.update(connection, "SET @fed_check = ?", statement);
        try {
            Jdbc.execute(connection, "PREPARE fed_check FROM @fed_check");
            Jdbc.execute(connection, "DEALLOCATE PREPARE fed_check");
            return 0;
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("08")) {
                throw e;
            }
            return e.getErrorCode();
        }
    }
}
