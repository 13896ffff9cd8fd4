package org.fedjdbc.connectors.sqlserver;

import static org.fedjdbc.catalog.OptionRules.Level.TABLE;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.LastResource;

/** The decisions of the transactions in which SQL Server commits last. */
final class SqlServerDecisions implements LastResource {
    /** A secondary replica keeps the database's name, and the table's number and date. A table that is made anew does not. */
    @Override
    public List<Found> find(Connection connection) throws SQLException {
        return Jdbc.query(
                connection,
                """
                SELECT SCHEMA_NAME(schema_id), DB_NAME(), object_id, CONVERT(varchar(23), create_date, 121), SCHEMA_NAME()
                FROM sys.tables WHERE name = ? ORDER BY schema_id""",
                row -> new Found(
                        qualified(row.getString(1)),
                        String.join(" ", row.getString(2), row.getString(3), row.getString(4)),
                        row.getString(1).equals(row.getString(5))),
                TABLE);
    }

    /** The driver sends text as Unicode, for which a varchar key would be scanned and locked whole. */
    @Override
    public String definition(Connection connection) throws SQLException {
        List<String> schema = Jdbc.query(connection, "SELECT SCHEMA_NAME()", row -> row.getString(1));
        return "CREATE TABLE %s (id nvarchar(64) PRIMARY KEY)".formatted(qualified(schema.get(0)));
    }

    private static String qualified(String schema) {
        return Name.quote(schema) + "." + TABLE;
    }

    @Override
    public boolean mayCreateTables(Connection connection) throws SQLException {
        return Jdbc.query(connection, """
                        SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'CREATE TABLE'),
                          HAS_PERMS_BY_NAME(QUOTENAME(SCHEMA_NAME()), 'SCHEMA', 'ALTER')""", row -> row.getBoolean(1) && row.getBoolean(2))
                .get(0);
    }

    /** DELAYED_DURABILITY = FORCED overrides whatever a commit asks for. SQL Server 2012 has neither that nor the procedure. */
    @Override
    public void commitDurably(Connection connection) throws SQLException {
        connection.commit();
        connection.setAutoCommit(true);
        Jdbc.execute(connection, "IF OBJECT_ID('sys.sp_flush_log') IS NOT NULL EXEC sys.sp_flush_log");
    }
}
