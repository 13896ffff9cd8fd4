package org.fedjdbc.connectors.files.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.fedjdbc.exec.value.MemoryBudget;

/** Streams a list of objects, while workers download the ranges that will be wanted next. */
public final class ReadAhead implements AutoCloseable {
    /** Long enough to make a request's latency small, and just short of a multiple of the collector's regions. */
    private static final int RANGE = (2 << 20) - 64;

    private static final int FIRST_RANGE = 256 << 10;
    /** Ranges that wait beside those being downloaded, so that no worker idles while the reader is slow for a moment. */
    private static final int SPARE = 4;
    /** A range that a reader is waiting for is not counted. */
    private final MemoryBudget.Claim memory = MemoryBudget.OPEN_RESULTS.claim(this);

    private final ObjectStore store;
    private final List<StoredObject> objects;
    private final Transfers transfers;
    private final long[] requested;
    private final Map<Integer, Deque<Future<byte[]>>> waiting = new HashMap<>();
    private int next;
    private int ahead;
    private int window;

    /** @param cautious whether the reader may want only the first few rows, so that the pace should build up */
    public ReadAhead(ObjectStore store, List<StoredObject> objects, Transfers transfers, boolean cautious) {
        this.store = store;
        this.objects = objects;
        this.transfers = transfers;
        this.requested = new long[objects.size()];
        this.window = cautious ? -1 : transfers.workers() + SPARE;
    }

    /** An object's bytes. Each can be opened once. */
    public InputStream open(int index) {
        return new ObjectStream(index);
    }

    private synchronized Future<byte[]> take(int index) throws IOException {
        transfers.check();
        Deque<Future<byte[]>> ranges = waiting.get(index);
        Future<byte[]> range;
        if (ranges == null) {
            range = request(index, window < 0 ? FIRST_RANGE : RANGE);
        } else {
            range = ranges.remove();
            waiting.remove(index, ranges.isEmpty() ? ranges : null);
            ahead--;
            memory.release(RANGE);
        }
        window = Math.min(window + 1, transfers.workers() + SPARE);
        while (ahead < window && next < objects.size()) {
            if (requested[next] == objects.get(next).size()) {
                next++;
            } else if (memory.tryReserve(RANGE)) {
                ahead++;
                waiting.computeIfAbsent(next, absent -> new ArrayDeque<>()).add(request(next, RANGE));
            } else {
                break;
            }
        }
        return range;
    }

    private Future<byte[]> request(int index, int most) {
        StoredObject object = objects.get(index);
        long offset = requested[index];
        int length = (int) Math.min(most, object.size() - offset);
        requested[index] += length;
        return transfers.start(() -> {
            byte[] bytes = new byte[length];
            object.read(store, offset, bytes, 0, length);
            return bytes;
        });
    }

    @Override
    public synchronized void close() {
        waiting.values().forEach(ranges -> ranges.forEach(range -> range.cancel(true)));
        waiting.clear();
        memory.releaseAll();
        ahead = 0;
        next = objects.size();
    }

    private final class ObjectStream extends BlockStream {
        private final int index;
        private final StoredObject object;
        private final boolean local;
        private ByteBuffer range = ByteBuffer.allocate(0);
        private long position;

        ObjectStream(int index) {
            this.index = index;
            this.object = objects.get(index);
            this.local = store.file(object.key()).isPresent();
        }

        @Override
        public int read(byte[] into, int from, int most) throws IOException {
            int length = Math.min(most, available());
            if (length == 0) {
                return most == 0 ? 0 : -1;
            }
            if (local) {
                transfers.check();
                object.read(store, position, into, from, length);
            } else {
                range = range.hasRemaining() ? range : ByteBuffer.wrap(transfers.await(take(index)));
                length = Math.min(length, range.remaining());
                range.get(into, from, length);
            }
            position += length;
            return length;
        }

        /** GZIPInputStream reads a further member only if this says that there is more. */
        @Override
        public int available() {
            return (int) Math.min(Integer.MAX_VALUE, object.size() - position);
        }
    }
}
