package org.fedjdbc.connectors.files.store;

import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One version of an object.
 *
 * @param version differs for any other content
 * @param stagedAt where the content is until it has been moved to {@code key}; null for an object that is in place
 */
public record StoredObject(
        String key,
        long size,
        String version,
        Instant modified,
        @Nullable String stagedAt) {
    /** Stands for the version of an object whose key is never used again. */
    public static final String ONLY_VERSION = "";

    public StoredObject(String key, long size, String version, Instant modified) {
        this(key, size, version, modified, null);
    }

    /** An object that a transaction has written, and that is or will be moved into place. */
    static StoredObject staged(String key, long size, String stagedAt) {
        return new StoredObject(key, size, ONLY_VERSION, Instant.EPOCH, stagedAt);
    }

    public String name() {
        return key.substring(key.lastIndexOf('/') + 1);
    }

    public boolean isSameAs(StoredObject now) {
        return size == now.size && (version.equals(ONLY_VERSION) || version.equals(now.version));
    }

    /** Reads from wherever the content is by now. */
    public void read(ObjectStore store, long offset, byte[] into, int from, int length) throws IOException {
        try {
            store.read(
                    stagedAt == null ? this : new StoredObject(stagedAt, size, version, modified),
                    offset,
                    into,
                    from,
                    length);
        } catch (ObjectChanged e) {
            if (stagedAt == null) {
                throw e;
            }
            store.read(this, offset, into, from, length);
        }
    }
}
