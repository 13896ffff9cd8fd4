package org.fedjdbc.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.TypedValue;
import org.fedjdbc.driver.HomeConnection;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.syntax.Command;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** A client's statement, plain or prepared, and the outcome of its last execution. */
final class ClientStatement {
    private int id;
    private final Client client;
    private final HomeKind home;
    private final Duration timeout;
    private @Nullable Statement statement;
    private String sql = "";
    private List<Command> commands = List.of();
    private boolean givesCount;
    private @Nullable ZonedParameters zoned;
    private @Nullable PagedResult result;
    private int maxRows;
    private long count;
    private volatile @Nullable Statement running;

    ClientStatement(int id, Client client, HomeKind home, Duration timeout) {
        this.id = id;
        this.client = client;
        this.home = home;
        this.timeout = timeout;
    }

    int id() {
        return id;
    }

    void renumber(int id) {
        this.id = id;
    }

    /** Whether it has been neither prepared nor run. */
    boolean isBlank() {
        return statement == null && result == null;
    }

    /** Whether it is prepared, and sure to give a count and no rows. */
    boolean givesCount() {
        return givesCount;
    }

    boolean onlyReads() {
        return commands.stream().allMatch(command -> command.kind() == Command.Kind.READ);
    }

    /** Returns what is known before the statement runs. Parameters take the types of their values. */
    Meta.Signature prepare(String sql, long maxRows) throws SQLException {
        HomeConnection connection = client.connection();
        this.sql = sql;
        commands = connection.session().commands(sql);
        open(connection.prepareStatement(sql), maxRows);
        StatementText text = StatementText.of(
                sql, connection.session().factCache().tables().home().grammar());
        zoned = new ZonedParameters(connection, home, sql, text);
        List<WireColumn> columns = new ArrayList<>();
        // Without its values a sound statement may fail to be described, which would fail a transaction.
        boolean described = !connection.session().transaction().isOpen()
                && Jdbc.attempt(
                        "describe a statement",
                        () -> columns.addAll(WireColumn.all(prepared().getMetaData(), home)));
        // Only PostgreSQL knows beforehand whether a procedure gives rows.
        givesCount = text.givesCount()
                || (described && columns.isEmpty() && home == HomeKind.POSTGRESQL && text.isLocalCall());
        return WireColumn.signature(
                columns,
                sql,
                Collections.nCopies(
                        (int) text.parameterCount(),
                        new AvaticaParameter(false, 0, 0, Types.OTHER, "unknown", Object.class.getName(), "?")),
                // Of an INSERT alone, Avatica's driver takes a ROWCOUNT row as the count.
                givesCount && client.settings().areSentLate() ? Meta.StatementType.INSERT : Meta.StatementType.SELECT);
    }

    private Statement open(Statement fresh, long maxRows) throws SQLException {
        statement = fresh;
        fresh.setFetchSize(home.fetchSize());
        this.maxRows = (int) Math.max(0, Math.min(maxRows, Integer.MAX_VALUE));
        fresh.setMaxRows(this.maxRows);
        fresh.setQueryTimeout((int) timeout.toSeconds());
        return fresh;
    }

    private PreparedStatement prepared() throws SQLException {
        if (statement instanceof PreparedStatement prepared) {
            return prepared;
        }
        throw SqlState.MISUSE.exception("The statement is not a prepared one.");
    }

    void execute(String sql, long maxRows) throws SQLException {
        close();
        this.sql = sql;
        commands = client.connection().session().commands(sql);
        Statement plain = open(client.connection().createStatement(), maxRows);
        confirm(run(plain, () -> plain.execute(sql), needsCursor()));
    }

    void execute(List<? extends @Nullable TypedValue> values) throws SQLException {
        PreparedStatement prepared = bind(values);
        confirm(run(prepared, prepared::execute, needsCursor()));
    }

    /** Runs it so that nothing is committed before {@link #confirm}. */
    ImplicitTransaction executeProvisionally(List<? extends @Nullable TypedValue> values) throws SQLException {
        PreparedStatement prepared = bind(values);
        return run(prepared, prepared::execute, true);
    }

    private PreparedStatement bind(List<? extends @Nullable TypedValue> values) throws SQLException {
        closeResult();
        PreparedStatement prepared = prepared();
        new BoundValues(client, home, requireNonNull(zoned)).set(prepared, values);
        return prepared;
    }

