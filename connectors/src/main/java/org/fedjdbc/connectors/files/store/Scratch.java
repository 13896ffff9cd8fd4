package org.fedjdbc.connectors.files.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A temporary folder that only this user can enter. One that a killed process left behind is removed by the next. */
public final class Scratch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scratch.class);
    private static final Pattern NAME = Pattern.compile("fedjdbc-files-(\\d{1,18})-\\d+");
    private static final String LOCK = "lock";
    private static final AtomicBoolean SWEPT = new AtomicBoolean();

    private final Path folder;
    private final FileChannel lock;
    private final AtomicLong count = new AtomicLong();

    public Scratch() throws IOException {
        this.folder = Files.createTempDirectory(
                        "fedjdbc-files-" + ProcessHandle.current().pid() + "-")
                .toRealPath();
        this.lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        if (!SWEPT.getAndSet(true)) {
            sweep(requireNonNull(folder.getParent()));
        }
    }

    public Path folder() {
        return folder;
    }

    public Path newPath() {
        return folder.resolve(Long.toString(count.incrementAndGet()));
    }

    private static void sweep(Path parent) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent, "fedjdbc-files-*")) {
            for (Path entry : entries) {
                Matcher name = NAME.matcher(entry.getFileName().toString());
                if (name.matches()
                        && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()
                        && isAbandoned(entry)) {
                    remove(entry);
                }
            }
        }
    }

    /** A process in another container is not seen by its id, but still holds its lock. */
    private static boolean isAbandoned(Path folder) {
        try (FileChannel file =
                        FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
                FileLock held = file.tryLock()) {
            return held != null && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException anotherUsers) {
            return false;
        }
    }

    /** Removes a file or a folder, as far as it can. */
    public static void remove(Path path) {
        try (Stream<Path> all = Files.walk(path)) {
            for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(each);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.trace("Could not remove {}", path, e);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
        remove(folder);
    }
}
