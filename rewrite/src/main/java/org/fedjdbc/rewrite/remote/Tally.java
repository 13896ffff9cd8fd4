package org.fedjdbc.rewrite.remote;

import static org.fedjdbc.rewrite.dialect.Obstacles.unless;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.logical.Scalar;

/** How large a statement would be, counted from its structure while it is decided on. */
final class Tally {
    private static final int MAX_TABLES = 2000;

    private final RemoteDialect dialect;
    private final Map<Scalar, Long> valuesInGroups = new HashMap<>();
    private int tables;
    private long terms;
    private long values;

    Tally(RemoteDialect dialect) {
        this.dialect = dialect;
    }

    /** A WITH query is written once for each reader, so tables can multiply. */
    Optional<String> addTable() {
        return unless(++tables <= MAX_TABLES, "it has too many tables for one remote statement");
    }

    void addTerm() {
        terms++;
    }

    /** Counts bound values, which is no obstacle until all are counted. */
    Optional<String> addValues(long count) {
        values += count;
        return Optional.empty();
    }

    Optional<String> obstacleToValues(int most) {
        return unless(values <= most, "it has too many values for one remote statement");
    }

    /** Decides on something that is written several times. If it is refused, it does not count. */
    Optional<String> times(int copies, Supplier<Optional<String>> deciding) {
        long termsBefore = terms;
        long valuesBefore = values;
        Optional<String> obstacle = deciding.get();
        if (obstacle.isEmpty() && copies > 1) {
            obstacle = dialect.obstacleToRepeating(terms - termsBefore);
        }
        int counted = obstacle.isEmpty() ? copies : 0;
        terms = termsBefore + (terms - termsBefore) * counted;
        values = valuesBefore + (values - valuesBefore) * counted;
        return obstacle;
    }

    /** Decides on an aggregate, which may be written again at each {@link #addGrouped mention}. */
    Optional<String> aggregate(Scalar aggregate, Supplier<Optional<String>> deciding) {
        long before = values;
        Optional<String> obstacle = deciding.get();
        valuesInGroups.put(aggregate, values - before);
        return obstacle;
    }

    Optional<String> addGrouped(Scalar mention) {
        return addValues(valuesInGroups.getOrDefault(mention, 0L));
    }
}
