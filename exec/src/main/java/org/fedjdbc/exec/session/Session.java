package org.fedjdbc.exec.session;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.CatalogException;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.cache.FactCache;
import org.fedjdbc.exec.catalog.CatalogFile;
import org.fedjdbc.exec.catalog.Federation;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.home.HomeTransaction;
import org.fedjdbc.exec.recovery.Recovery;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.remote.RemoteSessions;
import org.fedjdbc.exec.spi.Connectors;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.RemoteFailure;
import org.fedjdbc.exec.spi.Styles;
import org.fedjdbc.exec.transaction.CatchUp;
import org.fedjdbc.exec.transaction.GlobalTransaction;
import org.fedjdbc.exec.transaction.PassThrough;
import org.fedjdbc.exec.transaction.Snapshots;
import org.fedjdbc.exec.transaction.StatementScope;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Command;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to the home with its connections to the servers, as the driver and the running of plans see it. */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private final HomeSession atHome;
    private final RemoteSessions remotes;
    private final GlobalTransaction global;
    private final StatementScope statements;
    private final PassThrough passThrough;
    private final Snapshots snapshots;
    private final LiveCatalog catalog;

    private Session(CatalogFile file, CatalogFile.Version seen, Federation federation, @Nullable Home home)
            throws SQLException {
        this.atHome = new HomeSession(federation, home);
        this.remotes = new RemoteSessions(atHome);
        this.global = new GlobalTransaction(atHome, remotes);
        this.statements = new StatementScope(atHome, remotes, global);
        CatchUp catchUp = new CatchUp(atHome);
        this.passThrough = new PassThrough(atHome, global, catchUp);
        this.snapshots = new Snapshots(atHome, remotes, global, catchUp);
        this.catalog = new LiveCatalog(this, remotes, file, seen);
    }

    public static Session open(Connectors connectors, String homeUrl, Properties homeProperties, Settings settings)
            throws SQLException {
        return Jdbc.checked(() -> {
            CatalogFile file = CatalogFile.at(settings.catalogLocation());
            CatalogFile.Version latest = file.latest();
            Function<Catalog.Source, Federation> federate =
                    source -> Federation.of(connectors, source, settings, homeUrl, homeProperties);
            Home home = connectors.forUrl(homeUrl).home(homeUrl, homeProperties).orElse(null);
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
            atHome.start();
            catalog.adopt(federation().source());
            // The application's first statement must be free to start the transaction.
            if (atHome.hasKnownHome() && !connection().getAutoCommit()) {
                connection().rollback();
            }
            return this;
        } catch (SQLException | RuntimeException e) {
            Jdbc.attempt("close a connection", this::close);
            throw e;
        }
    }

    public HomeSession atHome() {
        return atHome;
    }

    public Connection connection() {
        return atHome.connection();
    }

    public Home home() {
        return atHome.home();
    }

    public Federation federation() {
        return atHome.federation();
    }

    public FactCache factCache() throws SQLException {
        return atHome.factCache();
    }

    public HomeTransaction transaction() {
        return atHome.transaction();
    }

    public GlobalTransaction global() {
        return global;
    }

    public Snapshots snapshots() {
        return snapshots;
    }

    public LiveCatalog catalog() {
        return catalog;
    }

    public RemoteSession remote(Server server) throws SQLException {
        return remotes.of(server);
    }

    /** Runs a statement on foreign tables. */
    public <T> T statement(ForeignStatement statement, Execution execution, Jdbc.Work<T> work) throws SQLException {
        return catalog.minding(() -> statements.run(statement, execution, work));
    }

    /** Runs a statement of the home's own. */
    public <T> T passThrough(String sql, List<Command> commands, Jdbc.Work<T> work) throws SQLException {
        return federation().moving().isEmpty() || statements.isRunning()
                ? passThrough.run(sql, commands, work)
                : catalog.minding(() -> passThrough.run(sql, commands, work));
    }

    /** Every foreign table, imported ones too. An import whose server cannot describe it is logged and left out. */
    public List<Table> foreignTables() throws SQLException {
        return Jdbc.checked(() -> new ServerTables(this, Duration.ZERO)
                .all((from, error) -> LOG.warn(
                        "The tables of the import at {} cannot be listed. {}", from.location(), error.getMessage())));
    }

    public List<Command> commands(String sql) {
        return Command.in(sql, atHome.grammar());
    }

    /** Nothing if the statement belongs to the home alone. */
    public Optional<ForeignStatement> analyze(String sql) throws SQLException {
        return analyze(sql, Duration.ZERO);
    }

    /** @param timeout for a server that has to describe a table; zero for none */
    public Optional<ForeignStatement> analyze(String sql, Duration timeout) throws SQLException {
        try {
            int generation = atHome.generation();
            return Jdbc.checked(() -> {
                String text = ServerIndexes.withTable(this, sql, timeout);
                return atHome.mayNameForeignTable(text)
                        ? factCache().statement(text, generation, new ServerTables(this, timeout))
                        : Optional.empty();
            });
        } catch (SQLException e) {
            throw atHome.refuse(e);
        }
    }

    /** Looks at a server's dictionary. A failure leaves the transaction alone, unless it has cost the server's part. */
    <T> T inspect(Server server, Execution execution, Jdbc.OnConnection<T> question) throws SQLException {
        execution.start(home().statementTimeout());
        try {
            // A catalog shows defaults in the session's styles.
            return Jdbc.checked(() ->
                    remote(server).inspect(execution, remote(server).in(Styles.UTC, question)));
        } catch (RemoteFailure e) {
            if (e.endsTransaction()) {
                return global.reporting(() -> {
                    throw e;
                });
            }
            throw e.asErrorOf(home());
        } finally {
            execution.finish();
        }
    }

    public Recovery.Report recover() throws SQLException {
        return Jdbc.checked(() -> atHome.coordinator().recover());
    }

    /** Stops the remote work from any thread. */
    public void abort() {
        // Once cut, a connection could no longer carry the cancel.
        Future<?> unused = Background.after(
                Duration.ofMillis(statements.cancel() ? 200 : 0),
                () -> Background.workers().execute(remotes::abort));
    }

    @Override
    public void close() throws SQLException {
        global.close();
        remotes.close();
        connection().close();
    }
}
