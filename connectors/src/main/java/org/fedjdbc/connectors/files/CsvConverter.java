package org.fedjdbc.connectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.connectors.files.csv.CsvFormat;
import org.fedjdbc.connectors.files.csv.CsvRows;
import org.fedjdbc.connectors.files.csv.Malformed;
import org.fedjdbc.exec.value.Unfit;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a CSV block into typed values. It checks every field, whichever of them the query uses. */
final class CsvConverter {
    @FunctionalInterface
    interface BadRows {
        /** Returns if the row may be left out. */
        void meet(Malformed row) throws Malformed;
    }

    private final FileTable table;
    private final CsvFormat format;
    private final CsvRows rows;
    private final ColumnSink[] sinks;
    private final BadRows badRows;
    private final byte[] nullText;
    private final boolean[] neverNull;
    private final boolean[] nullIfQuoted;
    private @Nullable Part part;
    private int[] columns = {};
    private boolean own;
    private boolean atTop;

    CsvConverter(FileTable table, CsvFormat format, CsvRows rows, ColumnSink[] sinks, BadRows badRows) {
        this.table = table;
        this.format = format;
        this.rows = rows;
        this.sinks = sinks;
        this.badRows = badRows;
        this.nullText = format.nullText().getBytes(UTF_8);
        this.neverNull = new boolean[table.width()];
        this.nullIfQuoted = new boolean[table.width()];
        List<Integer> listed = FileOptions.columns(table.table().declaration(), "force_not_null");
        for (int column = 0; column < table.width(); column++) {
            Options options = table.field(column).declaration().options();
            neverNull[column] =
                    listed.contains(column) || options.flag("force_not_null").orElse(false);
            nullIfQuoted[column] = options.flag("force_null").orElse(false);
        }
    }

    /**
     * Begins a block of this object, and reads its header if that is next.
     *
     * @param known the column of each field, or {@link Headers#UNDECLARED}
     * @return the same, as the header may have changed it
     */
    int[] start(Part next, int[] known) throws Malformed {
        part = next;
        columns = known;
        own = next.own();
        atTop = rows.startsFile();
        while (atTop && format.header().isWritten() && rows.next()) {
            if (!rows.isBlank()) {
                atTop = false;
                readHeader();
            }
        }
        return columns;
    }

    /** None at the end of the block. */
    int fill(int most) throws Malformed {
        int count = 0;
        while (count < most && rows.next()) {
            // With one column, an empty line is how NULL is written.
            if (columns.length > 1 && rows.isBlank()) {
                continue;
            }
            boolean mayBeHeader = atTop && !own && format.header() == CsvFormat.Header.UNSTATED;
            atTop = false;
            if (mayBeHeader && rows.flaw() == null && Headers.namesColumns(table, columns, rows)) {
                throw rows.error(
                        null,
                        "it holds the columns' names; give the table the option header 'true', or 'false' if they are data");
            }
            Malformed problem = convert(
                    count, mayBeHeader ? "; if the line is a header, give the table the option header 'true'" : "");
            if (problem == null) {
                count++;
            } else {
                badRows.meet(problem);
            }
        }
        if (part != null) {
            part.fill(sinks, count);
        }
        return count;
    }

    private void readHeader() throws Malformed {
        Optional<int[]> byName = format.header() == CsvFormat.Header.PRESENT && rows.flaw() == null
                ? Headers.byName(table, columns, rows)
                : Optional.empty();
        if (byName.isPresent()) {
            columns = byName.get();
            return;
        }
        Malformed shape = shape();
        if (shape != null) {
            throw rows.flaw() == null ? Headers.missing(table, columns, rows).orElse(shape) : shape;
        }
        // Nothing is in the sinks yet, so their first row is free for a trial.
        Headers.check(table, columns, rows, format.header() == CsvFormat.Header.MATCHING, () -> convert(0, "") == null);
    }

