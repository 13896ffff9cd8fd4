package org.fedjdbc.exec.recovery;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.CatalogException;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.pool.StandingLinks;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.TwoPhase;

/** Finishes prepared branches as their transactions were decided, and prunes the decisions. It is safe beside live applications. */
public final class Recovery {
    public record Report(List<String> done, List<String> unfinished) {}

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** A branch that is gone after this long belonged to a healthy commit. */
    static final Duration SETTLING = Duration.ofMillis(100);

    /** Listing folders is dear. It is done this often, and only for a while after somebody has renewed a lease. */
    private static final Duration BETWEEN_LISTINGS = Duration.ofSeconds(5);

    private static final Duration AFTER_RENEWAL = Duration.ofMinutes(1);

    private final Catalog catalog;
    private final List<Server> servers;
    private final List<Server> deciders;
    private final Map<DecisionKeeper, HomeBranches> homeBranches;
    private final List<DecisionKeeper> keepers;
    private final StandingLinks links;

    /** The servers and keepers that an earlier pass is still waiting for. */
    private final Set<Object> busy = ConcurrentHashMap.newKeySet();

    /** Those after the first get a table only when the catalog changes. */
    private final Set<DecisionKeeper> withoutTable = ConcurrentHashMap.newKeySet();

    private final Map<Server, Long> lastFoundClean = new ConcurrentHashMap<>();
    private volatile boolean foundOwners;
    private volatile Set<String> knownLeases = Set.of();
    private volatile long lastRenewal = System.nanoTime();

    /**
     * @param servers those that can have branches
     * @param deciders those that can commit last
     */
    Recovery(
            Catalog catalog,
            List<Server> servers,
            List<Server> deciders,
            List<DecisionKeeper> keepers,
            StandingLinks links) {
        this.catalog = catalog;
        this.servers = servers;
        this.keepers = keepers;
        this.links = links;
        this.deciders = deciders;
        this.homeBranches = keepers.stream()
                .collect(Collectors.toMap(keeper -> keeper, keeper -> new HomeBranches(keeper, deciders, links)));
    }

    HomeBranches homeBranches(DecisionKeeper keeper) {
        return requireNonNull(homeBranches.get(keeper));
    }

    /** Whether the last pass found that somebody commits through these tables. */
    boolean hasFoundOwners() {
        return foundOwners;
    }

    /** Has the next pass list the folders too. */
    void lookEverywhere() {
        lastFoundClean.clear();
    }

    /** @param thorough whether to leave nothing out, and to report the branches that belong elsewhere */
    Report run(boolean thorough) {
        Pass pass = new Pass(thorough);
        pass.run();
        return pass.report;
    }

    @FunctionalInterface
    private interface Task<T> {
        void run(T subject) throws SQLException;
    }

    private final class Pass {
        private final boolean thorough;
        private final Report report = new Report(new CopyOnWriteArrayList<>(), new CopyOnWriteArrayList<>());
        private final List<Decisions> tables = new CopyOnWriteArrayList<>();
        private final Set<String> examined = ConcurrentHashMap.newKeySet();
        private final Set<Branch> left = ConcurrentHashMap.newKeySet();
        /** Why a server would not end a branch whose outcome is known. */
        private final Map<Branch, String> refusals = new ConcurrentHashMap<>();

        Pass(boolean thorough) {
            this.thorough = thorough;
        }

        void run() {
            // Read before the branches are listed: a decision is visible only once all its branches are prepared.
            forEach(
                    keepers.stream()
                            .filter(each -> thorough || !withoutTable.contains(each))
                            .toList(),
                    keeper -> "The decisions in %s were not read".formatted(keeper),
                    this::read);
            boolean inUse = tables.stream().anyMatch(Decisions::isInUse);
            foundOwners = inUse;
            if (!thorough && !inUse) {
                return;
            }
            forEach(
                    tables.stream()
                            .filter(Decisions::hasDeciders)
                            .map(table -> homeBranches(table.keeper()))
                            .distinct()
                            .toList(),
                    home -> "The prepared transactions of %s were not examined".formatted(home),
                    home -> left.addAll(home.recover(report)));
            Map<Boolean, List<Server>> byKind = servers.stream()
                    .collect(Collectors.partitioningBy(
                            server -> Connector.remoteOf(server).hasSessions()));
            examine(requireNonNull(byKind.get(true)));
            noteRenewals();
            List<Server> folders = requireNonNull(byKind.get(false));
            List<Server> due =
                    folders.stream().filter(server -> thorough || isDue(server)).toList();
            examine(due);
            if (tables.stream().anyMatch(Decisions::hasLastCommits)) {
                forEach(
                        deciders,
                        server -> "The decisions on server \"%s\" were not pruned".formatted(server),
                        this::pruneDecider);
            }

            boolean complete =
                    due.size() == folders.size() && report.unfinished().isEmpty();
            forEach(
                    tables,
                    table -> "The decisions in %s were not pruned".formatted(table),
                    table -> prune(table, complete));
        }

        private boolean isDue(Server server) {
            Long last = lastFoundClean.get(server);
            return last == null
                    || (System.nanoTime() - last > BETWEEN_LISTINGS.toNanos()
                            && last - lastRenewal < AFTER_RENEWAL.toNanos());
        }

        private void noteRenewals() {
            Set<String> leases = tables.stream().flatMap(Decisions::leaseIds).collect(Collectors.toSet());
            if (!knownLeases.containsAll(leases)) {
                lastRenewal = System.nanoTime();
            }
            knownLeases = leases;
        }

