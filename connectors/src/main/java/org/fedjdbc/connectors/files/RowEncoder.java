package org.fedjdbc.connectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.fedjdbc.connectors.files.csv.CsvBlocks;
import org.fedjdbc.connectors.files.csv.CsvFormat;
import org.fedjdbc.connectors.files.csv.CsvWriter;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** Gives a row its partition's folders and its line of CSV, from which Parquet is made too. */
final class RowEncoder {
    private static final int KEPT_CHARACTERS = 1 << 20;

    private final FileTable table;
    private final List<Integer> partitionColumns;
    private final int[] stored;
    private final FileValues[] values;
    private final CsvFormat format;
    private final CsvWriter csv;
    private StringBuilder line = new StringBuilder();

    RowEncoder(FileTable table) {
        this.table = table;
        this.partitionColumns = FileOptions.columns(table.table().declaration(), "partition_by");
        this.stored = IntStream.range(0, table.width())
                .filter(column -> !partitionColumns.contains(column))
                .toArray();
        this.values = table.table().fields().stream()
                .map(field -> new FileValues(field.type(), null))
                .toArray(FileValues[]::new);
        this.format = table.isParquet() ? CsvFormat.STANDARD : CsvFormat.of(table.options());
        this.csv = new CsvWriter(format);
    }

    /** Empty if the table has none. */
    String header() throws SQLException {
        StringBuilder names = new StringBuilder();
        for (int i = 0; i < stored.length && format.header().isWritten(); i++) {
            try {
                csv.field(names, i, table.nameInFiles(stored[i]));
            } catch (Unfit e) {
                throw refusal(stored[i], e);
            }
        }
        return names.isEmpty() ? "" : names + "\n";
    }

    String partition(@Nullable Object[] row) throws SQLException {
        String folders = "";
        for (int column : partitionColumns) {
            try {
                folders += Partitions.folder(table.nameInFiles(column), text(row, column));
            } catch (Unfit e) {
                throw refusal(column, e);
            }
        }
        return folders;
    }

    /** Valid until the next call. */
    CharSequence line(@Nullable Object[] row) throws SQLException {
        line.setLength(0);
        for (int i = 0; i < stored.length; i++) {
            try {
                csv.field(line, i, text(row, stored[i]));
            } catch (Unfit e) {
                throw refusal(stored[i], e);
            }
        }
        line.append('\n');
        if (line.length() > CsvBlocks.LONGEST_ROW / 3
                && line.toString().getBytes(UTF_8).length > CsvBlocks.LONGEST_ROW) {
            throw SqlState.LIMIT_EXCEEDED.exception(
                    "A row for foreign table \"%s\" is longer than %s MB as text, which is the most for files."
                            .formatted(table.table(), CsvBlocks.LONGEST_ROW >> 20));
        }
        CharSequence complete = line;
        line = line.capacity() > KEPT_CHARACTERS ? new StringBuilder() : line;
        return complete;
    }

    private @Nullable String text(@Nullable Object[] row, int column) {
        Object value = row[column];
        return value == null ? null : values[column].format(value);
    }

    private SQLException refusal(int column, Unfit reason) {
        return new RemoteFailure(
                Fault.BAD_VALUE,
                "A value for column \"%s\" of foreign table \"%s\" cannot be kept in its files: %s."
                        .formatted(table.field(column).name(), table.table(), reason.getMessage()),
                null,
                false);
    }

    byte[] bytes(CharSequence lines) {
        return csv.encode(lines);
    }
}
