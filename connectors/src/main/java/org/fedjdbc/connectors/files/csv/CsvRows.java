package org.fedjdbc.connectors.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.fedjdbc.exec.value.Unfit;
import org.jspecify.annotations.Nullable;

/** Splits a block of UTF-8 into rows and fields, where they lie. Each thread has its own. */
public final class CsvRows {
    private static final long CONTROLS = Bytes.repeat('\r' + 1);

    private final CsvFormat format;
    private final byte delimiter;
    private final byte quote;
    private final long delimiters;
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private byte[] bytes = new byte[CsvBlocks.BLOCK + Bytes.SLACK];
    private int size;
    private int position;
    private int rowStart;
    private String file = "";
    private long firstLine;
    private byte lineEnd;
    private boolean startsFile;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private int fields;
    private boolean ascii;
    private @Nullable String flaw;

    public CsvRows(CsvFormat format) {
        this.format = format;
        this.delimiter = (byte) format.delimiter();
        this.quote = (byte) format.quote();
        this.delimiters = Bytes.repeat(delimiter);
    }

    /** One long row does not keep its large buffer. */
    byte[] buffer(int least) {
        int length = Math.max(least, CsvBlocks.BLOCK) + Bytes.SLACK;
        return bytes.length == length ? bytes : new byte[length];
    }

    void load(byte[] block, int length, String name, long line, byte endOfLine, boolean first) {
        bytes = block;
        size = length;
        position = 0;
        file = name;
        firstLine = line;
        lineEnd = endOfLine;
        startsFile = first;
        // With this after the last line, no search needs to watch for the end.
        bytes[size] = '\n';
    }

    /** Whether the block has more than blank lines. */
    boolean hasRow() {
        return IntStream.range(0, size)
                .anyMatch(i -> bytes[i] != '\n' && bytes[i] != '\r' && bytes[i] != ' ' && bytes[i] != '\t');
    }

    /** Whether only blank lines come before this block. */
    public boolean startsFile() {
        return startsFile;
    }

    /** Moves to the next row. False at the end of the block. */
    public boolean next() {
        if (position >= size) {
            return false;
        }
        byte[] text = bytes;
        int at = position;
        int count = 0;
        rowStart = at;
        ascii = true;
        flaw = null;
        do {
            if (count == starts.length) {
                starts = Arrays.copyOf(starts, 2 * count);
                ends = Arrays.copyOf(ends, 2 * count);
            }
            starts[count] = at;
            at = text[at] == quote ? endOfQuoted(at) : endOfPlain(at);
            ends[count++] = at;
        } while (text[at++] == delimiter);
        position = text[at - 1] == '\r' && text[at] == '\n' ? at + 1 : at;
        fields = count;
        return true;
    }

    private int endOfPlain(int start) {
        byte[] text = bytes;
        for (int at = start; ; ) {
            long word = Bytes.word(text, at);
            long found = (Bytes.firstZero(word ^ delimiters) | Bytes.firstOutside(word, CONTROLS)) & Bytes.HIGH_BITS;
            if (found == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Bytes.position(found);
            byte stop = text[at];
            if (stop == delimiter || stop == '\n' || stop == '\r') {
                return at;
            }
            ascii &= stop >= 0;
            at++;
        }
    }

    private int endOfQuoted(int start) {
        int closing = closingQuote(bytes, start + 1, size, format);
        if (closing == size) {
            flaw = "a quote is not closed";
            return size;
        }
        for (int at = start; ascii && at < closing; at += Long.BYTES) {
            ascii = (Bytes.word(bytes, at) & Bytes.HIGH_BITS) == 0;
        }
        int end = endOfPlain(closing + 1);
        if (end != closing + 1) {
            flaw =
                    "a closing quote is followed by neither the delimiter nor a line end; check the options delimiter, quote and escape";
        }
        return end;
    }

    /** {@code size} if there is none. */
    static int closingQuote(byte[] bytes, int from, int size, CsvFormat format) {
        byte quote = (byte) format.quote();
        byte escape = (byte) format.escape();
        for (int at = from; ; ) {
            at = Bytes.indexOf(bytes, at, size, Bytes.repeat(quote), Bytes.repeat(escape));
            boolean escapes =
                    at + 1 < size && bytes[at] == escape && (bytes[at + 1] == quote || bytes[at + 1] == escape);
            if (at == size || (!escapes && bytes[at] == quote)) {
                return at;
            }
            at += escapes ? 2 : 1;
        }
    }

    /** What is wrong with the row's quotes, if anything. */
    public @Nullable String flaw() {
        return flaw;
    }

    public int fields() {
        return fields;
    }

    public boolean isBlank() {
        return fields == 1 && IntStream.range(starts[0], ends[0]).allMatch(i -> bytes[i] == ' ' || bytes[i] == '\t');
    }

    /** False if the row may have a byte above 127. */
    public boolean isAscii() {
        return ascii;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Where a field starts in {@link #bytes}, with any quote. */
    public int start(int field) {
        return starts[field];
    }

    public int end(int field) {
        return ends[field];
    }

    public boolean isQuoted(int field) {
        return bytes[starts[field]] == quote;
    }

    /** Whether a quoted field is just the bytes between its quotes. */
    public boolean isVerbatim(int field) {
        long escapes = Bytes.repeat(format.escape());
        return Bytes.indexOf(bytes, starts[field] + 1, ends[field] - 1, escapes) == ends[field] - 1;
    }

    /** A field without its quotes and escapes. Throws {@link Unfit} if it is not valid text. */
    public String text(int field) {
        int quoted = isQuoted(field) ? 1 : 0;
        byte[] content = new byte[Math.max(0, ends[field] - starts[field] - 2 * quoted)];
        int length = 0;
        for (int at = starts[field] + quoted, end = ends[field] - quoted; at < end; at++) {
            if (quoted == 1
                    && bytes[at] == format.escape()
                    && at + 1 < end
                    && (bytes[at + 1] == quote || bytes[at + 1] == format.escape())) {
                at++;
            }
            content[length++] = bytes[at];
        }
        try {
            String text = decoder.decode(ByteBuffer.wrap(content, 0, length)).toString();
            Unfit.unless(
                    quoted == 1
                            || !text.startsWith(" ")
                            || !text.stripLeading().startsWith(String.valueOf(format.quote()))
                            || format.quote() == CsvFormat.NONE,
                    "a space comes before its quote, so it is unclear whether it is quoted; remove the space");
            return text;
        } catch (CharacterCodingException e) {
            throw new Unfit(
                    "its bytes are not %s text; give the table its encoding, such as encoding 'GBK' or 'WIN1252'"
                            .formatted(format.encoding()));
        }
    }

    /** The whole row as it is written, to find a hint in. */
    public String raw() {
        return new String(bytes, rowStart, ends[fields - 1] - rowStart, UTF_8);
    }

    /** @param column null if the whole row is at fault */
    public Malformed error(@Nullable String column, String problem) {
        long line = firstLine + (lineEnd == 0 ? 0 : Bytes.count(bytes, 0, rowStart, lineEnd));
        return new Malformed(file, "line " + line + (column == null ? "" : ", column \"" + column + "\""), problem);
    }
}
