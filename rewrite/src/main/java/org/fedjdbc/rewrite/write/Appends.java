package org.fedjdbc.rewrite.write;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.fedjdbc.rewrite.syntax.Write;
import org.fedjdbc.rewrite.type.SqlType;

/** The rules for adding rows without a copy at home, and for files, which take new rows and nothing else. */
final class Appends {
    private Appends() {}

    static void refuseChange(Destination destination, String what) {
        if (destination.dialect().holdsFiles()) {
            throw new Refusal(
                    SqlState.NOT_WRITABLE,
                    "Foreign table \"%s\" is kept in files, which take INSERT and TRUNCATE but no %s. Insert the rows that are to stay into another table."
                            .formatted(destination.table(), what));
        }
    }

    /**
     * Nothing if the home has values to convert or defaults to supply, which it does only by inserting into a copy.
     *
     * @param rows of a query that reads only the home's own tables
     */
    static Optional<WritePlan> streamed(
            Destination destination, Source source, Write.Insert insert, List<Integer> columns, QueryNode rows) {
        boolean streams = destination.home().has(HomeDialect.Trait.CURSORS)
                && !insert.resolvesConflicts()
                && insert.reading().with().isEmpty()
                && rows.fields().size() == columns.size()
                && !columns.contains(-1)
                && Set.copyOf(columns).size() == columns.size()
                && destination.allColumns().stream()
                        .allMatch(column -> columns.contains(column) || !destination.hasDeclaredDefault(column))
                && (destination.dialect().holdsFiles()
                        || columns.stream()
                                .allMatch(column -> destination
                                        .outgoing(column)
                                        .equals(destination.field(column).type())))
                && IntStream.range(0, columns.size())
                        .allMatch(i -> isStoredAsItIs(
                                rows.fields().get(i).value(),
                                destination.field(columns.get(i)).type()));
        return streams && insert.reading().body() instanceof Query.Parenthesized query
                ? Optional.of(new WritePlan.Streamed(destination, columns, Sql.copy(source, query.span())))
                : Optional.empty();
    }

    private static boolean isStoredAsItIs(Scalar value, SqlType column) {
        SqlType type = value.type();
        boolean roomy = column.size() == SqlType.ANY || (type.size() != SqlType.ANY && type.size() <= column.size());
        // A bare literal or parameter takes its type from the column that it is assigned to.
        return !value.isValue()
                && type.is(column.kind())
                && switch (column.kind()) {
                    case INTEGER, TEXT, CHAR, BYTES -> roomy;
                    case DECIMAL ->
                        column.size() == SqlType.ANY
                                || (roomy && type.scale() == column.scale() && value instanceof Scalar.ColumnRef);
                    case TIME, TIMESTAMP, INSTANT ->
                        column.scale() == 6 || (type.scale() != SqlType.ANY && type.scale() <= column.scale());
                    default -> column.kind().hasEquality();
                };
    }
}
