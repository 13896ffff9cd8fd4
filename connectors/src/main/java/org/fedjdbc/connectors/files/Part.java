package org.fedjdbc.connectors.files;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.fedjdbc.connectors.files.store.StoredObject;

/**
 * One object of a table.
 *
 * @param location names it in errors
 * @param partition the values that its folders give, by column; empty for NULL
 * @param own whether FedJDBC wrote it, so that it needs none of the allowances that other files get
 */
record Part(StoredObject object, String location, Map<Integer, Optional<Object>> partition, boolean own) {
    /** The positions of the columns that the file itself has. */
    int[] storedColumns(FileTable table) {
        return IntStream.range(0, table.width())
                .filter(column -> !partition.containsKey(column))
                .toArray();
    }

    /** Gives rows their partition's values. */
    void fill(ColumnSink[] sinks, int rows) {
        partition.forEach((column, value) -> {
            for (int row = 0; row < rows && sinks[column].isUsed(); row++) {
                sinks[column].put(row, value.orElse(null));
            }
        });
    }

    static long size(List<Part> parts) {
        return parts.stream().mapToLong(part -> part.object().size()).sum();
    }
}
