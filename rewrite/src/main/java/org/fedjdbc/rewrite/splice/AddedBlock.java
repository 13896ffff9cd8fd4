package org.fedjdbc.rewrite.splice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Span;

/** Prints a block that the plan has put around one of the user's queries. */
record AddedBlock(Project select, List<StandIn> standIns, HomeDialect home, HomeText text) {
    void write(Span query) {
        if (!standIns.isEmpty()) {
            text.reshape(
                    query,
                    Sql.text("SELECT " + selectList() + " FROM ")
                            .then(standIns.get(0).item())
                            .then(groupBy()));
        } else if (select.has(Aggregation.class)) {
            text.enclose(
                    query,
                    "SELECT " + selectList() + " FROM (",
                    ") "
                            + home.quote(home.stored(
                                    requireNonNull(select.relations().get(0).name()))) + groupBy());
        }
    }

    private String selectList() {
        return !select.has(Aggregation.class)
                ? "*"
                : select.fields().stream()
                        .map(field -> value(field.value()) + " AS " + home.quote(requireNonNull(field.name())))
                        .collect(joining(", "));
    }

    private String groupBy() {
        return select.groupKeys().isEmpty()
                ? ""
                : select.groupKeys().stream().map(this::value).collect(joining(", ", " GROUP BY ", ""));
    }

    /** A column, or an aggregate of one. */
    private String value(Scalar value) {
        StandIn standIn = standIns.isEmpty() ? null : standIns.get(0);
        if (!(value instanceof Scalar.Aggregate aggregate)) {
            return standIn == null
                    ? text.reference((Scalar.ColumnRef) value)
                    : standIn.column(value).orElseThrow();
        }
        return standIn != null && standIn.fetch().computed().contains(aggregate)
                ? standIn.finished(aggregate, false)
                : aggregate.function() + "("
                        + (aggregate.parts().isEmpty()
                                ? "*"
                                : value(aggregate.parts().get(0))) + ")";
    }
}
