package org.fedjdbc.connectors.files.csv;

import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import org.fedjdbc.exec.value.Unfit;
import org.jspecify.annotations.Nullable;

/** Writes rows so that {@link CsvRows}, and PostgreSQL's COPY, read them back exactly. */
public final class CsvWriter {
    private final CsvFormat format;
    private final Charset charset;
    private final CharsetEncoder encoder;
    /** The ASCII characters that make a field need quotes. */
    private final boolean[] special = new boolean[128];

    public CsvWriter(CsvFormat format) {
        this.format = format;
        // A file is written in pieces, and Java's UTF-16 would start each with a byte-order mark.
        this.charset =
                format.encoding().equals(StandardCharsets.UTF_16) ? StandardCharsets.UTF_16BE : format.encoding();
        this.encoder = charset.newEncoder();
        for (char c = 0; c < special.length; c++) {
            special[c] = c < ' ' || c == format.delimiter() || c == format.quote() || c == format.escape();
        }
    }

    /** Throws {@link Unfit} for text that the format cannot hold. */
    public void field(StringBuilder row, int position, @Nullable String text) {
        if (position > 0) {
            row.append(format.delimiter());
        }
        if (text == null) {
            row.append(format.nullText());
        } else if (!needsQuotes(text, position)) {
            row.append(text);
        } else if (format.quote() == CsvFormat.NONE) {
            Unfit.unless(
                    !text.equals(format.nullText())
                            && text.chars().noneMatch(c -> c == format.delimiter() || c == '\n' || c == '\r'),
                    "it needs quotes, and the table has none; see its options quote and null");
            row.append(text);
        } else {
            row.append(format.quote());
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                if (c == format.quote() || c == format.escape()) {
                    row.append(format.escape());
                }
                row.append(c);
            }
            row.append(format.quote());
        }
    }

    private boolean needsQuotes(String text, int position) {
        boolean quotes = false;
        int all = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            all |= c;
            quotes |= c < special.length && special[c];
        }
        if (all >= special.length && !encoder.canEncode(text)) {
            throw new Unfit("it has a character that " + charset + " lacks; see the table's option encoding");
        }
        // At the start of a line, it must not pass for a blank one, a file's signature, or the end of COPY's data.
        return quotes
                || text.equals(format.nullText())
                || (position == 0
                        && (text.isBlank()
                                || text.charAt(0) >= special.length
                                || text.startsWith("PAR1")
                                || text.equals("\\.")));
    }

    public byte[] encode(CharSequence rows) {
        return rows.toString().getBytes(charset);
    }
}
