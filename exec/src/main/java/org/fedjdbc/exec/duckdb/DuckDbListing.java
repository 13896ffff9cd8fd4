package org.fedjdbc.exec.duckdb;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.fedjdbc.exec.metadata.ColumnType;
import org.fedjdbc.exec.metadata.ListingStyle;
import org.fedjdbc.exec.metadata.TypeProbe;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.rewrite.logical.Table;
import org.jspecify.annotations.Nullable;

/** DuckDB's driver gives sizes only to numbers, and those of binary ones in bits. */
public final class DuckDbListing implements ListingStyle {
    private static final Map<String, Integer> BITS = Map.of(
            "TINYINT", 8, "SMALLINT", 16, "INTEGER", 32, "BIGINT", 64, "HUGEINT", 128, "FLOAT", 24, "DOUBLE", 53);

    private final Session session;

    public DuckDbListing(Session session) {
        this.session = session;
    }

    @Override
    public ColumnType typeOf(Table.Field field) throws SQLException {
        return TypeProbe.describe(session, TypeProbe.spelling(session, field), DuckDbListing::read);
    }

    private static ColumnType read(ResultSetMetaData meta) throws SQLException {
        String name = meta.getColumnTypeName(1);
        int code = name.endsWith("]") ? Types.OTHER : meta.getColumnType(1);
        return code == Types.DECIMAL
                ? new ColumnType(code, name, meta.getPrecision(1), meta.getScale(1), 10)
                : new ColumnType(code, name, BITS.get(name), BITS.containsKey(name) ? 0 : null, 10);
    }

    @Override
    public @Nullable String keyName(Table table, List<Table.Field> columns, boolean primary) {
        return null;
    }
}
