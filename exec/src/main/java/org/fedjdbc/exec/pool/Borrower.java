package org.fedjdbc.exec.pool;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.bind.ForeignNames;
import org.jspecify.annotations.Nullable;

/** One user of remote connections, as far as the pools must know it to tell a queue from a deadlock. */
public final class Borrower {
    private static final ForeignNames LOCKING_WORDS = new ForeignNames(List.of("update", "share", "lock"));

    private final boolean urgent;
    private final AtomicInteger loans = new AtomicInteger();
    private final AtomicInteger waits = new AtomicInteger();
    private volatile boolean usedHome;
    private volatile boolean locksAtHome;

    private Borrower(boolean urgent) {
        this.urgent = urgent;
    }

    public static Borrower ordinary() {
        return new Borrower(false);
    }

    /** One that never queues, because those ahead of it may be waiting for its work. */
    public static Borrower urgent() {
        return new Borrower(true);
    }

    boolean isUrgent() {
        return urgent;
    }

    void borrowed() {
        loans.incrementAndGet();
    }

    void returned() {
        loans.decrementAndGet();
    }

    public boolean hasLoans() {
        return loans.get() > 0;
    }

    public void noteHomeWrite() {
        locksAtHome = true;
    }

    public void noteHomeStatement(String sql) {
        usedHome = true;
        locksAtHome = locksAtHome || LOCKING_WORDS.mayOccurIn(sql);
    }

    public void forgetHomeLocks() {
        usedHome = false;
        locksAtHome = false;
    }

    /**
     * Whether another borrower could be waiting for this one.
     *
     * @param farFetched whether to count the locks that any statement might take, as through a function
     */
    boolean mayBlockOthers(boolean farFetched) {
        return hasLoans() || locksAtHome || (farFetched && usedHome);
    }

    /** Runs something that another borrower could hold up: a statement on any database, or the wait for a connection. */
    public <T extends @Nullable Object> T waiting(Jdbc.Work<T> work) throws SQLException {
        waits.incrementAndGet();
        try {
            return work.run();
        } finally {
            waits.decrementAndGet();
        }
    }

    /** How many such things are under way. */
    int waits() {
        return waits.get();
    }
}
