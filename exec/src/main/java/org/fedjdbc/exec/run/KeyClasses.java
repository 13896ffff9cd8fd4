package org.fedjdbc.exec.run;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.RowSource;
import org.jspecify.annotations.Nullable;

/** A dimension's rows, sorted into classes that differ only in their key. Classes are numbered from 1. */
final class KeyClasses implements AutoCloseable {
    /** Kilobytes, for all statements in the JVM. */
    private static final Semaphore MEMORY =
            new Semaphore((int) Math.min(1 << 20, Runtime.getRuntime().maxMemory() / 4 / 1024));

    private static final long MAX_CLASS_BYTES = 4 << 20;

    private final int kilobytes;

    /** An open-addressed map, in which class zero marks a free place. */
    private final long[] keys;

    private final char[] classes;
    private final List<@Nullable Object[]> representatives = new ArrayList<>();
    private long first = Long.MAX_VALUE;
    private long last = Long.MIN_VALUE;

    private KeyClasses(int places, int kilobytes) {
        this.keys = new long[places];
        this.classes = new char[places];
        this.kilobytes = kilobytes;
    }

    /** Null if a key repeats, the classes are too many to be of use, or memory is short. */
    static @Nullable KeyClasses of(RowBuffer rows, int key, int maxClasses) throws SQLException {
        long places = Long.highestOneBit(rows.rows() * 3 / 2 + 1) * 2;
        long kilobytes = places * (Long.BYTES + Character.BYTES) / 1024;
        if (kilobytes > Integer.MAX_VALUE || !MEMORY.tryAcquire((int) kilobytes)) {
            return null;
        }
        KeyClasses classes = null;
        try {
            KeyClasses filled = new KeyClasses((int) places, (int) kilobytes);
            classes = filled.addAll(
                            rows.read(), key, Math.min(Math.min(maxClasses, Character.MAX_VALUE), rows.rows() / 2))
                    ? filled
                    : null;
            return classes;
        } finally {
            if (classes == null) {
                MEMORY.release((int) kilobytes);
            }
        }
    }

    private boolean addAll(RowSource rows, int key, long maxClasses) throws SQLException {
        Map<RowKey, Character> numbers = new HashMap<>();
        long bytes = 0;
        for (Object[] row = rows.next(); row != null; row = rows.next()) {
            if (!(row[key] instanceof Long value)) {
                continue;
            }
            @Nullable Object[] rest = row.clone();
            rest[key] = null;
            Character number = numbers.get(new RowKey(rest));
            if (number == null) {
                bytes += RowBuffer.weigh(rest);
                if (numbers.size() >= maxClasses || bytes > MAX_CLASS_BYTES) {
                    return false;
                }
                number = (char) (numbers.size() + 1);
                numbers.put(new RowKey(rest), number);
                @Nullable Object[] representative = rest.clone();
                representative[key] = (long) number;
                representatives.add(representative);
            }
            int place = placeOf(value);
            if (classes[place] != 0) {
                return false;
            }
            keys[place] = value;
            classes[place] = number;
            first = Math.min(first, value);
            last = Math.max(last, value);
        }
        return !representatives.isEmpty();
    }

    private int placeOf(long key) {
        int place = (int) ((key * 0x9E3779B97F4A7C15L) >>> 32) & (keys.length - 1);
        while (classes[place] != 0 && keys[place] != key) {
            place = (place + 1) & (keys.length - 1);
        }
        return place;
    }

    /** Zero for a key that no row has. */
    int classOf(long key) {
        return classes[placeOf(key)];
    }

    /** One row for each class, with its number as the key. */
    List<@Nullable Object[]> representatives() {
        return representatives;
    }

    long firstKey() {
        return first;
    }

    long lastKey() {
        return last;
    }

    @Override
    public void close() {
        MEMORY.release(kilobytes);
    }
}
