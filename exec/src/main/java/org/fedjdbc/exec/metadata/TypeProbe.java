package org.fedjdbc.exec.metadata;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.rewrite.logical.Table;

/** Has the home's driver describe a type, once for each. */
public final class TypeProbe {
    @FunctionalInterface
    public interface Reading {
        /** @param meta that of a result whose one column has the type */
        ColumnType of(ResultSetMetaData meta) throws SQLException;
    }

    private TypeProbe() {}

    public static String spelling(Session session, Table.Field field) throws SQLException {
        return session.factCache().tables().home().spell(field.type().collated(null));
    }

    public static ColumnType describe(Session session, String type, Reading reading) throws SQLException {
        return session.factCache().fact(List.of("listed type", type), () -> {
            try (Statement statement = session.connection().createStatement()) {
                return reading.of(statement
                        .executeQuery("SELECT CAST(NULL AS " + type + ") LIMIT 0")
                        .getMetaData());
            }
        });
    }
}
