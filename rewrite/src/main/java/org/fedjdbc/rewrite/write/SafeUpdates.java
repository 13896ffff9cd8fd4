package org.fedjdbc.rewrite.write;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Token;
import org.fedjdbc.rewrite.syntax.Write;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's {@code sql_safe_updates} lets a change pass if it has a LIMIT, or if the optimizer finds its rows by an index.
 * No optimizer sees a foreign table, so this accepts the conditions that give a range of an index.
 *
 * @param indexed the columns with which an index of the table starts
 */
public record SafeUpdates(Source source, Write.Change change, Destination destination, Collection<Integer> indexed) {
    public boolean allows() {
        Query.Select select = (Query.Select) change.reading().body();
        Expression where = select.where();
        if (change.reading().paging().limit() != null) {

            return where != null
                    || !change.verb().equals("delete")
                    || !destination.home().has(Trait.SAFE_DELETES_NEED_WHERE);
        }
        return restricts(where) || select.from().stream().anyMatch(this::restricts);
    }

    private boolean restricts(From from) {
        return from instanceof From.Join join
                && join.type() == From.JoinType.INNER
                && (restricts(join.on()) || restricts(join.left()) || restricts(join.right()));
    }

    private boolean restricts(@Nullable Expression condition) {
        if (!(condition instanceof Expression.Operation operation)) {
            return false;
        }
        List<Expression> operands = operation.operands();
        return switch (operation.operator()) {
            case "and" -> operands.stream().anyMatch(this::restricts);
            case "or" -> operands.stream().allMatch(this::restricts);
            case "=", "<=>", "<", "<=", ">", ">=" ->
                bounds(operands.get(0), operands.get(1)) || bounds(operands.get(1), operands.get(0));
            case "in", "between" -> operands.stream().skip(1).allMatch(value -> bounds(operands.get(0), value));
            case "is null" -> indexed.contains(column(operands.get(0)));
            case "like" ->
                bounds(operands.get(0), operands.get(1))
                        && isText(operands.get(0))
                        && !operands.get(1).span().of(source.text()).matches("(?is)(concat\\s*\\(\\s*)?['\"][%_].*");
            default -> false;
        };
    }

    private boolean bounds(Expression subject, Expression value) {
        if (subject instanceof Expression.Operation row && row.operator().equals("row")) {
            return isConstant(value) && row.operands().stream().anyMatch(part -> indexed.contains(column(part)));
        }
        // Text is compared with a number as a number, which its index does not order.
        boolean number =
                value instanceof Expression.Literal literal && literal.token().kind() == Token.Kind.NUMBER;
        return indexed.contains(column(subject)) && isConstant(value) && !(number && isText(subject));
    }

    /** A subquery may depend on the row. */
    private boolean isConstant(Expression value) {
        return !(value instanceof Expression.Opaque)
                && StagedText.namesIn(value).findAny().isEmpty()
                && !value.span().of(source.text()).matches("(?is).*\\(\\s*select\\b.*");
    }

    private boolean isText(Expression column) {
        return column(column) >= 0
                && destination.field(column(column)).type().kind().isText();
    }

    /** -1 unless the expression is a column of the changed table. */
    private int column(Expression expression) {
        if (!(expression instanceof Expression.Identifier name)) {
            return -1;
        }
        int last = name.parts().size() - 1;
        HomeDialect home = destination.home();
        boolean own = last == 0
                || ((Query.Select) change.reading().body())
                        .from().stream()
                                .flatMap(SafeUpdates::tables)
                                .filter(table -> home.foldTable(
                                                table.name().get(table.name().size() - 1))
                                        .equals(home.foldTable(destination
                                                .table()
                                                .declaration()
                                                .name())))
                                .map(table -> table.alias() != null
                                        ? table.alias().name()
                                        : table.name().get(table.name().size() - 1))
                                .anyMatch(known -> home.foldTable(known)
                                        .equals(home.foldTable(name.parts().get(last - 1))));
        return own ? destination.position(name.parts().get(last)) : -1;
    }

    private static Stream<From.Table> tables(From from) {
        if (from instanceof From.Join join) {
            return Stream.concat(tables(join.left()), tables(join.right()));
        } else if (from instanceof From.Grouped grouped) {
            return tables(grouped.inner());
        }
        return from instanceof From.Table table ? Stream.of(table) : Stream.empty();
    }
}
