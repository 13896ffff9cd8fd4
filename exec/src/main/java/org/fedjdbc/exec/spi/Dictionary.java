package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.catalog.Server;
import org.jspecify.annotations.Nullable;

/** How one product tells what its schemas hold. Names are exact, as the server stores them. */
public interface Dictionary {
    static Dictionary of(SchemaImport from) {
        return of(from.server(), from.options());
    }

    /** @param options those of an import or a table */
    static Dictionary of(Server server, Options options) {
        return Connector.remoteOf(server).dictionary(server, options);
    }

    /** Empty for a product that has no schemas. */
    List<String> schemas(Connection connection) throws SQLException;

    /** Where a bare name is looked for. Nothing if the connection has no such place. */
    Optional<String> currentSchema(Connection connection) throws SQLException;

    Map<String, RemoteRelation.Form> list(Connection connection, String schema) throws SQLException;

    /** @param table null for all, which may then include some that {@link #list} leaves out */
    List<RemoteRelation> describe(Connection connection, String schema, @Nullable String table) throws SQLException;

    /** Whether a name in capitals was most likely written without quotes. */
    default boolean foldsToCapitals() {
        return false;
    }

    /** Whether it tells more of a column's type than planning needs to know. */
    default boolean knowsTypesBest() {
        return false;
    }

    /** The schema and the table that a name stands for, if it is a synonym. A bare name also finds public ones. */
    default Optional<Map.Entry<String, String>> synonym(Connection connection, String schema, String name, boolean bare)
            throws SQLException {
        return Optional.empty();
    }

    /** The ways in which the server may store a name that the user wrote, the likeliest first. */
    default List<String> spellings(Name name) {
        String capitals = name.text().toUpperCase(Locale.ROOT);
        return name.quoted()
                ? List.of(name.text())
                : Stream.of(foldsToCapitals() ? capitals : name.folded(), name.text(), name.folded(), capitals)
                        .distinct()
                        .toList();
    }

    /** The arguments of a query that has a parameter for the table only if one is given. */
    static String[] arguments(String schema, @Nullable String table) {
        return table == null ? new String[] {schema} : new String[] {schema, table};
    }
}
