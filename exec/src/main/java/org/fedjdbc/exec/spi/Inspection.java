package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What {@code fed check} asks of a database, as the home or as a server. Nothing here changes it. */
public interface Inspection {
    /**
     * A view, routine or foreign key.
     *
     * @param kind such as "view" or "foreign key"
     * @param text SQL in which its tables are named
     */
    record Definition(String kind, String name, String text) {
        public String title() {
            return kind + " " + name;
        }

        /** If not, a name in its text may be a variable's, or be looked up elsewhere. */
        public boolean isBound() {
            return kind.equals("view") || kind.equals("foreign key");
        }
    }

    /** The users' own. */
    List<Definition> definitions(Connection connection) throws SQLException;

    /** The GRANT without which the login cannot create temporary tables, if it lacks one. */
    Optional<String> grantForTemporaryTables(Connection connection) throws SQLException;

    /**
     * Whether the login may read, insert and delete a table's rows, and create it if it is not there.
     *
     * @param definition the statement that would create it
     */
    boolean mayKeep(Connection connection, String table, String definition) throws SQLException;

    /** Whether the session can change nothing, as on a replica. */
    boolean isReadOnly(Connection connection) throws SQLException;

    /** Which of INSERT, UPDATE and DELETE the login may not run on a table. Both names are quoted. */
    List<String> deniedWrites(Connection connection, String table, String anyColumn) throws SQLException;
}
