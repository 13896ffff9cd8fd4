package org.fedjdbc.connectors.files.store;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Optimistic concurrency control: a prepared transaction may be decided only if its {@link Premise}s hold. Each writes
 * its record before it looks for others', so of two that conflict at least one sees the other. That needs no lock,
 * which a killed process would keep, and no conditional write, which OSS ignores in a bucket with versions.
 */
final class Validation {
    /** How long a rival that is prepared is given to decide. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** How long a bucket is given to end a copy whose source has just been deleted. */
    private static final Duration COPY_TIME = Duration.ofSeconds(1);

    private static final int POLL_MS = 20;

    private final ObjectStore store;
    private final CommitLog log;
    private final CommitRecord record;
    private final List<Premise> premises;

    Validation(ObjectStore store, CommitLog log, CommitRecord record, List<Premise> premises) {
        this.store = store;
        this.log = log;
        this.record = record;
        this.premises = premises;
    }

    /** Returns if the transaction may commit, and otherwise throws {@link WriteConflict}. */
    void run() throws IOException {
        for (List<CommitRecord> rivals = rivals(); !rivals.isEmpty(); rivals = rivals()) {
            // Two that see each other would both wait, so the younger steps back.
            boolean yields = rivals.stream().anyMatch(rival -> rival.id().compareTo(record.id()) < 0);
            if (yields) {
                log.forget(record);
            }
            for (CommitRecord rival : rivals) {
                outwait(rival);
            }
            requirePremises();
            if (yields) {
                log.publish(record);
            }
        }
        // A rival that is no longer undecided shows in the listing by now.
        requirePremises();
        for (Premise premise : premises) {
            if (premise.dependency() == Dependency.TRUNCATE) {
                log.settle(premise.folder(), premise.objects());
            }
        }
    }

    private List<CommitRecord> rivals() throws IOException {
        List<CommitRecord> rivals = new ArrayList<>();
        for (Premise premise : premises) {
            for (CommitRecord other : log.records(premise.folder())) {
                if (!other.id().equals(record.id()) && !premise.survives(other) && log.isUndecided(other)) {
                    rivals.add(other);
                }
            }
        }
        return rivals;
    }

    private void requirePremises() throws IOException {
        for (Premise premise : premises) {
            if (!premise.holdsIn(log.snapshot(premise.folder(), premise.folder(), ObjectNames::isPartition))) {
                throw new WriteConflict("Another transaction has changed %s since this one read or truncated it."
                        .formatted(store.locate(premise.folder())));
            }
        }
    }

    /** One that commits alone and does not go on is taken to be dead, and is aborted in a way that is safe if it is not. */
    private void outwait(CommitRecord rival) throws IOException {
        if (ends(rival, PATIENCE)) {
            return;
        }
        String folder = rival.folders().get(0);
        if (!rival.branch().isEmpty()) {
            throw new WriteConflict(
                    "Transaction %s has changed %s, and awaits its outcome. If its process has died, recovery ends it."
                            .formatted(rival.branch(), store.locate(folder)));
        }
        log.revokeTicket(rival);
        if (!ends(rival, store.file(folder).isPresent() ? Duration.ZERO : COPY_TIME)) {
            log.discard(rival);
        }
    }

    /** Whether it is decided or withdrawn within this time. */
    private boolean ends(CommitRecord rival, Duration time) throws IOException {
        long start = System.nanoTime();
        while (true) {
            boolean late = System.nanoTime() - start >= time.toNanos();
            if (!log.isUndecided(rival)) {
                return true;
            } else if (late) {
                return false;
            }
            try {
                Thread.sleep(POLL_MS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("The commit was cancelled.");
            }
        }
    }
}
