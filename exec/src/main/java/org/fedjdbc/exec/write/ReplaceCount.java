package org.fedjdbc.exec.write;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.exec.run.HomeStatements;
import org.fedjdbc.exec.run.Request;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.value.RowBuffer;
import org.fedjdbc.exec.value.RowSource;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * In a table with one unique key, REPLACE counts no deletion for a row that stays as it was. In the home's copy none
 * does, since each new row is numbered, so this finds how many deletions to take off the count.
 */
final class ReplaceCount {
    private final WritePlan.Staged plan;
    private final Destination destination;

    /** The columns that the server fills in. */
    private final List<Integer> filled;

    /** The numbers of the copied rows that are replaced by a row with the same given values. */
    private final BitSet alike = new BitSet();

    /** The proposed rows that equal the one before them with their key. */
    private long repeats;

    ReplaceCount(WritePlan.Staged plan) {
        this.plan = plan;
        this.destination = plan.destination();
        this.filled = destination.allColumns().stream()
                .filter(column -> plan.inserted().stream().noneMatch(given -> given.contains(column)))
                .toList();
    }

    /** Compares the proposed rows with the copy, which the statement must not have changed yet. */
    void compare(Session session, Request request, String proposed, String copy) throws SQLException {
        if (!request.statement().source().token(0).is("replace")
                || plan.uniqueKeys().size() != 1
                || plan.uniqueKeys().get(0).stream().anyMatch(filled::contains)
                || filled.stream().map(destination::actual).anyMatch(RemoteTable.RemoteColumn::hasVolatileDefault)) {
            return;
        }
        String query = session.home()
                .unchangedByReplace(session.connection(), plan, proposed, copy)
                .orElse(null);
        if (query == null) {
            return;
        }
        try (PreparedStatement statement =
                        HomeStatements.run(session, Sql.text(query), List.of(), request.execution());
                ResultSet rows = statement.getResultSet()) {
            while (rows.next()) {
                int number = rows.getInt(1);
                if (rows.wasNull()) {
                    repeats++;
                } else {
                    alike.set(number);
                }
            }
        }
    }

    /** Whether the rows must be fetched again after the write, to see what the server has filled in. */
    boolean dependsOnServer() {
        return !filled.isEmpty() && !alike.isEmpty();
    }

    long unchanged() {
        return repeats + alike.cardinality();
    }

    long unchanged(RowBuffer before, RowBuffer after) throws SQLException {
        Set<List<@Nullable Object>> missing = new HashSet<>();
        keysAndFilled(before, number -> alike.get((int) number), missing::add);
        keysAndFilled(after, number -> true, missing::remove);
        return unchanged() - missing.size();
    }

    private void keysAndFilled(RowBuffer buffer, LongPredicate wanted, Consumer<List<@Nullable Object>> action)
            throws SQLException {
        List<String> fetched = requireNonNull(plan.existing()).outputs().stream()
                .map(Fragment.Output::name)
                .toList();
        int[] positions = Stream.concat(plan.uniqueKeys().get(0).stream(), filled.stream())
                .mapToInt(column -> fetched.indexOf(destination.field(column).name()))
                .toArray();
        RowSource rows = buffer.read();
        long number = 0;
        for (Object[] next = rows.next(); next != null; next = rows.next(), number++) {
            Object[] row = next;
            if (wanted.test(number)) {
                action.accept(IntStream.of(positions)
                        .<@Nullable Object>mapToObj(
                                i -> row[i] instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : row[i])
                        .toList());
            }
        }
    }
}
