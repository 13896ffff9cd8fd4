package org.fedjdbc.exec.transaction;

import java.util.Map;
import java.util.Set;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.logical.Table;

/**
 * Where a statement reads and writes. The table of a plain INSERT is not read.
 *
 * @param read one table of each server that it reads, of those that can take part in an atomic commit
 * @param written the servers that it may change
 * @param oneStep whether it has a single plan, which runs once
 * @param streams whether the home is to deliver its result a few rows at a time
 */
public record Footprint(
        Map<Server, Table> read,
        boolean readsHome,
        Set<Server> written,
        Effect atHome,
        boolean oneStep,
        boolean streams) {
    /** What it leaves behind at home. */
    public enum Effect {
        NONE,
        /** It may lock rows, at home or elsewhere. */
        LOCKS,
        CHANGES,
        /** No rollback takes them back. */
        LASTING_CHANGES
    }

    boolean onlyReads() {
        return atHome == Effect.NONE && written.isEmpty();
    }

    boolean changes() {
        return atHome.compareTo(Effect.CHANGES) >= 0 || !written.isEmpty();
    }
}
