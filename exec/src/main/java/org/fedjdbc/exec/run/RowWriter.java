package org.fedjdbc.exec.run;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.exec.session.Execution;
import org.fedjdbc.exec.session.RemoteCursor;
import org.fedjdbc.exec.session.RemoteFailure;
import org.fedjdbc.exec.session.RemoteQuery;
import org.fedjdbc.exec.session.RemoteSession;
import org.fedjdbc.exec.session.RemoteSession.Need;
import org.fedjdbc.exec.session.RemoteUpdate;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.value.Coercion;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.exec.vendor.Bound;
import org.fedjdbc.exec.vendor.Fault;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.meaning.Table;
import org.fedjdbc.rewrite.plan.Destination;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.jspecify.annotations.Nullable;

/** Inserts, updates and deletes given rows of a foreign table, in batches of bounded size. */
final class RowWriter {
    /** In a row to be inserted: the server supplies the value. */
    static final Object SERVER_DEFAULT = new Object();

    private static final int BATCH_ROWS = 1000;
    private static final int STATEMENT_ROWS = 250;
    private static final int INSERTED_ROWS = 20 * STATEMENT_ROWS;
    private static final long BATCH_BYTES = 1 << 20;

    private record Storing(RemoteTable.RemoteColumn actual, UnaryOperator<Object> conversion) {}

    private record Template(List<Integer> columns, int rows, Sql insert) {}

    private final Session session;
    private final RemoteSession remote;
    private final Destination destination;
    private final Execution execution;
    private final List<Integer> wanted;
    private final RowBuffer returned;
    private final int identity;
    private final boolean nullGenerates;
    private final @Nullable Storing[] storing;
    private boolean generatedAny;
    private @Nullable Template last;

    /** @param wanted the columns to bring back of each inserted or updated row; none for no rows */
    RowWriter(Session session, Destination destination, Execution execution, List<Integer> wanted, RowBuffer returned)
            throws SQLException {
        this.session = session;
        this.remote = session.remote(destination.table().server());
        this.destination = destination;
        this.execution = execution;
        this.wanted = wanted;
        this.returned = returned;
        this.storing = new Storing[destination.width()];
        this.identity = destination.identity().orElse(-1);
        this.nullGenerates = destination.home().has(HomeDialect.Trait.NULL_GENERATES_KEY);
    }

    /** A value of the declared type as the server's column takes it. The server must not be left to round it. */
    Bound store(@Nullable Object value, int column) throws SQLException {
        Storing into = storing(column);
        RemoteTable.RemoteColumn actual = into.actual();
        Table.Field field = destination.field(column);
        if (value == null && (field.declaration().notNull() || !actual.nullable())) {
            throw new RemoteFailure(
                    Fault.NULL_NOT_ALLOWED,
                    session.home()
                            .blaming(
                                    "Column \"%s\" of foreign table \"%s\" cannot be NULL."
                                            .formatted(field.name(), destination.table()),
                                    Fault.NULL_NOT_ALLOWED,
                                    field.name()),
                    null,
                    false);
        }
        try {
            return new Bound(value == null ? null : into.conversion().apply(value), actual.type());
        } catch (Unfit e) {
            Kind kind = actual.type().kind();
            throw new RemoteFailure(
                    kind.isText() || kind == Kind.BYTES
                            ? Fault.TOO_LONG
                            : kind.isExactNumber() ? Fault.OUT_OF_RANGE : Fault.BAD_VALUE,
                    "A value for column \"%s\" of foreign table \"%s\" does not fit its type on the server, %s: %s."
                            .formatted(field.name(), destination.table(), actual.type(), e.getMessage()),
                    null,
                    false);
        }
    }

    private Storing storing(int column) {
        Storing known = storing[column];
        if (known == null) {
            known = new Storing(destination.actual(column), remote.remote().storing(destination.actual(column)));
            storing[column] = known;
        }
        return known;
    }

