package org.fedjdbc.cli.gateway;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.avatica.remote.TypedValue;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a prepared statement, during which Avatica's own driver is made to send the settings that it has
 * kept back. All of it happens inside the application's call:
 *
 * <pre>
 * execute          → a result with no rows yet
 * fetch            → "no such statement", on which the driver makes itself a new one:
 * (sync)             only if a setting has changed
 * createStatement  → a new id, which the prepared statement takes over
 * fetch            → the rows, or the count as a ROWCOUNT row
 * </pre>
 *
 * A statement that gives a count runs at the last step. One that may give rows must name its columns at the first, so
 * it runs then, and commits nothing before the last.
 */
final class Handshake {
    /** How long other work waits for a client that has broken off. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Meta.Signature ROW_COUNT = Meta.Signature.create(
            List.of(MetaImpl.columnMetaData(
                    AvaticaConnection.ROWCOUNT_COLUMN_NAME,
                    0,
                    ColumnMetaData.scalar(Types.BIGINT, "BIGINT", ColumnMetaData.Rep.LONG),
                    ResultSetMetaData.columnNoNulls)),
            "",
            List.of(),
            Meta.CursorFactory.LIST,
            null);

    private final Client client;
    private final ClientStatement statement;
    private final List<? extends @Nullable TypedValue> values;
    private final boolean firstOfTransaction;
    private final ImplicitTransaction transaction;
    private final Meta.Signature signature;
    private final long deadline;
    private boolean toRun;
    private boolean ranUnderOtherSettings;

    Handshake(Client client, ClientStatement statement, List<? extends @Nullable TypedValue> values)
            throws SQLException {
        this.client = client;
        this.statement = statement;
        this.values = values;
        this.firstOfTransaction = client.settings().areBetweenTransactions();
        this.toRun = statement.givesCount();
        this.transaction = toRun ? ImplicitTransaction.none() : statement.executeProvisionally(values);
        this.signature = toRun ? ROW_COUNT : statement.signature();
        this.deadline = System.nanoTime() + PATIENCE.toNanos();
    }

    ClientStatement statement() {
        return statement;
    }

    Meta.Signature signature() {
        return signature;
    }

    long nanosLeft() {
        return deadline - System.nanoTime();
    }

    /** Called before changed settings are applied. */
    void yieldTo(boolean onlyAutoCommit) throws SQLException {
        if (toRun) {
            return;
        }
        if (onlyAutoCommit) {
            transaction.handOver();
        } else if (statement.onlyReads() && (transaction.isOpen() || firstOfTransaction)) {
            abandon();
            toRun = true;
        } else {
            abandon();
            ranUnderOtherSettings = true;
        }
    }

    Meta.Frame finish(int rows) throws SQLException {
        if (ranUnderOtherSettings) {
            throw settingsCameLate();
        }
        if (toRun) {
            statement.execute(values);
        } else {
            statement.confirm(transaction);
        }
        if (statement.givesCount()) {
            return new Meta.Frame(0, true, Collections.<Object>singletonList(new Object[] {statement.count()}));
        }
        if (!statement.signature().columns.equals(signature.columns)) {
            statement.closeResult();
            throw settingsCameLate();
        }
        return statement.hasRows() ? statement.fetch(0, rows) : Meta.Frame.EMPTY;
    }

    private static SQLException settingsCameLate() {
        return SqlState.MISUSE.exception(
                "The statement began before Avatica's driver sent a changed setting. Roll back, if in a transaction, and run it again; or use jdbc:fed-gateway:.");
    }

    /** Undoes what has run, unless it is one with the client's earlier work. */
    void abandon() {
        if (!toRun) {
            Jdbc.attempt("undo a statement", () -> {
                statement.discardResult();
                transaction.end(false);
                if (firstOfTransaction) {
                    client.rollback();
                }
            });
        }
    }
}
