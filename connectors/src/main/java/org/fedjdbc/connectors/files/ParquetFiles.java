package org.fedjdbc.connectors.files;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.fedjdbc.connectors.files.store.ObjectChanged;
import org.fedjdbc.connectors.files.store.ObjectStore;
import org.fedjdbc.connectors.files.store.Scratch;
import org.fedjdbc.connectors.files.store.StoredObject;
import org.fedjdbc.connectors.files.store.Transfers;

/** Brings Parquet objects to where DuckDB can read them, within the room that a query has for that. */
final class ParquetFiles implements AutoCloseable {
    private static final int RANGE = 1 << 20;

    private record Range(StoredObject object, Path file, long offset) {}

    private final ObjectStore store;
    private final Workspace workspace;
    private final BooleanSupplier stopped;
    private final List<Path> copies = new ArrayList<>();
    private final List<StoredObject> inPlace = new ArrayList<>();

    ParquetFiles(ObjectStore store, Workspace workspace, BooleanSupplier stopped) {
        this.store = store;
        this.workspace = workspace;
        this.stopped = stopped;
    }

    /** The local folder that DuckDB needs for a table, if any. */
    static Set<Path> folders(FileTable table, ObjectStore store) throws IOException {
        Path folder = store.file(table.folder()).filter(Files::isDirectory).orElse(null);
        return folder == null || !table.isParquet() ? Set.of() : Set.of(folder.toRealPath());
    }

    /** Nothing for a file that may be moved, that a link leads to from outside, or whose path DuckDB takes for a pattern. */
    private Optional<Path> inPlace(FileTable table, StoredObject object) throws IOException {
        Path file = object.stagedAt() == null ? store.file(object.key()).orElse(null) : null;
        if (file == null) {
            return Optional.empty();
        }
        try {
            Path real = file.toRealPath();
            boolean reachable = folders(table, store).stream().anyMatch(real::startsWith)
                    && !real.toString().matches("(?s).*[*?\\[].*");
            return reachable ? Optional.of(real) : Optional.empty();
        } catch (NoSuchFileException e) {
            throw new ObjectChanged(object.key());
        }
    }

    Duck newDuck(FileTable table) throws IOException, SQLException {
        return new Duck(workspace, folders(table, store));
    }

    /** The bytes that {@link #fetch} would add to the scratch folder. */
    long toCopy(FileTable table, List<Part> parts) throws IOException {
        long bytes = 0;
        for (Part part : parts) {
            bytes += inPlace(table, part.object()).isPresent()
                    ? 0
                    : part.object().size();
        }
        return bytes;
    }

    /** A file for each part. Their ranges download side by side. */
    List<Path> fetch(FileTable table, List<Part> parts) throws IOException {
        List<Path> files = new ArrayList<>();
        List<Range> ranges = new ArrayList<>();
        for (Part part : parts) {
            StoredObject object = part.object();
            Path file = inPlace(table, object).orElse(null);
            if (file == null) {
                file = Files.createFile(workspace.scratch().newPath());
                copies.add(file);
                for (long offset = 0; offset < object.size(); offset += RANGE) {
                    ranges.add(new Range(object, file, offset));
                }
            } else {
                inPlace.add(object);
            }
            files.add(file);
        }
        try (Transfers transfers = new Transfers(table.workers(), stopped)) {
            transfers.forEach(ranges, this::copy);
        }
        return files;
    }

    private void copy(Range range) throws IOException {
        byte[] bytes = new byte[(int) Math.min(RANGE, range.object().size() - range.offset())];
        range.object().read(store, range.offset(), bytes, 0, bytes.length);
        try (FileChannel file = FileChannel.open(range.file(), StandardOpenOption.WRITE)) {
            Channels.newOutputStream(file.position(range.offset())).write(bytes);
        }
    }

    /** DuckDB would not notice that a file which it reads in place is rewritten. */
    void requireUnchanged() throws IOException {
        for (StoredObject object : inPlace) {
            if (store.find(object.key()).filter(object::isSameAs).isEmpty()) {
                throw new ObjectChanged(store.locate(object.key()));
            }
        }
    }

    /** Removes the copies. More may be fetched afterwards. */
    @Override
    public void close() {
        copies.forEach(Scratch::remove);
        copies.clear();
        inPlace.clear();
    }
}