    /**
     * Returns the number of rows.
     *
     * @param rows each with a value or {@link #SERVER_DEFAULT} for every column
     */
    long insert(RowSource rows) throws SQLException {
        if (destination.dialect().holdsFiles()) {
            return append(rows);
        }
        long total = 0;
        List<Integer> columns = List.of();
        List<Bound> values = new ArrayList<>();
        int count = 0;
        long bytes = 0;
        for (Object[] row = rows.next(); row != null; row = rows.next(), total++) {
            List<Integer> given = given(row);
            // The first generated key is what MySQL's LAST_INSERT_ID() must report.
            boolean firstKey = nullGenerates && identity >= 0 && !generatedAny && !given.contains(identity);
            boolean alone = firstKey
                    || given.isEmpty()
                    || (!wanted.isEmpty() && !destination.dialect().can(RemoteDialect.Ability.INSERT_RETURNING));
            if (count > 0 && (alone || !given.equals(columns) || count == INSERTED_ROWS || bytes > BATCH_BYTES)) {
                insertMany(columns, count, values);
                values = new ArrayList<>();
                count = 0;
                bytes = 0;
            }
            columns = given;
            for (int column : given) {
                values.add(store(row[column], column));
            }
            if (alone) {
                insertOne(row, given, values);
                values = new ArrayList<>();
            } else {
                count++;
                bytes += RowBuffer.weigh(row);
            }
        }
        if (count > 0) {
            insertMany(columns, count, values);
        }
        return total;
    }

    /** Files have no defaults, and store each value as it is. */
    private long append(RowSource rows) throws SQLException {
        long start = System.nanoTime();
        long count = 0;
        Object[] row = rows.next();
        do {
            List<@Nullable Object[]> batch = new ArrayList<>();
            for (long bytes = 0; row != null && batch.size() < BATCH_ROWS && bytes < BATCH_BYTES; row = rows.next()) {
                batch.add(completed(row));
                bytes += RowBuffer.weigh(row);
            }
            RemoteUpdate.onFiles(
                    remote,
                    Need.WRITE,
                    execution,
                    files -> files.append(destination.table(), batch, execution::isStopped));
            count += batch.size();
        } while (row != null);
        // One row has no savepoint to go back to, so nothing may fail once it is added.
        if (count > 1) {
            RemoteUpdate.onFiles(remote, Need.WRITE, execution, files -> files.awaitUploads(execution::isStopped));
        }
        remote.counters().changed(Sql.text("INSERT INTO " + destination.remote().name()), 1, count, start);
        return count;
    }

    private @Nullable Object[] completed(@Nullable Object[] row) throws SQLException {
        for (int column = 0; column < row.length; column++) {
            if (row[column] == null || row[column] == SERVER_DEFAULT) {
                row[column] = store(null, column).value();
            }
        }
        if (!wanted.isEmpty()) {
            returned.add(wanted.stream().map(column -> row[column]).toArray());
        }
        return row;
    }

    private List<Integer> given(@Nullable Object[] row) {
        List<Integer> given = new ArrayList<>(row.length);
        for (int column = 0; column < row.length; column++) {
            Object value = row[column];
            boolean generated = nullGenerates
                    && column == identity
                    && (value == null
                            || (value instanceof Number number
                                    && number.doubleValue() == 0
                                    && destination.home().has(HomeDialect.Trait.ZERO_GENERATES_KEY)));
            if (value != SERVER_DEFAULT && !generated) {
                given.add(column);
            }
        }
        return given;
    }

