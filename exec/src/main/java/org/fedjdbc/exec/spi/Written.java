package org.fedjdbc.exec.spi;

/** Whether a transaction has changed the home. */
public enum Written {
    NO,
    /** Unlikely, but not to be ruled out. It is worth an atomic commit, and not worth a refusal. */
    PERHAPS,
    /** Or so likely that it must be assumed. */
    YES;

    public Written or(Written other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
