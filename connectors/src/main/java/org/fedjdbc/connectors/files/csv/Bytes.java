package org.fedjdbc.connectors.files.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time. Every array has {@link #SLACK} bytes to spare after the range that is searched. */
final class Bytes {
    static final int SLACK = Long.BYTES;
    static final long HIGH_BITS = 0x8080808080808080L;

    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    static long word(byte[] bytes, int index) {
        return (long) WORDS.get(bytes, index);
    }

    static long repeat(int value) {
        return ONES * (value & 0xFF);
    }

    /** Of the high bits in the result, the lowest marks the first byte that is zero. The others mean nothing. */
    static long firstZero(long word) {
        return (word - ONES) & ~word;
    }

    /** The same for the first byte that is below {@code limit} or above 127. */
    static long firstOutside(long word, long repeatedLimit) {
        return (word - repeatedLimit) | word;
    }

    static int position(long highBits) {
        return Long.numberOfTrailingZeros(highBits) >>> 3;
    }

    /** {@code to} if the byte does not occur. */
    static int indexOf(byte[] bytes, int from, int to, long pattern) {
        for (int i = from; i < to; i += Long.BYTES) {
            long found = firstZero(word(bytes, i) ^ pattern) & HIGH_BITS;
            if (found != 0) {
                return Math.min(to, i + position(found));
            }
        }
        return to;
    }

    /** The first of either byte. */
    static int indexOf(byte[] bytes, int from, int to, long one, long other) {
        for (int i = from; i < to; i += Long.BYTES) {
            long word = word(bytes, i);
            long found = (firstZero(word ^ one) | firstZero(word ^ other)) & HIGH_BITS;
            if (found != 0) {
                return Math.min(to, i + position(found));
            }
        }
        return to;
    }

    static int count(byte[] bytes, int from, int to, byte wanted) {
        long pattern = repeat(wanted);
        int count = 0;
        int i = from;
        while (i + Long.BYTES <= to) {
            // Each byte of the sum counts its own lane, and all eight together must stay below 256.
            long lanes = 0;
            for (int end = Math.min(to - Long.BYTES, i + 30 * Long.BYTES); i <= end; i += Long.BYTES) {
                long word = word(bytes, i) ^ pattern;
                lanes += (~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS) >>> 7;
            }
            count += (int) ((lanes * ONES) >>> 56);
        }
        for (; i < to; i++) {
            count += bytes[i] == wanted ? 1 : 0;
        }
        return count;
    }
}