    /** Statements of one size go as a batch, so that the server parses once and never waits for the next. */
    private void insertMany(List<Integer> columns, int count, List<Bound> values) throws SQLException {
        int width = columns.size();
        int size = destination.dialect().can(RemoteDialect.Ability.MANY_ROWS)
                ? Math.max(
                        1,
                        Math.min(
                                wanted.isEmpty() ? STATEMENT_ROWS : BATCH_ROWS,
                                destination.dialect().maxValues() / 4 / width))
                : 1;
        List<Sql> inserts = new ArrayList<>();
        for (int first = 0; first < count; first += size) {
            int rows = Math.min(size, count - first);
            inserts.add(template(columns, rows).with(values.subList(first * width, (first + rows) * width)));
        }
        if (!wanted.isEmpty()) {
            for (Sql insert : inserts) {
                for (Object[] row : query(returning(insert, wanted), wanted)) {
                    returned.add(row);
                }
            }
            return;
        }
        for (List<Sql> alike :
                List.of(inserts.subList(0, count / size), inserts.subList(count / size, inserts.size()))) {
            if (!alike.isEmpty()) {
                RemoteUpdate.insert(remote, alike, execution);
            }
        }
    }

    private Sql template(List<Integer> columns, int rows) {
        if (last == null || last.rows() != rows || !last.columns().equals(columns)) {
            last = new Template(columns, rows, destination.insert(columns, rows));
        }
        return last.insert();
    }

    private Sql returning(Sql insert, List<Integer> columns) {
        return insert.then(" RETURNING ").then(destination.fetched(columns));
    }

    private void insertOne(@Nullable Object[] row, List<Integer> columns, List<Bound> values) throws SQLException {
        Sql insert = fill(destination.insert(columns, 1), values);
        boolean generates = identity >= 0 && !columns.contains(identity);
        List<Integer> back = wanted.isEmpty() && generates ? List.of(identity) : wanted;
        @Nullable Object[] stored = row.clone();
        if (!back.isEmpty() && destination.dialect().can(RemoteDialect.Ability.INSERT_RETURNING)) {
            for (Object[] result : query(returning(insert, back), back)) {
                IntStream.range(0, back.size()).forEach(i -> stored[back.get(i)] = result[i]);
            }
        } else {
            if (generates) {
                stored[identity] = new Coercion(destination.field(identity).type(), null)
                        .apply(RemoteUpdate.insertForKey(remote, insert, destination.actual(identity), execution));
            } else {
                RemoteUpdate.run(remote, Need.WRITE, List.of(insert), execution);
            }
            if (!List.of(identity).containsAll(wanted)) {
                Object[] result = read(
                        destination.key().stream().map(column -> stored[column]).toArray());
                IntStream.range(0, wanted.size()).forEach(i -> stored[wanted.get(i)] = result[i]);
            }
        }
        if (!wanted.isEmpty()) {
            returned.add(wanted.stream().map(column -> stored[column]).toArray());
        }
        if (generates) {
            noteGenerated(stored[identity]);
        }
    }

    private void noteGenerated(@Nullable Object value) throws SQLException {
        if (!generatedAny && value instanceof Number key) {
            generatedAny = true;
            session.home().noteGeneratedKey(session.connection(), key);
        }
    }

    /** Runs an INSERT whose rows come from a query on the server, and counts them by the keys that it generates. */
    long insertQueried(Sql insert) throws SQLException {
        List<Integer> key = List.of(identity);
        long count = 0;
        try (RemoteCursor cursor = RemoteCursor.open(
                remote,
                new RemoteQuery(returning(insert, key), destination.outputs(key), Need.WRITES, BATCH_ROWS, 0),
                execution)) {
            for (List<@Nullable Object[]> rows = cursor.next(); !rows.isEmpty(); rows = cursor.next()) {
                noteGenerated(rows.get(0)[0]);
                count += rows.size();
            }
        }
        return count;
    }

    /** @param rows each with the key, and then the values of the columns that do not get their default */
    void update(Map<Integer, Boolean> assigned, RowBuffer rows) throws SQLException {
        List<Integer> columns = assigned.keySet().stream()
                .filter(column -> Boolean.FALSE.equals(assigned.get(column)))
                .toList();
        byKey(destination.update(assigned), columns, rows.read(), false);
        List<Integer> key = destination.key();
        RowSource again = wanted.isEmpty() ? () -> null : rows.read();
        for (Object[] next = again.next(); next != null; next = again.next()) {
            Object[] row = next;
            returned.add(read(IntStream.range(0, key.size())
                    .mapToObj(i -> row[columns.contains(key.get(i)) ? key.size() + columns.indexOf(key.get(i)) : i])
                    .toArray()));
        }
    }

