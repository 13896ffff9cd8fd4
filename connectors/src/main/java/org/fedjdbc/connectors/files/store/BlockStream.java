package org.fedjdbc.connectors.files.store;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is read many bytes at a time. */
public abstract class BlockStream extends InputStream {
    @Override
    public abstract int read(byte[] into, int from, int most) throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
}