        /** At the same time, so that a dead server delays only itself. */
        private <T> void forEach(List<T> subjects, Function<T, String> failure, Task<T> task) {
            subjects.stream()
                    .map(subject -> CompletableFuture.runAsync(
                            () -> {
                                boolean first = busy.add(subject);
                                try {
                                    if (first || thorough) {
                                        task.run(subject);
                                    } else {
                                        report.unfinished().add(failure.apply(subject) + ": It is slow to answer.");
                                    }
                                } catch (SQLException | CatalogException e) {
                                    report.unfinished().add(failure.apply(subject) + ": " + e.getMessage());
                                } catch (RuntimeException e) {
                                    report.unfinished()
                                            .add(failure.apply(subject) + ": "
                                                    + e.getClass().getName());
                                } finally {
                                    if (first) {
                                        busy.remove(subject);
                                    }
                                }
                            },
                            Background.workers()))
                    .toList()
                    .forEach(CompletableFuture::join);
        }

        private void read(DecisionKeeper keeper) throws SQLException {
            List<Decisions> found = Decisions.read(keeper);
            found.forEach(Decisions::bindOldOwners);
            tables.addAll(found);
            if (found.isEmpty() && keeper != keepers.get(0)) {
                withoutTable.add(keeper);
            }
        }

        private void examine(List<Server> some) {
            forEach(some, server -> "Server \"%s\" was not examined".formatted(server), server -> {
                lastFoundClean.remove(server);
                try (Link link = links.to(server)) {
                    examined.addAll(link.use(PATIENCE, connection -> examine(server, link, connection)));
                }
            });
        }

        /** Returns the names of the places that it has seen all branches of. */
        private List<String> examine(Server server, Link link, Connection connection) throws SQLException {
            TwoPhase product = link.remote().twoPhase().orElseThrow();
            if (product.isStandby(connection)) {
                return List.of();
            }
            List<String> places = new ArrayList<>(Branch.fingerprints(link));
            places.addAll(product.search(connection, catalog.tablesOn(server)));
            List<Branch> branches = new ArrayList<>(Branch.preparedOn(product, connection));
            if (!thorough) {
                branches.stream().filter(branch -> deciderOf(branch).isEmpty()).forEach(left::add);
                branches.removeIf(branch -> deciderOf(branch).isEmpty());
            }
            if (!branches.isEmpty()) {
                LockSupport.parkNanos(SETTLING.toNanos());
                branches.retainAll(Branch.preparedOn(product, connection));
                branches.removeIf(branch -> Jdbc.attempt("finish a branch", () -> finish(branch, link, connection)));
            }
            if (!branches.isEmpty()) {
                // Its own connection may have been finishing it, or be gone without the server having noticed yet.
                branches.retainAll(Branch.preparedOn(product, connection));
                branches.forEach(branch -> report.unfinished().add(complaint(branch, server)));
            }
            left.addAll(branches);
            link.counters().foundInDoubt(branches.size());
            if (branches.isEmpty()) {
                lastFoundClean.put(server, System.nanoTime());
            }
            return places;
        }

        private Optional<Decisions> deciderOf(Branch branch) {
            return tables.stream().filter(table -> table.decides(branch)).findFirst();
        }

        private void finish(Branch branch, Link link, Connection connection) throws SQLException {
            boolean commit = deciderOf(branch).orElseThrow().hasCommitted(branch);
            TwoPhase product = link.remote().twoPhase().orElseThrow();
            try {
                product.finish(connection, branch.toString(), commit);
            } catch (SQLException e) {
                product.rightToFinish(e).ifPresent(remedy -> refusals.put(branch, e.getMessage() + " " + remedy));
                throw e;
            }
            report.done()
                    .add("%s %s on server \"%s\"."
                            .formatted(commit ? "Committed" : "Rolled back", branch, link.server()));
        }

        private String complaint(Branch branch, Server server) {
            String subject = "%s on server \"%s\" ".formatted(branch, server);
            if (refusals.containsKey(branch)) {
                return subject + "could not be ended: " + refusals.get(branch);
            } else if (deciderOf(branch).isPresent()) {
                return subject + "is still in use.";
            }
            return subject
                    + "is prepared, and only the home that began it may end it. This is another home, or a copy of that one. "
                    + (tables.stream().anyMatch(table -> table.records(branch))
                            ? "The copy shows it as committed."
                            : "Run fed recover there.");
        }

        /** The home's rows say which of the server's can go, so they stay until that is done. */
        private void pruneDecider(Server server) throws SQLException {
            try (Link link = links.to(server)) {
                link.use(PATIENCE, connection -> {
                    for (LastDecisions decider : LastDecisions.on(connection, link.remote())) {
                        for (Decisions table : tables) {
                            List<String> needless = table.takenOverFrom(decider);
                            if (!needless.isEmpty()) {
                                decider.remove(connection, needless);
                            }
                        }
                        examined.add(decider.place());
                    }
                    return connection;
                });
            }
        }

        private void prune(Decisions table, boolean complete) throws SQLException {
            int removed = table.prune(examined, left, complete);
            if (removed > 0) {
                report.done().add("Removed the decisions of finished transactions: " + removed + ".");
            }
            int kept = table.reachingBeyond(examined).size();
            if (thorough && complete && kept > 0) {
                report.done()
                        .add("Kept in %s the decisions that name a server which this catalog does not reach: %d."
                                .formatted(table, kept));
            }
        }
    }
}
