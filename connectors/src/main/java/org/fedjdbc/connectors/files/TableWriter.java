package org.fedjdbc.connectors.files;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.fedjdbc.connectors.files.store.Changes;
import org.fedjdbc.connectors.files.store.ObjectStore;
import org.fedjdbc.connectors.files.store.Scratch;
import org.fedjdbc.connectors.files.store.Transfers;
import org.jspecify.annotations.Nullable;

/**
 * Turns one transaction's rows for a table into staged objects. Rows gather in scratch files, and a full one goes to
 * a worker, which packs and uploads it.
 */
final class TableWriter implements AutoCloseable {
    private static final int BUFFERED_CHARACTERS = 64 << 10;
    private static final long SMALLEST_OBJECT = 3 << 20;
    private static final long LARGEST_OBJECT = 64 << 20;
    /** Objects grow with the total, so that a large insert makes few, and yet the last upload is a small share of it. */
    private static final int GROWTH = 64;

    /** The rows for one object. */
    private static final class Piece {
        final String partition;
        final Path file;
        StringBuilder buffered = new StringBuilder();
        long size;

        Piece(String partition, Path file) {
            this.partition = partition;
            this.file = file;
        }
    }

    private record Upload(Piece piece, String stagedAt, Future<Long> size) {}

    private final FileTable table;
    private final ObjectStore store;
    private final Workspace workspace;
    private final Changes changes;
    private final Transfers transfers;
    private final RowEncoder encoder;
    private final Packer packer;
    private final long largest;
    private final Map<String, Piece> open = new LinkedHashMap<>();
    private final Deque<Upload> uploads = new ArrayDeque<>();
    private long buffered;
    private long onDisk;
    private long total;
    private @Nullable IOException broken;
    private volatile boolean closed;

    TableWriter(FileTable table, ObjectStore store, Workspace workspace, Changes changes, BooleanSupplier stopped) {
        this.table = table;
        this.store = store;
        this.workspace = workspace;
        this.changes = changes;
        this.transfers = new Transfers(table.workers(), stopped);
        this.encoder = new RowEncoder(table);
        this.packer = new Packer(table, workspace);
        // Half of the scratch folder is for objects on their way, each with its packed copy.
        this.largest = Math.min(
                Math.min(LARGEST_OBJECT, workspace.scratchBytes() / 4 / (table.workers() + 1)),
                (long) table.options().number("oss_file_max_size").orElse(Integer.MAX_VALUE) << 20);
    }

    /** If this throws, the row has not been added. */
    void add(@Nullable Object[] row) throws IOException, SQLException {
        if (buffered >= Math.min(BUFFERED_CHARACTERS, largest / 4)) {
            makeRoom();
        }
        String partition = encoder.partition(row);
        CharSequence line = encoder.line(row);
        Piece piece = open.get(partition);
        if (piece == null) {
            piece = new Piece(partition, workspace.scratch().newPath());
            piece.buffered.append(encoder.header());
            open.put(partition, piece);
        }
        if (line.length() < BUFFERED_CHARACTERS) {
            piece.buffered.append(line);
        } else {
            flush();
            write(piece, line);
        }
        buffered += line.length();
    }

    private void makeRoom() throws IOException {
        flush();
        // One more flush must not take an object past the largest size.
        long target = Math.min(
                largest - Math.min(4L * BUFFERED_CHARACTERS, largest / 2), Math.max(SMALLEST_OBJECT, total / GROWTH));
        for (Piece piece : List.copyOf(open.values())) {
            if (piece.size >= target) {
                send(piece);
            }
        }
        while (onDisk > workspace.scratchBytes() / 2) {
            send(Collections.max(open.values(), Comparator.comparingLong(piece -> piece.size)));
        }
    }

    private void flush() throws IOException {
        if (broken != null) {
            throw broken;
        }
        for (Piece piece : open.values()) {
            if (!piece.buffered.isEmpty()) {
                write(piece, piece.buffered);
                piece.buffered = new StringBuilder(open.size() == 1 ? piece.buffered.length() : 0);
            }
        }
        buffered = 0;
    }

    /** A slice at a time, since encoding copies the text twice. */
    private void write(Piece piece, CharSequence lines) throws IOException {
        try (OutputStream file =
                Files.newOutputStream(piece.file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (int from = 0; from < lines.length(); ) {
                int to = Math.min(lines.length(), from + 2 * BUFFERED_CHARACTERS);
                to += to < lines.length() && Character.isLowSurrogate(lines.charAt(to)) ? 1 : 0;
                byte[] bytes = encoder.bytes(lines.subSequence(from, to));
                file.write(bytes);
                piece.size += bytes.length;
                onDisk += bytes.length;
                total += bytes.length;
                from = to;
            }
        } catch (IOException e) {
            broken = new IOException("Cannot keep rows in a temporary file. Check the space under java.io.tmpdir.", e);
            throw broken;
        }
    }

    private void send(Piece piece) throws IOException {
        awaitUploads(transfers.workers());
        String key = changes.newStagingKey(table.folder());
        uploads.add(new Upload(piece, key, transfers.start(() -> upload(piece, key))));
        open.remove(piece.partition);
        onDisk -= piece.size;
    }

    private long upload(Piece piece, String key) throws IOException, SQLException {
        Path packed = piece.file;
        try {
            packed = packer.pack(piece.file, piece.partition);
            long size = Files.size(packed);
            store.put(key, packed);
            if (closed) {
                store.delete(List.of(key));
            }
            return size;
        } finally {
            Scratch.remove(piece.file);
            Scratch.remove(packed);
        }
    }

    /** An upload that failed stays first in line, so that the transaction cannot commit without it. */
    void awaitUploads(int mayRemain) throws IOException {
        while (uploads.size() > mayRemain) {
            Upload first = uploads.element();
            changes.add(
                    table.folder(),
                    first.piece().partition,
                    packer.extension(),
                    transfers.await(first.size()),
                    first.stagedAt());
            uploads.remove();
        }
    }

    /** Afterwards every row is in an object of the transaction's. */
    void seal() throws IOException {
        flush();
        for (Piece piece : List.copyOf(open.values())) {
            send(piece);
        }
        awaitUploads(0);
    }

    /** Drops whatever has not been sealed. */
    @Override
    public void close() {
        closed = true;
        transfers.windDown();
        Stream.concat(open.values().stream(), uploads.stream().map(Upload::piece))
                .forEach(piece -> Scratch.remove(piece.file));
    }
}
