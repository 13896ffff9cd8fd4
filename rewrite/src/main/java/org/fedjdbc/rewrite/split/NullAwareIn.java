package org.fedjdbc.rewrite.split;

import java.util.List;
import java.util.function.Consumer;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * Steers MySQL past a fault of its own. To answer {@code x IN (SELECT a FROM t WHERE b = 1)} where NULL and FALSE differ, it may give a
 * stand-in a key on (a, b). When x is NULL it scans the rows instead, and forgets the test on b.
 */
final class NullAwareIn {
    private NullAwareIn() {}

    /**
     * Keeps the listed columns out of any key, and has the list stored once where that can be done.
     *
     * @param again is given the queries that the list takes its columns from
     */
    static void protect(Rows list, Binding binding, HomeText text, Consumer<Rows> again) {
        if (list instanceof Rows.SetOperation set) {
            set.operands().forEach(again);
            return;
        }
        Rows.Block block = (Rows.Block) list;
        Query.Select syntax = block.syntax();
        boolean filtered = !block.conditions().isEmpty()
                || block.relations().stream().anyMatch(relation -> relation.origin() instanceof Relation.Derived);
        if (syntax == null
                || block.grouping() != null
                || !filtered
                || Estimates.tables(block).isEmpty()) {
            return;
        }
        for (Rows.Field field : block.fields()) {
            if (field.value() instanceof Scalar.ColumnRef column
                    && binding.spanOf(column).isEmpty()
                    && column.relation().origin() instanceof Relation.Derived starred) {
                again.accept(starred.rows());
            }
        }
        List<Span> keyable = block.fields().stream()
                .map(Rows.Field::value)
                .filter(value -> value instanceof Scalar.ColumnRef column
                        && !(column.relation().origin() instanceof Relation.Local)
                        && value.kind() != Kind.ENUM
                        && !(value.kind() == Kind.TEXT && value.type().size() == SqlType.ANY))
                .flatMap(value -> binding.spanOf(value).stream())
                .toList();
        if (!keyable.isEmpty()) {
            text.replace(Span.at(syntax.span().start() + "SELECT".length()), "/*+ SUBQUERY(MATERIALIZATION) */");
            keyable.forEach(column -> text.wrapKeepingLabel(column, "COALESCE(", ")"));
        }
    }
}
