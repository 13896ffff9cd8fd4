package org.fedjdbc.exec.session;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.InvalidPathException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.CatalogException;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connectors;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.StagingArea;
import org.fedjdbc.exec.spi.Styles;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.UnknownHomeDialect;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to the home, with its connections to remote servers. */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final LiveCatalog catalog;
    private final Connection connection;
    private final @Nullable Home home;
    private final Transaction transaction;
    private final Borrower borrower = Borrower.ordinary();
    private final LastKey lastKey = new LastKey(this);
    private final LastCounts lastCounts = new LastCounts(this);
    private final AtomicReference<@Nullable Coordinator> joined = new AtomicReference<>();
    private final Map<Server, RemoteSession> remotes = new ConcurrentHashMap<>();
    private final List<String> cleanup = new ArrayList<>();
    private volatile Federation federation;
    private final LongAdder rowsFetched = new LongAdder();
    private @Nullable Imports imports;

    /** Counts the changes to the catalog and to the session's settings. */
    private int changes;

    private @Nullable String login;
    private @Nullable FactCache factCache;
    private Grammar grammar = Grammar.EXTENDED;
    private boolean settingsChangedInTransaction;
    private boolean definitionsChangedInTransaction;
    private boolean hasOwnTables;
    private boolean pooled;
    private Styles styles = Styles.UTC;
    private long stylesReadIn;
    private volatile @Nullable Execution running;
    private volatile Duration networkTimeout = Duration.ZERO;

    private Session(CatalogFile file, CatalogFile.Version seen, Federation federation, @Nullable Home home)
            throws SQLException {
        this.catalog = new LiveCatalog(this, file, seen);
        this.federation = federation;
        this.connection = federation.connectHome();
        this.home = home;
        this.transaction = new Transaction(this, connection);
    }

    public static Session open(String homeUrl, Properties homeProperties, Settings settings) throws SQLException {
        return checked(() -> {
            CatalogFile file = CatalogFile.at(settings.catalogLocation());
            CatalogFile.Version latest = file.latest();
            Function<Catalog.Source, Federation> federate =
                    source -> Federation.of(source, settings, homeUrl, homeProperties);
            Home home = Connectors.installed()
                    .forUrl(homeUrl)
                    .home(homeUrl, homeProperties)
                    .orElse(null);
            try {
                return new Session(file, latest, federate.apply(latest.require()), home).start();
            } catch (CatalogException e) {
                Catalog.Source good = file.lastGood()
                        .filter(source -> !source.equals(latest.source()))
                        .orElseThrow(() -> e);
                file.reject(latest, e);
                return new Session(file, latest, federate.apply(good), home).start();
            }
        });
    }

    private Session start() throws SQLException {
        try {
            if (home != null) {
                pooled = home.adaptToPooler(connection);
                // The home's driver reports its socketTimeout so.
                Jdbc.attempt(
                        "read the network timeout",
                        () -> networkTimeout = Duration.ofMillis(connection.getNetworkTimeout()));
            }
            catalog.adopt(federation.source());
            // The application's first statement must be free to start the transaction.
            if (home != null && !connection.getAutoCommit()) {
                connection.rollback();
            }
            return this;
        } catch (SQLException | RuntimeException e) {
            Jdbc.attempt("close a connection", this::close);
            throw e;
        }
    }

    /** Goes over to a version of the catalog, or throws and changes nothing if the home cannot use it. */
    void adopt(Federation next) throws SQLException {
        FactCache shared = next.factCache(dialect(next.outline()));
        if (home != null) {
            shared.checkTypes(home, connection);
            Coordinator coordinator = next.coordinator(home, login());
            if (coordinator.isAtHome()) {
                join(coordinator, connection);
            } else if (next != federation) {
                leave();
            }
        }
        imports = next.catalog().imports().isEmpty() ? null : next.imports(login());
        if (next != federation) {
            federation.retire();
            closeRemotes();
        }
        federation = next;
        use(shared);
        changes++;
    }

    private void join(Coordinator coordinator, @Nullable Connection atHome) throws SQLException {
        if (joined.get() != coordinator) {
            coordinator.join(atHome, pooled);
            leave();
            joined.set(coordinator);
        }
    }

    private void leave() {
        Optional.ofNullable(joined.getAndSet(null)).ifPresent(Coordinator::leave);
    }

    /** A result that is still being read is fetched to its end first. */
    private void closeRemotes() {
        for (RemoteSession remote : remotes.values()) {
            remote.setStreamAside();
            remote.close();
        }
        remotes.clear();
    }

    /** The planner is pure and throws unchecked exceptions, which become SQL ones here. */
    public static <T> T checked(Jdbc.Work<T> work) throws SQLException {
        try {
            return work.run();
        } catch (CatalogException | InvalidPathException e) {
            throw SqlState.BAD_CONFIGURATION.exception(String.valueOf(e.getMessage()));
        } catch (Refusal e) {
            throw e.toSqlException();
        } catch (UncheckedSqlException e) {
            throw e.unwrap();
        }
    }

    public Connection connection() {
        return connection;
    }

    /** From all servers, since the connection was opened. Any thread may ask. */
    public long rowsFetched() {
        return rowsFetched.sum();
    }

    void fetched(int rows) {
        rowsFetched.add(rows);
    }

    public Federation federation() {
        return federation;
    }

    public LiveCatalog catalog() {
        return catalog;
    }

    public Transaction transaction() {
        return transaction;
    }

    public LastKey lastKey() {
        return lastKey;
    }

    public LastCounts lastCounts() {
        return lastCounts;
    }

    Borrower borrower() {
        return borrower;
    }

    Grammar grammar() {
        return grammar;
    }

    boolean isPooled() {
        return pooled;
    }

    boolean hasKnownHome() {
        return home != null;
    }

    /** Whether the transaction has failed, so that the home will answer nothing but a rollback. */
    public boolean isAborted() throws SQLException {
        return home != null && home.isAborted(connection);
    }

    public Home home() {
        if (home == null) {
            throw Refusal.unsupported(
                    "Foreign tables need PostgreSQL, MySQL, MariaDB or DuckDB as the home database. Use jdbc:fed:?fed.catalog=FILE, and declare this database's tables as foreign too.");
        }
        return home;
    }

    public FactCache factCache() throws SQLException {
        return factCache != null ? factCache : use(federation.factCache(dialect(federation.outline())));
    }

    /** For any other home, a dialect is needed only to tell which statements to refuse. */
    HomeDialect dialect(CatalogOutline outline) throws SQLException {
        return home == null ? new UnknownHomeDialect() : outline.dialect(home, connection);
    }

    private FactCache use(FactCache shared) {
        factCache = hasOwnTables ? federation.unsharedKnowledge(shared.tables()) : shared;
        grammar = shared.tables().home().grammar();
        return factCache;
    }

    /** The home session's. Offsets from UTC change only on a quarter of an hour. */
    Styles styles() throws SQLException {
        long quarter = System.currentTimeMillis() / Duration.ofMinutes(15).toMillis();
        if (quarter != stylesReadIn) {
            styles = home().styles(connection);
            stylesReadIn = quarter;
        }
        return styles;
    }

    public String login() throws SQLException {
        if (login == null) {
            login = home == null
                    ? requireNonNullElse(connection.getMetaData().getUserName(), "")
                    : home.login(connection);
        }
        return login;
    }

    Imports imports() throws SQLException {
        if (imports == null) {
            imports = federation.imports(login());
        }
        return imports;
    }

    /** While this stays the same, a statement that was the home's alone still is. */
    public long edition() {
        return ((long) changes << Integer.SIZE) + generation();
    }

    private int generation() {
        return imports == null ? 0 : imports.generation();
    }

    /** A table that the home does not know may be a new one on a server. DuckDB gives no SQLStates. */
    void doubtImports(SQLException error) {
        if (imports != null && requireNonNullElse(error.getSQLState(), "42").startsWith("42")) {
            imports.doubtListings();
        }
    }

    /** Every foreign table, imported ones too. An import whose server cannot describe it is logged and left out. */
    public List<Table> foreignTables() throws SQLException {
        return checked(() -> new ServerTables(this, Duration.ZERO)
                .all((from, error) -> LOG.warn(
                        "The tables of the import at {} cannot be listed. {}", from.location(), error.getMessage())));
    }

    public List<Command> commands(String sql) {
        return Command.in(sql, grammar);
    }

    /** Nothing if the statement belongs to the home alone. */
    public Optional<ForeignStatement> analyze(String sql) throws SQLException {
        return analyze(sql, Duration.ZERO);
    }

    /** @param timeout for a server that has to describe a table; zero for none */
    public Optional<ForeignStatement> analyze(String sql, Duration timeout) throws SQLException {
        try {
            return find(sql, timeout);
        } catch (SQLException e) {
            throw refuse(e);
        }
    }

    private Optional<ForeignStatement> find(String sql, Duration timeout) throws SQLException {
        int generation = generation();
        // The list is read before the names, so that an import that is listed meanwhile is in one or the other.
        List<SchemaImport> unlisted = imports == null ? List.of() : imports.unlisted();
        boolean named = federation.mayBeNamedIn(sql) || (imports != null && imports.mayBeNamedIn(sql));
        if ((!named && unlisted.isEmpty()) || cannotAskHome()) {
            return Optional.empty();
        }
        return checked(() -> named || unlisted.stream().anyMatch(factCache().tables()::isOnSearchPath)
                ? factCache().statement(sql, generation, new ServerTables(this, timeout))
                : Optional.empty());
    }

    /** In a failed transaction the home's settings cannot be read, so every statement is the home's for now. */
    public boolean cannotAskHome() throws SQLException {
        return factCache == null && isAborted();
    }

    /** Looks at a server's dictionary. A failure leaves the transaction alone, unless it has cost the server's part. */
    <T> T inspect(Server server, Execution execution, RemoteSession.Work<T> question) throws SQLException {
        execution.start(home().statementTimeout());
        try {
            // A catalog shows defaults in the session's styles.
            return checked(() ->
                    remote(server).inspect(execution, remote(server).in(Styles.UTC, question)));
        } catch (RemoteFailure e) {
            if (e.endsTransaction()) {
                return reporting(() -> {
                    throw e;
                });
            }
            throw e.asErrorOf(home());
        } finally {
            execution.finish();
        }
    }

    public RemoteSession remote(Server server) throws SQLException {
        RemoteSession remote = remotes.get(server);
        if (remote == null) {
            remote = new RemoteSession(server, this);
            remotes.put(server, remote);
            if (!coordinator().isAtHome()) {
                // An embedded home's decisions are on a server, which is left alone until the catalog is used.
                join(coordinator(), null);
            }
        }
        return remote;
    }

    Coordinator coordinator() throws SQLException {
        return federation.coordinator(home(), login());
    }

    public Recovery.Report recover() throws SQLException {
        return checked(() -> coordinator().recover());
    }

    public void requireWritable() throws SQLException {
        if (transaction.isReadOnly()) {
            throw new RemoteFailure(
                    Fault.READ_ONLY, "A foreign table cannot be changed in a read-only transaction.", null, false);
        }
    }

    /** @param severalSteps whether the statement takes more than one step on the server, which must stand or fall together */
    public void beforeWrite(Server server, boolean severalSteps, Execution execution) throws SQLException {
        requireWritable();
        RemoteSession remote = remote(server);
        transaction.beforeRemoteWrite(remote, execution);
        remote.noteTarget(null);
        remote.followHome();
        remote.intend(severalSteps ? RemoteSession.Need.WRITES : RemoteSession.Need.WRITE);
    }

    Collection<RemoteSession> openRemotes() {
        return remotes.values();
    }

    /** Runs a statement on foreign tables as one unit, and again if it loses a conflict while nothing else is at stake. */
    public <T> T statement(ForeignStatement statement, Execution execution, Jdbc.Work<T> work) throws SQLException {
        execution.start(home == null ? Duration.ZERO : home.statementTimeout());
        running = execution;
        try {
            return reporting(() -> {
                if (home().isAborted(connection)) {
                    Jdbc.execute(connection, "SELECT 1");
                }
                transaction.startStatement(statement, execution);
                lastCounts.before(statement);
                lastKey.before(statement.text(), List.of());
                Backoff backoff = new Backoff(federation.settings());
                while (true) {
                    try {
                        return once(statement, execution, work);
                    } catch (RemoteFailure e) {
                        if (!e.invitesRetry() || !backoff.pause()) {
                            throw e;
                        }
                        execution.retry();
                    }
                }
            });
        } finally {
            running = null;
            execution.finish();
            Jdbc.attempt("end a statement", transaction::statementEnded);
        }
    }

    private <T> T once(ForeignStatement statement, Execution execution, Jdbc.Work<T> work) throws SQLException {
        T result;
        try {
            result = work.run();
        } catch (SQLException | RuntimeException | Error e) {
            transaction.endStatement(statement, false, execution);
            throw e;
        }
        transaction.endStatement(statement, true, execution);
        return result;
    }

    /** Runs a statement at home, where it may wait for another connection's locks. */
    public <T> T atHome(Jdbc.Work<T> statement) throws SQLException {
        return borrower.waiting(statement);
    }

    /** Reports errors in the home's terms, and gives them the effect on the transaction that the home's own would have. */
    public synchronized <T> T reporting(Jdbc.Work<T> work) throws SQLException {
        try {
            return checked(work);
        } catch (RemoteFailure e) {
            if (e.endsTransaction()) {
                transaction.abort();
            }
            throw refuse(e.asErrorOf(home()));
        } catch (SQLException e) {
            transaction.homeFailed(e);
            throw home != null && home.isDriversOwn(e) ? e : refuse(e);
        } catch (RuntimeException | Error e) {
            failTransaction();
            throw e;
        }
    }

    /** Returns a statement's error, having done to the transaction what an error of the home's own would. */
    public SQLException refuse(SQLException error) {
        failTransaction();
        return error;
    }

    private void failTransaction() {
        Jdbc.attempt("fail the transaction", () -> {
            if (home != null && !connection.isClosed() && transaction.isOpen() && !home.isAborted(connection)) {
                home.fail(connection);
            }
        });
    }

    public StagingArea newDock(Execution execution) throws SQLException {
        long limit = Math.min(
                (long) federation.settings().number(Setting.PARAMETER_LIMIT) << 20,
                Runtime.getRuntime().maxMemory() / 8);
        return new StagingArea(
                connection,
                factCache().tables().home(),
                transaction.ofStatement()::begin,
                limit,
                () -> execution.check(home()));
    }

    /** Drops a statement's temporary tables now or, if the home is in no state to, at the end of the transaction. */
    public void clear(StagingArea staging) {
        cleanup.addAll(staging.cleanup());
        staging.cleanup().clear();
        cleanUp();
    }

    private void cleanUp() {
        cleanup.removeIf(sql -> Jdbc.attempt("drop a temporary table", () -> Jdbc.execute(connection, sql)));
    }

    void transactionEnded() {
        lastCounts.transactionEnded();
        remotes.values().forEach(RemoteSession::restIfIdle);
        if (home != null && home.errorsAbortTransaction()) {
            // There, a transaction's temporary tables end with it.
            cleanup.clear();
        }
        cleanUp();
        if (definitionsChangedInTransaction) {
            // Only now do others see the change, and they may have looked in the meantime.
            definitionsChangedInTransaction = false;
            federation.forgetEverywhere();
        }
        if (settingsChangedInTransaction) {
            settingsChangedInTransaction = false;
            forgetSettings();
            transaction.forgetCharacteristics();
        }
    }

    private void forgetSettings() {
        factCache = null;
        stylesReadIn = 0;
        changes++;
    }

    /** A rollback to a savepoint takes back what was set after it. */
    void settingsMayHaveReverted() {
        if (settingsChangedInTransaction) {
            forgetSettings();
        }
    }

    public void settingsChanged() throws SQLException {
        forgetSettings();
        settingsChangedInTransaction = transaction.isOpen();
    }

    void definitionsChanged(Command command) throws SQLException {
        boolean temporary = command.modes().matches("create .*\\btemp(orary)? .*");
        if (temporary) {
            federation.forget();
        } else {
            federation.forgetEverywhere();
            definitionsChangedInTransaction |= transaction.isOpen();
        }
        // Tables that only this session sees must not shape the plans of others.
        hasOwnTables |= temporary || (home != null && home.isPrivate());
        forgetSettings();
    }

    boolean commitsImplicitly(Command command) {
        return home != null && home.commitsBefore(command);
    }

    public void setNetworkTimeout(Duration timeout) {
        networkTimeout = timeout;
    }

    Duration networkTimeout() {
        return networkTimeout;
    }

    /** For each step by which a server ends a transaction. */
    Duration commitTimeout() {
        return Execution.shorter(networkTimeout, federation.settings().duration(Setting.COMMIT_TIMEOUT));
    }

    /** For a wait on a server: the shorter of the home's own limit and the driver's. */
    Duration lockTimeout() {
        return Execution.shorter(home().lockTimeout(), federation.settings().duration(Setting.LOCK_TIMEOUT));
    }

    /** If so, a wait that ends is the home's own error, and not the sign of a deadlock. */
    boolean usesHomesLockTimeout() {
        return !home().lockTimeout().isZero() && lockTimeout().equals(home().lockTimeout());
    }

    /** Stops the remote work from any thread. */
    public void abort() {
        Execution current = running;
        if (current != null) {
            current.cancel();
        }
        // Once cut, a connection could no longer carry the cancel.
        Future<?> unused = Background.after(
                Duration.ofMillis(current == null ? 0 : 200),
                () -> Background.workers().execute(() -> {
                    remotes.values().stream().map(RemoteSession::link).forEach(link -> {
                        link.drop();
                        link.close();
                    });
                    leave();
                }));
    }

    @Override
    public void close() throws SQLException {
        remotes.values().forEach(RemoteSession::close);
        remotes.clear();
        leave();
        connection.close();
    }
}
