package org.fedjdbc.connectors.files.csv;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Cuts a CSV file into blocks of whole rows, which different threads can then parse. */
public final class CsvBlocks implements AutoCloseable {
    /** In bytes of UTF-8. It bounds the memory that a quote which is never closed can take. */
    public static final int LONGEST_ROW = 32 << 20;
    /** Small enough to stay in a processor's cache between the cutting and the parsing. */
    static final int BLOCK = 128 << 10;

    private final InputStream raw;
    private final CsvFormat format;
    private final String file;
    private final long quotes;
    private @Nullable InputStream text;
    private byte[] rest = {};
    private byte lineEnd;
    private long line = 1;
    private boolean hasRows;

    /** @param file names it in errors */
    public CsvBlocks(InputStream raw, CsvFormat format, String file) {
        this.raw = raw;
        this.format = format;
        this.file = file;
        this.quotes = Bytes.repeat(format.quote());
    }

    /** Gives the next block to a parser. False if that was the last, which may be empty. */
    public boolean next(CsvRows parser) throws IOException {
        byte[] bytes = parser.buffer(rest.length + BLOCK / 2);
        System.arraycopy(rest, 0, bytes, 0, rest.length);
        for (int size = rest.length; ; ) {
            int capacity = bytes.length - Bytes.SLACK;
            size += fill(bytes, size, capacity - size);
            boolean more = size == capacity;
            lineEnd = lineEnd != 0 ? lineEnd : firstLineEnd(bytes, size);
            int cut = more ? endOfLastRow(bytes, size) : size;
            if (cut > 0 || !more) {
                rest = Arrays.copyOfRange(bytes, cut, size);
                parser.load(bytes, cut, file, line, lineEnd, !hasRows);
                hasRows = hasRows || parser.hasRow();
                line += more ? Bytes.count(bytes, 0, cut, lineEnd) : 0;
                return more;
            }
            if (size >= LONGEST_ROW) {
                throw new Malformed(
                        file,
                        "line " + line,
                        "the row is longer than %d MB; look for a quote that is not closed"
                                .formatted(LONGEST_ROW >> 20));
            }
            bytes = Arrays.copyOf(bytes, Math.min(2 * size, LONGEST_ROW + 2) + Bytes.SLACK);
        }
    }

    private int fill(byte[] bytes, int from, int most) throws IOException {
        try {
            text = text != null ? text : Decoding.open(raw, format.encoding(), file);
            return text.readNBytes(bytes, from, most);
        } catch (ZipException | EOFException e) {
            throw new Malformed(file, "", "its gzip data is damaged or cut short");
        }
    }

    /** The byte by which lines are numbered: a line feed, unless the file has only carriage returns. */
    private static byte firstLineEnd(byte[] bytes, int size) {
        long feeds = Bytes.repeat('\n');
        long returns = Bytes.repeat('\r');
        return (byte)
                (Bytes.indexOf(bytes, 0, size, feeds) < size
                        ? '\n'
                        : Bytes.indexOf(bytes, 0, size, returns) < size - 1 ? '\r' : 0);
    }

    /** Just after the last line break that is outside quotes; 0 if there is none. */
    private int endOfLastRow(byte[] bytes, int size) {
        // The last byte may be the first of a pair: CR before LF, or a doubled quote.
        int limit = size - 1;
        int end = 0;
        for (int from = 0; from < limit; ) {
            int quote = Bytes.indexOf(bytes, from, limit, quotes);
            for (int i = quote - 1; i >= from; i--) {
                if (bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n')) {
                    end = i + 1;
                    break;
                }
            }
            boolean opens = quote < limit
                    && (quote == 0
                            || bytes[quote - 1] == format.delimiter()
                            || bytes[quote - 1] == '\n'
                            || bytes[quote - 1] == '\r');
            from = 1 + (opens ? CsvRows.closingQuote(bytes, quote + 1, size, format) : quote);
        }
        return end;
    }

    @Override
    public void close() throws IOException {
        requireNonNullElse(text, raw).close();
    }
}
