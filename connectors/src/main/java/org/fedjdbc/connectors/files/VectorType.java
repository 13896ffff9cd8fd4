package org.fedjdbc.connectors.files;

import java.sql.SQLException;
import java.util.Locale;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.fedjdbc.rewrite.type.SqlType;

/** The form in which the values of a declared type enter DuckDB. */
enum VectorType {
    BOOLEAN(DuckDBColumnType.BOOLEAN),
    INTEGER(DuckDBColumnType.BIGINT),
    DECIMAL(DuckDBColumnType.DECIMAL),
    REAL(DuckDBColumnType.FLOAT),
    DOUBLE(DuckDBColumnType.DOUBLE),
    DATE(DuckDBColumnType.DATE),
    /** As a count of microseconds, since the driver has no way to write an infinite timestamp. */
    MICROS(DuckDBColumnType.BIGINT),
    /** Also for bytes, UUIDs and whatever else needs no more than equality, each in one spelling. */
    TEXT(DuckDBColumnType.VARCHAR);

    private final DuckDBColumnType carrier;

    VectorType(DuckDBColumnType carrier) {
        this.carrier = carrier;
    }

    static VectorType of(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> BOOLEAN;
            case INTEGER -> INTEGER;
            case DECIMAL -> FilesRemoteDialect.computesWith(type) ? DECIMAL : TEXT;
            case REAL -> REAL;
            case DOUBLE -> DOUBLE;
            case DATE -> DATE;
            case TIMESTAMP, INSTANT -> MICROS;
            default -> TEXT;
        };
    }

    static DuckDBLogicalType carrier(SqlType type) throws SQLException {
        return of(type) == DECIMAL
                ? DuckDBLogicalType.decimal(type.size(), type.scale())
                : DuckDBLogicalType.of(of(type).carrier);
    }

    /** The type that queries see. */
    static String typeName(SqlType type) {
        return switch (of(type)) {
            case DECIMAL -> "DECIMAL" + type.sizes();
            case MICROS -> type.standardName().toUpperCase(Locale.ROOT);
            default -> of(type).carrier.name();
        };
    }

    /** A column of {@link #carrier} as one of {@link #typeName}. */
    static String arrived(String column, SqlType type) {
        return of(type) != MICROS
                ? column
                : "CASE %1$s WHEN %2$s THEN %3$s 'infinity' WHEN %4$s THEN %3$s '-infinity' ELSE make_%3$s(%1$s) END"
                        .formatted(column, Long.MAX_VALUE, typeName(type), Long.MIN_VALUE);
    }
}
