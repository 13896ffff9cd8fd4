package org.fedjdbc.connectors.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import org.fedjdbc.connectors.files.store.BlockStream;

/** Turns the bytes of a file into UTF-8 text without a byte-order mark. */
final class Decoding {
    private static final int BUFFER = 64 << 10;
    private static final int SIGNATURE = 4;

    private Decoding() {}

    /** Gzip and byte-order marks announce themselves with bytes that no text starts with. */
    static InputStream open(InputStream raw, Charset declared, String file) throws IOException {
        PushbackInputStream in = new PushbackInputStream(raw, SIGNATURE);
        byte[] first = in.readNBytes(SIGNATURE);
        in.unread(first);
        String signature = HexFormat.of().formatHex(first);
        if (signature.startsWith("1f8b08")) {
            return open(new GZIPInputStream(in, BUFFER), declared, file);
        } else if (signature.equals("50415231")) {
            throw new Malformed(file, "", "it is a Parquet file; give the table the option format 'parquet'");
        } else if (signature.matches("504b0304|d0cf11e0|28b52ffd")) {
            throw new Malformed(file, "", "it is a workbook, or an archive other than gzip; save it as CSV");
        } else if (signature.startsWith("efbbbf")) {
            in.skipNBytes(3);
            return in;
        } else if (signature.matches("(fffe|feff).*")) {
            return new Transcoded(
                    in, signature.equals("fffe0000") ? Charset.forName("UTF-32") : StandardCharsets.UTF_16);
        } else if (declared.equals(UTF_8) && signature.matches("(..00){2}|(00..){2}")) {
            throw new Malformed(file, "", "it is not UTF-8; give the table an option such as encoding 'UTF-16LE'");
        }
        return declared.equals(UTF_8) ? in : new Transcoded(in, declared);
    }

    /** Bytes that the charset does not have become a byte that UTF-8 does not have, for the parser to report in place. */
    private static final class Transcoded extends BlockStream {
        private static final String UNDECODABLE = "\uFFFF";

        private final Reader reader;
        private final char[] chars = new char[BUFFER];
        private ByteArrayInputStream ready = new ByteArrayInputStream(new byte[0]);

        Transcoded(InputStream in, Charset charset) {
            this.reader = new InputStreamReader(
                    in,
                    charset.newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(UNDECODABLE));
        }

        @Override
        public int read(byte[] into, int from, int most) throws IOException {
            if (ready.available() == 0) {
                int count = reader.read(chars);
                if (count < 0) {
                    return -1;
                }
                String[] pieces = new String(chars, 0, count).split(UNDECODABLE, -1);
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                for (int i = 0; i < pieces.length; i++) {
                    bytes.writeBytes(i == 0 ? new byte[0] : new byte[] {-1});
                    bytes.writeBytes(pieces[i].getBytes(UTF_8));
                }
                ready = new ByteArrayInputStream(bytes.toByteArray());
            }
            return ready.read(into, from, most);
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
