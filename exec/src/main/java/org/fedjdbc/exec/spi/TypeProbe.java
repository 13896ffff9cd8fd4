package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Table;

/**
 * Has the home's driver describe types.
 *
 * @param known the answers so far, by the types' spelling
 */
public record TypeProbe(HomeDialect dialect, Connection connection, Map<String, ColumnType> known) {
    @FunctionalInterface
    public interface Reading {
        /** @param meta that of a result whose one column has the type */
        ColumnType of(ResultSetMetaData meta) throws SQLException;
    }

    public String spelling(Table.Field field) {
        return dialect.spell(field.type().collated(null));
    }

    public ColumnType describe(Table.Field field, Reading reading) throws SQLException {
        String spelling = spelling(field);
        ColumnType type = known.get(spelling);
        if (type == null) {
            try (Statement statement = connection.createStatement()) {
                type = reading.of(statement
                        .executeQuery(dialect.phrases().select("CAST(NULL AS " + spelling + ")")
                                + dialect.phrases().limit(0))
                        .getMetaData());
            }
            known.put(spelling, type);
        }
        return type;
    }
}
