package org.fedjdbc.exec.remote;

import org.fedjdbc.exec.concurrent.Execution;

/** What a step needs of the server's transaction. */
public enum Need {
    /** A look at the server's catalog. */
    NOTHING,
    READ,
    /** A read whose rows come a few at a time. */
    CURSOR,
    /** One of several reads that must agree. */
    SNAPSHOT,
    /** A read by a write, whose rows must stay as they are. See {@link Execution#locksSources}. */
    SOURCE,
    LOCK,
    /** A lock that is not to be waited for. */
    LOCK_AT_ONCE,
    WRITE,
    /** One of several writes that succeed or fail together. */
    WRITES;

    Need atLeast(Need other) {
        return compareTo(other) >= 0 ? this : other;
    }

    boolean holds() {
        return compareTo(SOURCE) >= 0;
    }
}
