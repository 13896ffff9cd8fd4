package org.fedjdbc.connectors.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.fedjdbc.connectors.files.csv.Malformed;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet objects a few at a time, and checks each value as a CSV field's is. It serves a table that is larger
 * than the scratch folder, a limit that may need only the first object, and types that need converting.
 */
final class ParquetFeed implements Feed {
    private static final int CHUNK_CHARACTERS = 4 << 20;

    private final FileTable table;
    private final List<Part> parts;

    private final ParquetFiles files;
    private final long room;
    private final Deque<Path> fetched = new ArrayDeque<>();
    private @Nullable Duck duck;
    private @Nullable ResultSet result;
    private List<UnaryOperator<String>> finishes = List.of();
    private int next;
    private long number;

    /** @param room the bytes that it may download at once */
    ParquetFeed(FileTable table, List<Part> parts, ParquetFiles files, long room) {
        this.table = table;
        this.parts = parts;

        this.files = files;
        this.room = room;
    }

    @Override
    public Tap tap(ColumnSink[] sinks, ColumnSink numbers) {
        return most -> fill(sinks, most);
    }

    private synchronized int fill(ColumnSink[] sinks, int most) throws IOException, SQLException {
        int count = 0;
        while (count == 0 && (result != null || next < parts.size())) {
            ResultSet rows = result != null ? result : open(sinks);
            Part part = parts.get(next - 1);
            int[] columns = used(part, sinks);
            boolean more = true;
            try {
                for (long characters = 0;
                        more && count < most && characters < CHUNK_CHARACTERS;
                        count += more ? 1 : 0) {
                    more = rows.next();
                    characters += more ? convert(rows, part, columns, sinks, count) : 0;
                }
            } catch (SQLException e) {
                files.requireUnchanged();
                throw ParquetColumn.unreadable(part, fetched.element(), e);
            }
            part.fill(sinks, count);
            result = more ? rows : null;
            if (!more) {
                rows.getStatement().close();
                files.requireUnchanged();
                fetched.remove();
            }
        }
        if (count == 0) {
            close();
        }
        return count;
    }

    private int[] used(Part part, ColumnSink[] sinks) {
        return IntStream.of(part.storedColumns(table))
                .filter(column -> sinks[column].isUsed())
                .toArray();
    }

    private long convert(ResultSet row, Part part, int[] columns, ColumnSink[] sinks, int position)
            throws SQLException, Malformed {
        long characters = 0;
        number++;
        for (int i = 0; i < columns.length; i++) {
            String text = row.getString(i + 2);
            characters += text == null ? 0 : text.length();
            try {
                sinks[columns[i]].putText(
                        position, text == null ? null : finishes.get(i).apply(text));
            } catch (Unfit e) {
                Table.Field field = table.field(columns[i]);
                throw new Malformed(
                        part.location(),
                        "row %s, column \"%s\"".formatted(number, field.name()),
                        "the value does not fit %s: %s".formatted(field.type(), e.getMessage()));
            }
        }
        return characters;
    }

    private ResultSet open(ColumnSink[] sinks) throws IOException, SQLException {
        if (fetched.isEmpty()) {
            fetchMore();
        }
        // The DuckDB that is asking for these rows may have no thread to spare for another query.
        duck = duck != null ? duck : files.newDuck(table);
        Part part = parts.get(next++);
        Path file = fetched.element();
        Map<Integer, ParquetColumn> columns = ParquetColumn.of(table, part, file, duck.connection());
        finishes = IntStream.of(used(part, sinks))
                .mapToObj(column -> requireNonNull(columns.get(column)).finish())
                .toList();
        number = 0;
        try {
            return duck.connection()
                    .createStatement()
                    .executeQuery(IntStream.of(used(part, sinks))
                            .mapToObj(column ->
                                    ", " + requireNonNull(columns.get(column)).text())
                            .collect(joining("", "SELECT 1", " FROM " + ParquetColumn.read(List.of(file)))));
        } catch (SQLException e) {
            throw ParquetColumn.unreadable(part, file, e);
        }
    }

    /** Each round takes as many objects as have been read, so that a limit wastes no more than it used. */
    private void fetchMore() throws IOException, SQLException {
        files.close();
        int end = next;
        for (long bytes = 0; end < parts.size() && end - next < Math.max(1, next); end++) {
            bytes += files.toCopy(table, parts.subList(end, end + 1));
            if (bytes > room) {
                break;
            }
        }
        if (end == next) {
            throw SqlState.LIMIT_EXCEEDED.exception(
                    "%s is larger than the room that the query has for it. Raise the server's option scratch_mb."
                            .formatted(parts.get(next).location()));
        }
        fetched.addAll(files.fetch(table, parts.subList(next, end)));
    }

    @Override
    public synchronized void close() {
        next = parts.size();
        result = null;
        Optional.ofNullable(duck).ifPresent(open -> Jdbc.attempt("close DuckDB", open::close));
        duck = null;
        files.close();
    }
}
