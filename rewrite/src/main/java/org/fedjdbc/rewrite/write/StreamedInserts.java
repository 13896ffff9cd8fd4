package org.fedjdbc.rewrite.write;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Modify;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.PlanTree;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.type.SqlType;

/** Plans an INSERT whose rows go from a query on the home's own tables to the server, with no copy at home. */
final class StreamedInserts {
    private StreamedInserts() {}

    /** Nothing if the home has values to convert or defaults to supply, which it does only by inserting into a copy. */
    static Optional<WritePlan> plan(Modify insert, Query written, Destination destination, Binding binding) {
        if (insert.homeOnly() != null
                || !destination.home().has(Trait.CURSORS)
                || !written.with().isEmpty()
                || !(written.body() instanceof Query.Parenthesized query)) {
            return Optional.empty();
        }
        List<Integer> columns = insert.columns();
        boolean streams = !destination.leavesOutDeclaredDefault(columns)
                && (!destination.dialect().runsDml()
                        || columns.stream()
                                .allMatch(column -> destination
                                        .outgoing(column)
                                        .equals(destination.field(column).type())))
                && insert.assignments().stream()
                        .allMatch(each -> isStoredAsItIs(
                                requireNonNull(each.value()),
                                destination.field(each.column()).type()));
        return streams
                ? Optional.of(new WritePlan.Streamed(
                        new PlanTree(insert, binding.sourceMap()),
                        destination,
                        columns,
                        Sql.copy(binding.source(), query.span())))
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
