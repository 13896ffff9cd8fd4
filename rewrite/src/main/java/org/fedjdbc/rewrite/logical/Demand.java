package org.fedjdbc.rewrite.logical;

import java.util.List;
import java.util.Objects;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * How much of a query's result its reader can tell apart. A plan may spare the rest, and need not.
 *
 * @param filters conditions on the result, by {@link Scalar.ResultRef}, that the reader applies
 */
public record Demand(Level level, List<Scalar> filters) {
    public enum Level {
        EVERY_ROW,
        /** As under IN or UNION. */
        DISTINCT_ROWS,
        /** As under EXISTS. */
        ANY_ROW
    }

    public static final Demand ALL = new Demand(Level.EVERY_ROW, List.of());

    /** With only the filters whose columns mean in this query what they do to the reader. */
    Demand fittedTo(QueryNode query) {
        return new Demand(
                level,
                query.openEnded()
                        ? List.of()
                        : filters.stream()
                                .filter(test -> Trees.find(List.of(test), Scalar.ResultRef.class).stream()
                                        .allMatch(column -> comparesAlike(
                                                column.type(),
                                                query.fields()
                                                        .get(column.index())
                                                        .value()
                                                        .type())))
                                .toList());
    }

    private static boolean comparesAlike(SqlType seen, SqlType own) {
        return (own.kind().isExactNumber() && seen.kind().isExactNumber())
                || (own.kind().hasEquality()
                        && own.kind() == seen.kind()
                        && Objects.equals(own.collation(), seen.collation()));
    }
}
