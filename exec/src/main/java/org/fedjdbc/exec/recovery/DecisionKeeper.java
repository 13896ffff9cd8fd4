package org.fedjdbc.exec.recovery;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.pool.Link;
import org.fedjdbc.exec.pool.StandingLinks;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Database;
import org.fedjdbc.exec.spi.DecisionStore;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.Jdbc;
import org.jspecify.annotations.Nullable;

/** A database that may have a decision table, reached on connections that are no part of the application's transaction. */
public abstract sealed class DecisionKeeper {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Database database;
    private final DecisionStore store;

    private DecisionKeeper(Database database) {
        this.database = database;
        this.store = database.decisionStore().orElseThrow();
    }

    DecisionStore store() {
        return store;
    }

    /** The connection is in autocommit, and must be left so unless the work throws. */
    public abstract <T> T use(Jdbc.OnConnection<T> work) throws SQLException;

    /** Closes what is kept open between uses. */
    abstract void rest();

    List<DecisionTable> tables(Connection connection) throws SQLException {
        return store.find(connection, DecisionTable.NAME).stream()
                .map(found -> new DecisionTable(found, store, database))
                .toList();
    }

    static final class AtHome extends DecisionKeeper {
        private final Jdbc.Work<Connection> connect;
        private final Home home;
        private final BooleanSupplier wanted;
        private final AtomicReference<@Nullable Connection> spare = new AtomicReference<>();

        /** @param wanted whether more work is to come, for which a connection is worth keeping */
        AtHome(Jdbc.Work<Connection> connect, Home home, BooleanSupplier wanted) {
            super(home);
            this.wanted = wanted;
            this.connect = connect;
            this.home = home;
        }

        @Override
        public <T> T use(Jdbc.OnConnection<T> work) throws SQLException {
            Connection connection = spare.getAndSet(null);
            try {
                if (connection == null || !connection.isValid((int) PATIENCE.toSeconds())) {
                    close(connection);
                    connection = connect.run();
                    connection.setAutoCommit(true);
                    connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
                    home.adaptToPooler(connection);
                }
                T result = work.run(connection);
                connection = spare.getAndSet(connection);
                if (!wanted.getAsBoolean()) {
                    rest();
                }
                return result;
            } finally {
                close(connection);
            }
        }

        @Override
        void rest() {
            close(spare.getAndSet(null));
        }

        private static void close(@Nullable Connection connection) {
            if (connection != null) {
                Jdbc.attempt("close a connection", connection::close);
            }
        }

        @Override
        public String toString() {
            return "the home database";
        }
    }

    static final class OnServer extends DecisionKeeper {
        private final Server server;
        private final StandingLinks links;

        OnServer(Server server, StandingLinks links) {
            super(Connector.remoteOf(server));
            this.server = server;
            this.links = links;
        }

        @Override
        public <T> T use(Jdbc.OnConnection<T> work) throws SQLException {
            try (Link link = links.to(server)) {
                return link.use(PATIENCE, work);
            }
        }

        @Override
        void rest() {}

        @Override
        public String toString() {
            return "server \"" + server + "\"";
        }
    }
}
