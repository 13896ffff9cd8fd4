package org.fedjdbc.exec.write;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A row as the key of a map. Rows are equal only if no database could tell them apart. */
final class RowKey {
    private final @Nullable Object[] values;

    RowKey(@Nullable Object[] values) {
        this.values = values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey key && Arrays.equals(values, key.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }
}