    void delete(RowBuffer keys) throws SQLException {
        // A cascade may take a locked row first. Only a key that surely travels unchanged can tell that from a miss.
        boolean exact = destination.key().stream()
                .allMatch(column -> Stream.of(Kind.INTEGER, Kind.UUID)
                        .anyMatch(kind -> destination.field(column).type().is(kind)
                                && destination.actual(column).type().is(kind)));
        byKey(destination.delete(), List.of(), keys.read(), exact);
    }

    private void byKey(Sql template, List<Integer> columns, RowSource rows, boolean mayBeGone) throws SQLException {
        int keyWidth = destination.key().size();
        Object[] row = rows.next();
        while (row != null) {
            List<Sql> batch = new ArrayList<>();
            for (long bytes = 0; row != null && batch.size() < BATCH_ROWS && bytes < BATCH_BYTES; row = rows.next()) {
                List<Bound> values = keyValues(row);
                for (int i = 0; i < columns.size(); i++) {
                    values.add(store(row[keyWidth + i], columns.get(i)));
                }
                batch.add(fill(template, values));
                bytes += RowBuffer.weigh(row);
            }
            long[] hits = RemoteUpdate.run(remote, Need.WRITE, batch, execution);
            for (int i = 0; i < hits.length; i++) {
                if (hits[i] != 0 || !mayBeGone || exists(batch.get(i))) {
                    requireOne(hits[i]);
                }
            }
        }
    }

    /** @param deletion has just the key as its values */
    private boolean exists(Sql deletion) throws SQLException {
        List<Integer> key = destination.key();
        return !query(
                        fill(
                                destination.select(key),
                                deletion.slots().stream().map(Bound.class::cast).toList()),
                        key)
                .isEmpty();
    }

    private List<Bound> keyValues(@Nullable Object[] row) throws SQLException {
        List<Bound> values = new ArrayList<>();
        for (int column : destination.key()) {
            Object value = row[values.size()];
            requireOne(value == null || value == SERVER_DEFAULT ? 0 : 1);
            values.add(store(value, column));
        }
        return values;
    }

    private void requireOne(long hits) throws SQLException {
        if (hits != 1) {
            String key = destination.key().stream()
                    .map(column -> destination.field(column).name())
                    .collect(joining(", "));
            throw new RemoteFailure(
                    Fault.MORE_THAN_ONE_ROW,
                    ("A key of foreign table \"%s\" hit %d rows instead of one, so nothing was changed. Its key is (%s): "
                                    + "give the option key 'true' to columns that are unique together and never NULL.")
                            .formatted(destination.table(), hits, key),
                    null,
                    false);
        }
    }

    private @Nullable Object[] read(@Nullable Object[] key) throws SQLException {
        List<@Nullable Object[]> rows = query(fill(destination.select(wanted), keyValues(key)), wanted);
        requireOne(rows.size());
        return rows.get(0);
    }

    private List<@Nullable Object[]> query(Sql sql, List<Integer> columns) throws SQLException {
        List<@Nullable Object[]> all = new ArrayList<>();
        try (RemoteCursor cursor = RemoteCursor.open(
                remote, new RemoteQuery(sql, destination.outputs(columns), Need.WRITE, 0, 0), execution)) {
            for (List<@Nullable Object[]> rows = cursor.next(); !rows.isEmpty(); rows = cursor.next()) {
                all.addAll(rows);
            }
        }
        return all;
    }

    private static Sql fill(Sql template, List<Bound> values) {
        return template.fill(slot -> Sql.slot(values.get(((Slot.Converted) slot).index())));
    }
}
