package org.fedjdbc.exec.remote;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.fedjdbc.rewrite.logical.Table;

/**
 * Reads that a write drew its rows from, on a server that neither locks them nor keeps a snapshot. A later write to the
 * same table, such as the DELETE after a copy, must not have met other rows than they saw.
 */
final class UnguardedReads {
    private record Read(List<Table> tables, Journal.Entry again) {}

    private final List<Read> earlier = new ArrayList<>();
    private final List<Journal.Entry> current = new ArrayList<>();
    private final Set<Table> changed = new HashSet<>();
    private boolean lockingRead;

    void add(Journal.Entry again) {
        current.add(again);
    }

    /** The statement locks the rows that it reads, so that nobody else could read them in that way. */
    void noteLockingRead() {
        lockingRead = true;
    }

    /** The statement changes or removes rows of this table. */
    void noteChange(Table table) {
        changed.add(table);
    }

    /** The earlier statements' reads of what this one has changed. */
    List<Journal.Entry> atStake() {
        return changed.isEmpty()
                ? List.of()
                : earlier.stream()
                        .filter(read -> !Collections.disjoint(read.tables(), changed))
                        .map(Read::again)
                        .toList();
    }

    /** @param tables those that the statement names */
    void statementEnded(List<Table> tables) {
        if (!lockingRead) {
            current.forEach(again -> earlier.add(new Read(tables, again)));
        }
        current.clear();
        changed.clear();
        lockingRead = false;
    }

    void clear() {
        earlier.clear();
        current.clear();
    }
}
