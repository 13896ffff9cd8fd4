package org.fedjdbc.exec.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.CatalogException;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.FactCache;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.pool.Borrower;
import org.fedjdbc.exec.pool.ConnectionPools;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.schema.Selection;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.bind.ForeignNames;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the servers have told one login about imported and linked tables, for all its connections. Which tables an
 * import brings is asked on first use. After that it is asked again in the background, so that no statement on home
 * tables waits for a server twice.
 */
public final class Imports {
    /** @param from null for a link */
    public record Key(Server server, @Nullable Location from, List<Name> name) {}

    /** @param ddl what the table was made from */
    record Described(String ddl, Table table, long readAt) {}

    private record Listing(Selection selection, HomeDialect home, long readAt) {}

    /** @param grace ends when statements on home tables have waited long enough */
    private record FirstListing(
            CompletableFuture<?> run, CompletableFuture<?> grace, long startedAt, HomeDialect home) {}

    private static final Logger LOG = LoggerFactory.getLogger(Imports.class);
    private static final long LIFETIME = FactCache.LIFETIME.toNanos();
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration GRACE = Duration.ofSeconds(2);
    private static final Duration PAUSE = Duration.ofSeconds(5);

    private final ConnectionPools pools;
    private final Map<SchemaImport, Listing> listings = new ConcurrentHashMap<>();
    private final Map<SchemaImport, FirstListing> firstListings = new ConcurrentHashMap<>();
    private final Cache<Key, Described> described =
            Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();
    private final AtomicInteger generation = new AtomicInteger();
    private final AtomicBoolean refreshing = new AtomicBoolean();
    private volatile ForeignNames names = new ForeignNames(List.of());
    private volatile List<SchemaImport> unlisted;
    private volatile long refreshAt = System.nanoTime() + LIFETIME;
    private volatile long doubtedAt = System.nanoTime();

    Imports(Catalog catalog, ConnectionPools pools) {
        this.pools = pools;
        this.unlisted = catalog.imports().stream()
                .filter(from -> from.limitTo().isEmpty())
                .toList();
    }

    /** Changes whenever a name may have come to mean something else. */
    public int generation() {
        if (System.nanoTime() - refreshAt >= 0 && !listings.isEmpty() && refreshing.compareAndSet(false, true)) {
            refreshAt = System.nanoTime() + LIFETIME;
            Background.workers().execute(this::refresh);
        }
        if (!unlisted.isEmpty()) {
            firstListings.forEach((from, last) -> {
                if (unlisted.contains(from) && last.run().isDone()) {
                    listSoon(from, last.home());
                }
            });
        }
        return generation.get();
    }

    /** Those that could bring a table of any name. */
    public List<SchemaImport> unlisted() {
        return unlisted;
    }

    public boolean mayBeNamedIn(String sql) {
        return names.mayOccurIn(sql);
    }

    public Optional<Selection> selection(SchemaImport from) {
        return Optional.ofNullable(listings.get(from)).map(Listing::selection);
    }

    public synchronized void listed(SchemaImport from, Selection selection, HomeDialect home) {
        Listing before = listings.put(from, new Listing(selection, home, System.nanoTime()));
        if (before == null || !before.selection().equals(selection)) {
            names = new ForeignNames(listings.values().stream()
                    .flatMap(listing -> listing.selection().remoteNames().keySet().stream())
                    .toList());
            unlisted = unlisted.stream().filter(other -> !other.equals(from)).toList();
            generation.incrementAndGet();
        }
    }

    private void refresh() {
        try {
            listings.forEach((from, listing) -> list(from, listing.home()));
        } finally {
            refreshing.set(false);
        }
    }

    private void list(SchemaImport from, HomeDialect home) {
        try (Link link = new Link(from.server(), pools, Borrower.ordinary())) {
            listed(from, link.use(PATIENCE, connection -> Selection.read(from, connection, home)), home);
        } catch (SQLException | CatalogException e) {
            LOG.warn("The import at {} keeps the tables that it had. {}", from.location(), e.getMessage());
        }
    }

    /** Has the server asked in the background, and says whether it has answered. Only the first attempt is waited for, and not long. */
    public boolean listSoon(SchemaImport from, HomeDialect home) {
        FirstListing attempt = firstListings.compute(from, (same, last) -> {
            if (last != null && (!last.run().isDone() || System.nanoTime() - last.startedAt() < PAUSE.toNanos())) {
                return last;
            }
            CompletableFuture<?> run = CompletableFuture.runAsync(() -> list(from, home), Background.workers());
            return new FirstListing(
                    run,
                    last != null
                            ? last.grace()
                            : run.thenApply(done -> true)
                                    .completeOnTimeout(false, GRACE.toMillis(), TimeUnit.MILLISECONDS),
                    System.nanoTime(),
                    home);
        });
        attempt.grace().join();
        return listings.containsKey(from);
    }

    public Optional<Table> current(Key key) {
        return Optional.ofNullable(described.getIfPresent(key))
                .filter(known -> System.nanoTime() - known.readAt() < LIFETIME && known.readAt() - doubtedAt > 0)
                .map(Described::table);
    }

    /** A table that has not changed stays the same object, and so keeps its plans. */
    public Table described(Key key, String ddl, Jdbc.Work<Table> resolve) throws SQLException {
        Described before = described.getIfPresent(key);
        boolean same = before != null && before.ddl().equals(ddl);
        Table table = before != null && same ? before.table() : resolve.run();
        described.put(key, new Described(ddl, table, System.nanoTime()));
        if (before != null && !same) {
            generation.incrementAndGet();
        }
        return table;
    }

    /** Has each table described again when it is next used. */
    void doubtTables() {
        doubtedAt = System.nanoTime();
    }

    /** Has the servers asked soon which tables they have, but not more than once a second. */
    public void doubtListings() {
        listings.values().stream()
                .mapToLong(listing -> listing.readAt() + TimeUnit.SECONDS.toNanos(1))
                .max()
                .ifPresent(soon -> refreshAt = soon);
        generation();
    }
}
