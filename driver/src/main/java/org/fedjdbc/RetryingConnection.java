package org.fedjdbc;

import java.sql.SQLException;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.concurrent.Backoff;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** Adds the methods of {@link FedConnection} to those of JDBC. */
final class RetryingConnection extends HomeConnection implements FedConnection {
    RetryingConnection(Session session) {
        super(session);
    }

    @Override
    public <T extends @Nullable Object> T runInTransaction(Work<T> work) throws SQLException {
        if (!getAutoCommit() || session().transaction().isOpen()) {
            throw SqlState.MISUSE.exception(
                    "runInTransaction starts a transaction of its own, and so needs a connection in autocommit.");
        }
        Backoff backoff = new Backoff(session().federation().settings());
        setAutoCommit(false);
        try {
            while (true) {
                try {
                    T result = work.run(this);
                    commit();
                    return result;
                } catch (SQLException e) {
                    if (session().home().classify(e) != Fault.CONFLICT || !backoff.pause()) {
                        throw e;
                    }
                } finally {
                    Jdbc.attempt("roll back", this::rollback);
                }
            }
        } finally {
            Jdbc.attempt("restore autocommit", () -> setAutoCommit(true));
        }
    }
}
