package org.fedjdbc.exec.recovery;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.pool.ConnectionPools;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.pool.StandingLinks;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a federation's commit decisions are kept, and when what crashes have left behind is cleared up. They are kept
 * in the home or, if that is embedded and so does not outlive a crash, on the catalog's first server that can.
 */
public final class Coordinator {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);

    /** Between two looks for what other instances have left behind. */
    private static final Duration INTERVAL = Duration.ofSeconds(3);

    private static final Duration SOON = Duration.ofMillis(100);

    /** How often unfinished work is tried again in quick succession, and once no connection is open. */
    private static final int RETRIES = 8;

    private final StandingLinks links;
    private final List<DecisionKeeper> keepers;
    private final @Nullable Lease lease;
    private final Recovery recovery;
    private final boolean atHome;
    private final boolean watchful;

    private int sessions;
    private int requests;
    private int retriesLeft;
    private boolean unfinished;
    private boolean askedByUser;
    private long lastPass = System.nanoTime() - INTERVAL.toNanos();
    private @Nullable ScheduledFuture<?> nextPass;

    /** @param connectHome opens a connection of its own to the home */
    public Coordinator(
            Catalog catalog, String login, ConnectionPools pools, Home home, Jdbc.Work<Connection> connectHome) {
        List<Server> mapped = catalog.servers().stream()
                .filter(server -> catalog.mapping(server, login).isPresent())
                .toList();
        List<Server> servers = mapped.stream()
                .filter(server -> Connector.remoteOf(server).twoPhase().isPresent())
                .toList();
        List<Server> deciders = mapped.stream()
                .filter(server -> Connector.remoteOf(server).lastResource().isPresent())
                .toList();
        this.links = new StandingLinks(pools, this::isWanted);
        this.atHome = home.decisionStore().isPresent();
        this.keepers = atHome
                ? List.of(new DecisionKeeper.AtHome(connectHome, home, this::isWanted))
                : servers.stream()
                        .filter(each -> Connector.of(each).keepsDecisions())
                        .<DecisionKeeper>map(server -> new DecisionKeeper.OnServer(server, links))
                        .toList();
        this.lease = keepers.isEmpty() ? null : new Lease(keepers.get(0));
        this.recovery = new Recovery(catalog, servers, deciders, keepers, links);
        this.watchful = lease != null && servers.size() + deciders.size() >= (atHome ? 1 : 2);
    }

    public boolean isAtHome() {
        return atHome;
    }

    /** Nothing if no commit can span several of these databases. */
    public Optional<DecisionKeeper> keeper() {
        return watchful ? Optional.of(keepers.get(0)) : Optional.empty();
    }

    /** Nothing if there is no {@link #keeper}. */
    public Optional<HomeBranches> homeBranches() {
        return keeper().map(recovery::homeBranches);
    }

    /** For work on a server that is no part of any transaction. The caller closes it. */
    public Link linkTo(Server server) throws SQLException {
        return links.to(server);
    }

    public Branch firstBranch() {
        return lease != null ? lease.firstBranch() : Branch.first(Branch.random(16), 0);
    }

    public static SQLException refusal(String reason) {
        return SqlState.NOT_ATOMIC.exception(
                "This transaction has written to another database, and the two could not be committed together: %s. "
                                .formatted(reason)
                        + "Or use separate transactions, or accept the risk with fed.commit=best_effort.");
    }

    /** Makes sure that decisions can be recorded. */
    public Lease lease() throws SQLException {
        if (lease == null) {
            throw refusal("there is no PostgreSQL or MySQL database to record the decision in");
        }
        lease.acquire();
        return lease;
    }

    /**
     * Starts looking after the servers, until each session that has joined has left.
     *
     * @param home a new connection, if the decisions are kept there
     * @param pooled whether it goes through a pooler, which may have no second one to spare during a transaction
     */
    public void join(@Nullable Connection home, boolean pooled) throws SQLException {
        if (watchful && home != null && pooled && home.getAutoCommit()) {
            Jdbc.attempt("take a lease", () -> requireNonNull(lease).acquire(home));
        }
        boolean mayHaveWork = watchful
                && (recovery.hasFoundOwners()
                        || (!isWanted()
                                && (home == null || !keepers.get(0).tables(home).isEmpty())));
        synchronized (this) {
            sessions++;
            if (mayHaveWork) {
                // That pass runs even if the connection is closed at once.
                request(Duration.ofNanos(
                        Math.max(SOON.toNanos(), INTERVAL.toNanos() - (System.nanoTime() - lastPass))));
            } else if (watchful) {
                schedule(INTERVAL);
            }
        }
    }

    private synchronized boolean isWanted() {
        return sessions > 0 || retriesLeft > 0;
    }

    private synchronized void request(Duration delay) {
        requests++;
        retriesLeft = RETRIES;
        schedule(delay);
    }

    public void leave() {
        synchronized (this) {
            sessions--;
        }
        restIfUnwanted();
    }

    private void restIfUnwanted() {
        synchronized (this) {
            if (isWanted()) {
                return;
            }
            if (nextPass != null) {
                nextPass.cancel(false);
                nextPass = null;
            }
        }
        keepers.forEach(DecisionKeeper::rest);
        links.release();
    }

    /** After a commit of this process has left a branch behind. */
    public void recoverSoon() {
        recovery.lookEverywhere();
        request(Duration.ZERO);
    }

    /** Examines everything now, and reports also what it may not end. */
    public Recovery.Report recover() {
        synchronized (this) {
            // What the background finished would be missing from the report.
            askedByUser = true;
        }
        try {
            return recovery.run(true);
        } finally {
            synchronized (this) {
                askedByUser = false;
                retriesLeft = 0;
            }
            restIfUnwanted();
        }
    }

    private void schedule(Duration delay) {
        if (nextPass == null || nextPass.getDelay(TimeUnit.NANOSECONDS) > delay.toNanos()) {
            if (nextPass != null) {
                nextPass.cancel(false);
            }
            nextPass = Background.after(delay, this::startPass);
        }
    }

    /** Passes may overlap, so that one which waits for a dead server holds up no other server's recovery. */
    private synchronized void startPass() {
        nextPass = null;
        lastPass = System.nanoTime();
        if (sessions > 0) {
            schedule(INTERVAL);
        }
        if (!askedByUser) {
            int served = requests;
            Background.workers().execute(() -> pass(served));
        }
    }

    private void pass(int served) {
        Recovery.Report report = recovery.run(false);
        report.done().forEach(LOG::debug);
        synchronized (this) {
            if (served != requests) {
                // A later pass is on its way.
                return;
            }
            retriesLeft = report.unfinished().isEmpty() ? 0 : Math.max(0, retriesLeft - 1);
            if (retriesLeft > 0) {
                schedule(SOON.multipliedBy(1L << (RETRIES - 1 - retriesLeft)));
            } else if (!unfinished && !report.unfinished().isEmpty()) {
                LOG.warn(
                        "Recovery is incomplete. It goes on while a connection is open, or with fed recover: {}",
                        report.unfinished());
            }
            unfinished = retriesLeft == 0 && !report.unfinished().isEmpty();
        }
        restIfUnwanted();
    }
}
