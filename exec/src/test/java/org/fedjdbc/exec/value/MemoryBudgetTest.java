package org.fedjdbc.exec.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class MemoryBudgetTest {
    private static final int MB = 1 << 20;

    private final MemoryBudget budget = new MemoryBudget(MB);

    @Test
    void aPartIsBoundByItselfAndByTheWhole() {
        MemoryBudget.Claim one = budget.part(MB * 3 / 4).claim(this);
        MemoryBudget.Claim other = budget.part(MB * 3 / 4).claim(this);
        assertThat(one.tryReserve(MB)).isFalse();
        assertThat(one.tryReserve(MB * 3 / 4)).isTrue();
        assertThat(other.tryReserve(MB / 2)).isFalse();
        one.release(MB / 4);
        assertThat(other.tryReserve(MB / 2)).isTrue();
        assertThat(hasRoomFor(1)).isFalse();
    }

    @Test
    void manyThreadsNeitherExceedItNorLoseAnyOfIt() {
        AtomicLong held = new AtomicLong();
        AtomicLong most = new AtomicLong();
        Runnable user = () -> {
            for (int i = 0; i < 20_000; i++) {
                MemoryBudget.Claim claim = budget.part(MB / 2).claim(this);
                long taken = 0;
                while (claim.tryReserve(MB / 8)) {
                    most.accumulateAndGet(held.addAndGet(MB / 8), Math::max);
                    taken++;
                }
                held.addAndGet(-taken * (MB / 8));
                claim.releaseAll();
            }
        };
        List<CompletableFuture<Void>> users = Stream.generate(
                        () -> CompletableFuture.runAsync(user, task -> new Thread(task).start()))
                .limit(16)
                .toList();
        users.forEach(CompletableFuture::join);
        assertThat(most.get()).isBetween(MB / 2L, (long) MB);
        assertThat(hasRoomFor(MB)).isTrue();
        assertThat(hasRoomFor(MB + 1)).isFalse();
    }

    @Test
    void aClosedBufferGivesItsMemoryBackOnce() throws SQLException {
        RowBuffer buffer = overflowing(budget);
        assertThat(hasRoomFor(MB / 2)).isFalse();
        buffer.close();
        buffer.close();
        assertThat(hasRoomFor(MB)).isTrue();
        assertThat(hasRoomFor(MB + 1)).isFalse();
    }

    @Test
    @Timeout(30)
    void aLeakedBufferGivesItsMemoryBack() throws SQLException, InterruptedException {
        leakBuffer();
        while (!hasRoomFor(MB)) {
            System.gc();
            Thread.sleep(10);
        }
    }

    @Test
    void resultsThatStayOpenLeaveRoomForAStatement() {
        MemoryBudget.Claim open = MemoryBudget.OPEN_RESULTS.claim(this);
        MemoryBudget.Claim running = MemoryBudget.forStatement().claim(this);
        try {
            assertThat(open.tryReserve(Runtime.getRuntime().maxMemory() / 4)).isTrue();
            assertThat(MemoryBudget.forOpenResult().claim(this).tryReserve(1)).isFalse();
            assertThat(running.tryReserve(Math.min(16 * MB, Runtime.getRuntime().maxMemory() / 16)))
                    .isTrue();
        } finally {
            open.releaseAll();
            running.releaseAll();
        }
    }

    private void leakBuffer() throws SQLException {
        RowBuffer buffer = overflowing(budget);
        assertThat(hasRoomFor(MB / 2)).isFalse();
        assertThat(buffer.rows()).isPositive();
    }

    private boolean hasRoomFor(long bytes) {
        MemoryBudget.Claim claim = budget.claim(this);
        boolean room = claim.tryReserve(bytes);
        claim.releaseAll();
        return room;
    }

    private static RowBuffer overflowing(MemoryBudget budget) throws SQLException {
        RowBuffer buffer = new RowBuffer(1, budget);
        for (int i = 0; i < 2000; i++) {
            buffer.add(new Object[] {"x".repeat(1000)});
        }
        return buffer;
    }
}
