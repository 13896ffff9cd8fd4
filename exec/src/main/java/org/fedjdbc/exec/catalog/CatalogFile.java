package org.fedjdbc.exec.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Catalog.Source;
import org.fedjdbc.catalog.CatalogException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A catalog file as it changes, and the last version of it that was good. There is one for each file in the JVM. */
public final class CatalogFile {
    private record Stamp(
            FileTime modified, long size, @Nullable Object identity) {}

    /**
     * The file at one moment: its text, or else why that cannot be had.
     *
     * @param doubtedAt when to read it once more although its stamp is the same; zero for never
     */
    public record Version(
            @Nullable Source source,
            String failure,
            @Nullable Stamp stamp,
            long doubtedAt) {
        public Source require() {
            if (source == null) {
                throw new CatalogException(failure);
            }
            return source;
        }

        public boolean hasSameContent(Version other) {
            return Objects.equals(source, other.source) && failure.equals(other.failure);
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(CatalogFile.class);
    private static final Cache<String, CatalogFile> FILES =
            Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

    /** Some file systems cannot tell apart two edits that are closer than this. */
    private static final long STAMP_MILLIS = 2000;

    /** A file that was changed more recently than this may be only half written. */
    private static final long QUIET_MILLIS = 20;

    private static final long NANOS_PER_LOOK = 1_000_000;
    private static final long LOOKS_IN_A_BURST = 1000;

    private final String location;
    private final @Nullable Path path;
    private volatile @Nullable Version latest;
    private volatile @Nullable Source good;
    private @Nullable Version reported;
    private volatile long looksSpentUntil = System.nanoTime() - LOOKS_IN_A_BURST * NANOS_PER_LOOK;

    private CatalogFile(String location, @Nullable Path path) {
        this.location = location;
        this.path = path;
    }

    /** A resource is read for each connection, since each may have its own class loader. */
    public static CatalogFile at(String location) {
        return location.startsWith("classpath:")
                ? new CatalogFile(location, null)
                : FILES.get(location, absent -> new CatalogFile(location, Path.of(location)));
    }

    public Optional<Path> path() {
        return Optional.ofNullable(path);
    }

    /** Costs one look at the file's attributes, unless it has changed. */
    public Version latest() {
        Version known = latest;
        return known != null && isCurrent(known) ? known : reread();
    }

    /** The same, but under a flood of statements up to a millisecond old, since a look costs as much as the rest of the driver. */
    public Version recent() {
        Version known = latest;
        long now = System.nanoTime();
        long unspent = now - looksSpentUntil;
        if (known != null && unspent < NANOS_PER_LOOK) {
            return known;
        }
        looksSpentUntil = now - Math.min(unspent, LOOKS_IN_A_BURST * NANOS_PER_LOOK) + NANOS_PER_LOOK;
        return latest();
    }

    private boolean isCurrent(Version version) {
        return Objects.equals(version.stamp(), stamp())
                && (version.doubtedAt() == 0 || System.currentTimeMillis() < version.doubtedAt());
    }

    private synchronized Version reread() {
        Version known = latest;
        return known != null && isCurrent(known) ? known : read(good != null);
    }

    /** @param wary whether someone else may be in the middle of saving the file */
    public synchronized Version read(boolean wary) {
        Stamp stamp = stamp();
        for (int waits = 0; wary && waits < 10 && isYoungerThan(stamp, QUIET_MILLIS); waits++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(QUIET_MILLIS));
            stamp = stamp();
        }
        long doubtedAt = isYoungerThan(stamp, STAMP_MILLIS) ? System.currentTimeMillis() + STAMP_MILLIS : 0;
        Version known = latest;
        Version version;
        try {
            Source source = Catalog.read(location);
            // Saving often starts by emptying the file, and an empty catalog would uncover every hidden home table.
            boolean unfinished = wary && source.text().isEmpty() && doubtedAt != 0;
            version = known != null && (unfinished || source.equals(known.source()))
                    ? new Version(known.source(), known.failure(), stamp, doubtedAt)
                    : new Version(source, "", stamp, doubtedAt);
        } catch (CatalogException e) {
            // Its permissions can be mended without a change to its stamp.
            version =
                    new Version(null, String.valueOf(e.getMessage()), stamp, System.currentTimeMillis() + STAMP_MILLIS);
        }
        latest = version;
        return version;
    }

    private static boolean isYoungerThan(@Nullable Stamp stamp, long millis) {
        return stamp != null
                && Math.abs(System.currentTimeMillis() - stamp.modified().toMillis()) < millis;
    }

    private @Nullable Stamp stamp() {
        if (path == null) {
            return null;
        }
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            return new Stamp(attributes.lastModifiedTime(), attributes.size(), attributes.fileKey());
        } catch (IOException e) {
            return null;
        }
    }

    public Optional<Source> lastGood() {
        return Optional.ofNullable(good);
    }

    public void accept(Source source) {
        good = source;
    }

    /** Logs each broken version once, however many connections meet it. */
    public synchronized void reject(Version version, CatalogException mistake) {
        if (reported == null || !reported.hasSameContent(version)) {
            reported = version;
            LOG.error("The changed catalog file is not used, and the last good one stays. {}", mistake.getMessage());
        }
    }
}
