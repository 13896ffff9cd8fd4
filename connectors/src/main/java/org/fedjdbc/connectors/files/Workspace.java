package org.fedjdbc.connectors.files;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.files.store.Scratch;
import org.jspecify.annotations.Nullable;

/** One connection's scratch folder and DuckDB, each made when it is first needed. */
final class Workspace implements AutoCloseable {
    private static final int DEFAULT_SCRATCH_MB = 2048;
    private static final int DEFAULT_MEMORY_MB = 1024;

    private final Options options;
    private final ScanFunction function = new ScanFunction();
    private @Nullable Scratch scratch;
    private @Nullable Duck duck;
    private boolean closed;

    Workspace(Server server) {
        this.options = server.options();
    }

    long scratchBytes() {
        return (long) options.number("scratch_mb").orElse(DEFAULT_SCRATCH_MB) << 20;
    }

    int memoryMegabytes() {
        return options.number("memory_mb").orElse(DEFAULT_MEMORY_MB);
    }

    ScanFunction function() {
        return function;
    }

    synchronized Scratch scratch() throws IOException {
        if (closed) {
            throw new IOException("The connection is closed.");
        }
        scratch = scratch != null ? scratch : new Scratch();
        return scratch;
    }

    /** What DuckDB may reach cannot be widened, so a new folder takes a new DuckDB. No query may be open then. */
    synchronized Duck duck(Set<Path> folders) throws IOException, SQLException {
        if (duck == null || !duck.folders().containsAll(folders)) {
            Set<Path> all = new HashSet<>(folders);
            if (duck != null) {
                all.addAll(duck.folders());
                duck.close();
                duck = null;
            }
            duck = new Duck(this, all);
        }
        return duck;
    }

    @Override
    public void close() throws SQLException, IOException {
        synchronized (this) {
            closed = true;
        }
        try (Scratch folder = scratch;
                Duck engine = duck) {
            scratch = null;
            duck = null;
        }
    }
}
