package org.fedjdbc.connectors.duckdb;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import org.fedjdbc.exec.spi.ColumnType;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.exec.spi.TypeProbe;
import org.fedjdbc.rewrite.logical.Table;

/** DuckDB's driver gives sizes only to numbers, and those of binary ones in bits. */
public final class DuckDbListing implements ListingStyle {
    private static final Map<String, Integer> BITS = Map.of(
            "TINYINT", 8, "SMALLINT", 16, "INTEGER", 32, "BIGINT", 64, "HUGEINT", 128, "FLOAT", 24, "DOUBLE", 53);

    private final TypeProbe home;

    public DuckDbListing(TypeProbe home) {
        this.home = home;
    }

    @Override
    public ColumnType typeOf(Table.Field field) throws SQLException {
        return home.describe(field, DuckDbListing::read);
    }

    private static ColumnType read(ResultSetMetaData meta) throws SQLException {
        String name = meta.getColumnTypeName(1);
        int code = name.endsWith("]") ? Types.OTHER : meta.getColumnType(1);
        return code == Types.DECIMAL
                ? new ColumnType(code, name, meta.getPrecision(1), meta.getScale(1), 10)
                : new ColumnType(code, name, BITS.get(name), BITS.containsKey(name) ? 0 : null, 10);
    }
}
