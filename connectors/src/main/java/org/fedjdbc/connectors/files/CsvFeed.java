package org.fedjdbc.connectors.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.fedjdbc.connectors.files.csv.CsvBlocks;
import org.fedjdbc.connectors.files.csv.CsvFormat;
import org.fedjdbc.connectors.files.csv.CsvRows;
import org.fedjdbc.connectors.files.csv.Malformed;
import org.fedjdbc.connectors.files.store.ObjectStore;
import org.fedjdbc.connectors.files.store.ReadAhead;
import org.fedjdbc.connectors.files.store.Transfers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shares the blocks of a table's CSV files among threads. A lone thread gets them in order. */
final class CsvFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(CsvFeed.class);

    /** @param columns the column of each field, as far as the blocks so far tell */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Open(int index, CsvBlocks blocks, int[] columns) {}

    private final FileTable table;
    private final CsvFormat format;
    private final List<Part> parts;
    private final Transfers transfers;
    private final ReadAhead objects;
    private final int tolerance;
    private final AtomicInteger skipped = new AtomicInteger();
    private final PriorityQueue<Open> idle = new PriorityQueue<>(Comparator.comparingInt(Open::index));
    private int opened;
    private int busy;

    CsvFeed(
            FileTable table,
            CsvFormat format,
            List<Part> parts,
            ObjectStore store,
            BooleanSupplier stopped,
            boolean stopsEarly) {
        this.table = table;
        this.format = format;
        this.parts = parts;
        this.transfers = new Transfers(table.workers(), stopped);
        this.objects = new ReadAhead(store, parts.stream().map(Part::object).toList(), transfers, stopsEarly);
        this.tolerance = table.options().number("parse_errors").orElse(0);
    }

    @Override
    public int threads() {
        return table.workers();
    }

    /** Only one thread at a time cuts a file. Null once all are read. */
    private synchronized @Nullable Open claim() throws InterruptedIOException {
        while (idle.isEmpty() && opened == parts.size() && busy > 0) {
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
        Open next = idle.poll();
        if (next == null && opened < parts.size()) {
            next = new Open(
                    opened,
                    new CsvBlocks(
                            objects.open(opened), format, parts.get(opened).location()),
                    parts.get(opened).storedColumns(table));
            opened++;
        }
        busy += next == null ? 0 : 1;
        return next;
    }

    private synchronized void release(Open file, @Nullable Open rest) throws IOException {
        busy--;
        notifyAll();
        if (rest != null) {
            idle.add(rest);
        } else {
            file.blocks().close();
        }
    }

    @Override
    public Tap tap(ColumnSink[] sinks, ColumnSink numbers) {
        CsvRows rows = new CsvRows(format);
        CsvConverter converter = new CsvConverter(table, format, rows, sinks, this::skip);
        return most -> {
            int count = converter.fill(most);
            while (count == 0) {
                transfers.check();
                Open file = claim();
                if (file == null) {
                    break;
                }
                Open rest = null;
                try {
                    boolean hasMore = file.blocks().next(rows);
                    // The header must be read before another thread gets the next block.
                    int[] columns = converter.start(parts.get(file.index()), file.columns());
                    rest = hasMore ? new Open(file.index(), file.blocks(), columns) : null;
                } finally {
                    release(file, rest);
                }
                count = converter.fill(most);
            }
            return count;
        };
    }

    private void skip(Malformed row) throws Malformed {
        if (skipped.incrementAndGet() > tolerance) {
            throw row;
        }
        LOG.warn("A row is left out, as parse_errors allows. {}", row.getMessage());
    }

    @Override
    public void close() {
        transfers.close();
        objects.close();
    }
}
