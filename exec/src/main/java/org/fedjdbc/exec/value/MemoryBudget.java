package org.fedjdbc.exec.value;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The heap that all buffers in the JVM may take together, or a part of it. Nobody waits for memory, and nobody fails
 * for want of it: rows go to a temporary file instead, and downloads do not run ahead of their reader.
 */
public final class MemoryBudget {
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final long PER_STATEMENT = Math.min(16 << 20, HEAP / 16);
    private static final MemoryBudget ALL = new MemoryBudget(HEAP / 3);

    /** An application may keep results open for ever, so these always leave some to the statements that are running. */
    public static final MemoryBudget OPEN_RESULTS = ALL.part(HEAP / 4);

    /** Its monitor guards the counts of all parts. */
    private static final class Ledger {
        final Set<Claim> claims = new HashSet<>();
        final ReferenceQueue<Object> leaked = new ReferenceQueue<>();
    }

    private final Ledger ledger;
    private final @Nullable MemoryBudget whole;
    private final long limit;
    private long used;

    MemoryBudget(long limit) {
        this(new Ledger(), null, limit);
    }

    private MemoryBudget(Ledger ledger, @Nullable MemoryBudget whole, long limit) {
        this.ledger = ledger;
        this.whole = whole;
        this.limit = limit;
    }

    /** For buffers that are closed when their statement ends. */
    public static MemoryBudget forStatement() {
        return ALL.part(PER_STATEMENT);
    }

    /** For rows that wait until the application reads them. */
    public static MemoryBudget forOpenResult() {
        return OPEN_RESULTS.part(PER_STATEMENT);
    }

    /** Sets nothing aside: what the part takes, it takes from this budget too. */
    public MemoryBudget part(long most) {
        return new MemoryBudget(ledger, this, most);
    }

    /** @param holder once this is garbage, what it failed to release goes back to the budget */
    public Claim claim(Object holder) {
        return new Claim(holder);
    }

    private boolean hasRoomFor(long bytes) {
        return bytes <= limit - used && (whole == null || whole.hasRoomFor(bytes));
    }

    /** What one buffer has taken. Any thread may use it. */
    public final class Claim extends PhantomReference<Object> {
        private long held;

        private Claim(Object holder) {
            super(holder, ledger.leaked);
        }

        public boolean tryReserve(long bytes) {
            synchronized (ledger) {
                // A Cleaner would do this on a thread that outlives the connections.
                for (Reference<?> leak = ledger.leaked.poll(); leak != null; leak = ledger.leaked.poll()) {
                    ((Claim) leak).releaseAll();
                }
                if (!hasRoomFor(bytes)) {
                    return false;
                }
                ledger.claims.add(this);
                count(bytes);
                return true;
            }
        }

        public void release(long bytes) {
            synchronized (ledger) {
                count(-Math.min(bytes, held));
                if (held == 0) {
                    ledger.claims.remove(this);
                }
            }
        }

        public void releaseAll() {
            release(Long.MAX_VALUE);
        }

        private void count(long bytes) {
            held += bytes;
            for (MemoryBudget budget = MemoryBudget.this; budget != null; budget = budget.whole) {
                budget.used += bytes;
            }
        }
    }
}