    /** Outside a transaction, PostgreSQL's driver would load the whole result at once. */
    private boolean needsCursor() {
        return home == HomeKind.POSTGRESQL && commands.size() == 1 && onlyReads();
    }

    private ImplicitTransaction run(Statement target, Jdbc.Work<Boolean> execute, boolean inTransaction)
            throws SQLException {
        HomeConnection connection = client.connection();
        ConfinedHome.refuseEmbeddedRoutines(connection, sql);
        ImplicitTransaction transaction =
                inTransaction && !connection.session().transaction().isOpen()
                        ? ImplicitTransaction.begin(connection)
                        : ImplicitTransaction.none();
        count = 0;
        try {
            if (cancellable(target, execute)) {
                result = new PagedResult(target.getResultSet(), home, maxRows, transaction);
                client.stream(result);
            } else {
                count = Math.max(0, target.getUpdateCount());
            }
            return transaction;
        } catch (SQLException | RuntimeException | Error e) {
            client.settings().failed();
            Jdbc.attempt("end a query", () -> transaction.end(false));
            throw e;
        }
    }

    /** Lets an execution stand. A query's transaction ends with its rows; a write's must not wait for a reader. */
    void confirm(ImplicitTransaction transaction) throws SQLException {
        client.settings().ran(commands);
        if (result == null) {
            transaction.end(true);
            client.zone().ran(commands);
        } else if (transaction.isOpen() && !onlyReads()) {
            result.setAside();
        }
    }

    long[] executeEach(List<String> batch) throws SQLException {
        client.settings().requireKnownForBatch();
        close();
        HomeConnection connection = client.connection();
        Statement plain = open(connection.createStatement(), 0);
        List<Command> all = new ArrayList<>();
        for (String each : batch) {
            ConfinedHome.refuseEmbeddedRoutines(connection, each);
            all.addAll(connection.session().commands(each));
            plain.addBatch(each);
        }
        commands = all;
        return runBatch(plain);
    }

    long[] executeBatch(List<? extends List<? extends @Nullable TypedValue>> batch) throws SQLException {
        if (batch.isEmpty()) {
            return new long[0];
        }
        client.settings().requireKnownForBatch();
        closeResult();
        PreparedStatement prepared = prepared();
        ConfinedHome.refuseEmbeddedRoutines(client.connection(), sql);
        prepared.clearBatch();
        BoundValues bound = new BoundValues(client, home, requireNonNull(zoned));
        for (List<? extends @Nullable TypedValue> values : batch) {
            bound.set(prepared, values);
            prepared.addBatch();
        }
        return runBatch(prepared);
    }

    private long[] runBatch(Statement target) throws SQLException {
        // First, since a batch that fails may have written too.
        client.settings().ran(commands);
        return IntStream.of(cancellable(target, target::executeBatch))
                .asLongStream()
                .toArray();
    }

    /** Takes a result that no statement of the client's made. */
    void show(ResultSet rows) throws SQLException {
        result = new PagedResult(rows, home, 0, ImplicitTransaction.none());
        client.stream(result);
    }

    boolean hasRows() {
        return result != null;
    }

    long count() {
        return count;
    }

    Meta.Signature signature() throws SQLException {
        return WireColumn.signature(
                result == null ? List.of() : result.columns(), sql, List.of(), Meta.StatementType.SELECT);
    }

    Meta.Frame fetch(long offset, int rows) throws SQLException {
        return cancellable(statement, () -> result().page(offset, rows));
    }

    private PagedResult result() throws SQLException {
        if (result == null) {
            throw SqlState.MISUSE.exception("The statement has no result.");
        }
        return result;
    }

    private <T> T cancellable(@Nullable Statement target, Jdbc.Work<T> work) throws SQLException {
        running = target;
        try {
            return work.run();
        } finally {
            running = null;
        }
    }

    /** May be called from any thread. */
    void cancel() {
        Statement target = running;
        if (target != null) {
            Jdbc.attempt("cancel a statement", target::cancel);
        }
    }

    /** Closes the result, and commits nothing. */
    void discardResult() throws SQLException {
        PagedResult last = result;
        result = null;
        if (last != null) {
            last.discard();
        }
    }

    void closeResult() throws SQLException {
        PagedResult last = result;
        result = null;
        if (last != null) {
            last.close();
        }
    }

    void close() throws SQLException {
        try (Statement unused = statement) {
            statement = null;
            closeResult();
        }
    }
}