    private @Nullable Malformed shape() {
        String flaw = rows.flaw();
        if (flaw == null && rows.fields() == columns.length) {
            return null;
        }
        String line = rows.raw();
        String hint = Stream.of(",", ";", "\t", "|")
                .filter(other -> columns.length > 1
                        && other.charAt(0) != format.delimiter()
                        && line.split(Pattern.quote(other), -1).length == columns.length)
                .map(other -> "give the table the option delimiter '%s'".formatted(other.replace("\t", "\\t")))
                .findFirst()
                .orElse(
                        line.matches("(?s)sep=.\\s*")
                                ? "remove this line, which only Excel reads, and give the table the option delimiter"
                                : rows.fields() == columns.length + 1
                                                && line.stripTrailing()
                                                        .endsWith(String.valueOf((char) format.delimiter()))
                                        ? "if every row ends with a delimiter, declare one more column"
                                        : "check the declared columns and the options delimiter and quote, and remove any title or total");
        return flaw != null
                ? rows.error(
                        name(Math.min(rows.fields(), columns.length) - 1),
                        flaw + (hint.startsWith("give") ? "; " + hint : ""))
                : rows.error(
                        name(Math.min(rows.fields(), columns.length - 1)),
                        "the row has %s %s instead of %s; %s"
                                .formatted(
                                        rows.fields(), rows.fields() == 1 ? "field" : "fields", columns.length, hint));
    }

    private @Nullable String name(int field) {
        return field < 0 || columns[field] == Headers.UNDECLARED
                ? null
                : table.field(columns[field]).name();
    }

    /** Null if the row fits. */
    private @Nullable Malformed convert(int row, String hint) {
        if (rows.flaw() != null || rows.fields() != columns.length) {
            return shape();
        }
        byte[] bytes = rows.bytes();
        boolean ascii = rows.isAscii();
        for (int field = 0; field < columns.length; field++) {
            if (columns[field] == Headers.UNDECLARED) {
                continue;
            }
            int from = rows.start(field);
            int to = rows.end(field);
            ColumnSink sink = sinks[columns[field]];
            boolean taken = ascii
                    && !isNullText(bytes, from, to)
                    && (rows.isQuoted(field)
                            ? !nullIfQuoted[columns[field]]
                                    && rows.isVerbatim(field)
                                    && sink.putPlain(row, bytes, from + 1, to - 1)
                            : sink.putPlain(row, bytes, from, to));
            Malformed problem = taken ? null : convertUnusual(row, field, hint);
            if (problem != null) {
                return problem;
            }
        }
        return null;
    }

    private boolean isNullText(byte[] bytes, int from, int to) {
        return to - from == nullText.length && Arrays.equals(bytes, from, to, nullText, 0, nullText.length);
    }

    private @Nullable Malformed convertUnusual(int row, int field, String hint) {
        int column = columns[field];
        String text = null;
        try {
            if (!isNullText(rows.bytes(), rows.start(field), rows.end(field)) || (neverNull[column] && !own)) {
                text = rows.text(field);
            }
            // Where every field is quoted, "" can only be NULL in a column of numbers or dates.
            boolean forced =
                    (nullIfQuoted[column] || VectorType.of(table.field(column).type()) != VectorType.TEXT)
                            && !own
                            && rows.isQuoted(field)
                            && format.nullText().equals(text);
            sinks[column].putText(row, forced ? null : text);
            return null;
        } catch (Unfit e) {
            return rows.error(
                    name(field),
                    text == null
                            ? String.valueOf(e.getMessage())
                            : "the value does not fit %s: %s%s"
                                    .formatted(
                                            table.field(column).type(),
                                            e.getMessage(),
                                            hint.isEmpty() ? nullHint(text) : hint));
        }
    }

    private String nullHint(String text) {
        if (text.equals(format.nullText())) {
            return "; if it stands for NULL even in quotes, give the column the option force_null 'true'";
        }
        return text.matches("(?i)|null|\\\\N|N/?A|#N/A|none|nan|-")
                ? "; if it stands for NULL, give the table the option null '%s'".formatted(text)
                : "";
    }
}
