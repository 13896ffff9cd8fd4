package org.fedjdbc.exec.spi;

import java.sql.DatabaseMetaData;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/**
 * A column's type as {@link DatabaseMetaData#getColumns} gives it.
 *
 * @param code one of {@link Types}
 */
public record ColumnType(
        int code,
        String name,
        @Nullable Number size,
        @Nullable Integer digits,
        int radix) {}
