package org.fedjdbc.rewrite.split;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.bind.InvisibleColumns;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Input;
import org.fedjdbc.rewrite.logical.Joined;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Span;

/** Points one block's text at the relations that stand in for its pieces. */
final class StandIns {
    private final Splitter splitter;
    private final Binding binding;
    private final HomeDialect home;
    private final HomeText text;
    private final Rows.Block block;
    private final List<Piece> pieces;

    StandIns(Splitter splitter, Rows.Block block, List<Piece> pieces) {
        this.splitter = splitter;
        this.binding = splitter.binding();
        this.home = binding.home();
        this.text = splitter.text();
        this.block = block;
        this.pieces = pieces;
        for (Piece piece : pieces) {
            Name own = piece.isMerged() ? null : piece.relations().get(0).name();
            piece.alias = own == null ? text.freshName() : home.quote(home.stored(own));
        }
    }

    /** Has the piece fetch these columns. */
    void take(Piece piece, List<ColumnRef> used) {
        used.stream()
                .filter(column -> column.index() >= 0)
                .sorted(Comparator.comparingInt(
                                (ColumnRef column) -> piece.relations().indexOf(column.relation()))
                        .thenComparingInt(ColumnRef::index))
                .forEach(column -> output(piece, column.relation().column(column.index())));
        rename(piece, used);
    }

    void take(Piece piece, Summary summary, boolean optional) {
        summary.outputs(home).stream()
                .sorted(Comparator.comparingInt(
                        output -> output instanceof ColumnRef column ? column.index() : Integer.MAX_VALUE))
                .forEach(output -> output(piece, output));
        rename(piece, summary.kept());
        for (Scalar node : summary.replaced()) {
            String replacement = node instanceof Scalar.Aggregate aggregate
                    ? Summary.finish(
                            aggregate,
                            Summary.partials(aggregate, home).stream()
                                    .map(partial -> reference(piece, partial))
                                    .toList(),
                            optional,
                            home)
                    : reference(piece, node);
            text.reshape(binding.spanOf(node).orElseThrow(), replacement);
        }
    }

    private void output(Piece piece, Scalar value) {
        String name = null;
        if (value instanceof ColumnRef column && !piece.isMerged()) {
            name = column.relation().origin() instanceof Relation.Foreign foreign
                    ? foreign.table().fields().get(column.index()).name()
                    : column.relation().attributes().get(column.index()).name();
        }
        piece.outputs.putIfAbsent(value, name != null ? name : text.unused("fed_c" + (piece.outputs.size() + 1)));
    }

    String reference(Piece piece, Scalar value) {
        Scalar output =
                value instanceof ColumnRef column ? piece.outputFor(column).orElseThrow() : value;
        return piece.alias + "." + home.quote(requireNonNull(piece.outputs.get(output)));
    }

    private void rename(Piece piece, List<ColumnRef> used) {
        for (ColumnRef column : piece.isMerged() ? used : List.<ColumnRef>of()) {
            binding.spanOf(column).ifPresent(span -> text.reshape(span, reference(piece, column)));
        }
    }

    void write(Set<Condition> applied, List<Condition> residual) {
        for (Piece piece : pieces) {
            piece.rescanned = residual.stream()
                    .anyMatch(condition -> !block.relations().containsAll(Trees.freeRelations(condition.test())));
            place(piece);
            piece.absorbed.forEach(member -> remove(member, applied));
        }
        boolean hides = block.relations().stream().anyMatch(InvisibleColumns::areIn) && !block.joinsByName();
        if (hides || pieces.stream().anyMatch(Piece::isMerged)) {
            requireNonNull(block.syntax()).items().stream()
                    .filter(item -> item.expression() instanceof Expression.Star)
                    .forEach(this::expand);
        }
        applied.stream().map(Condition::span).filter(Objects::nonNull).forEach(span -> text.replace(span, "TRUE"));
        residual.forEach(this::shield);
        text.groupBy(
                block,
                column -> holder(column.relation())
                        .map(piece -> reference(piece, column))
                        .orElseGet(() -> text.reference(column)));
    }

    private void place(Piece piece) {
        Sql standIn = splitter.add(piece);
        if (piece.input instanceof Relation relation && relation.origin() instanceof Relation.Foreign) {
            text.standIn(((From.Table) relation.syntax()).nameSpan(), standIn);
        } else {
            text.reshape(span(piece.anchor), standIn.then(" " + piece.alias));
        }
    }

    /** A relation of one row leaves the joins around it as they were. */
    private void remove(Input member, Set<Condition> applied) {
        Optional<From.Join> needless = block.joins().stream()
                .filter(join -> join.right() == member && applied.containsAll(join.on()))
                .flatMap(join -> Stream.ofNullable(join.syntax())
                        .filter(written -> written.span().equals(span(join))))
                .findFirst();
        if (needless.isPresent()) {
            text.replace(
                    new Span(
                            needless.get().left().span().end(),
                            needless.get().span().end()),
                    "");
        } else {
            text.replace(span(member), "(SELECT 1 AS fed_one) " + text.freshName());
        }
    }

    /** Covers the parentheses around a join too, which may not hold a lone table. */
    private Span span(Input input) {
        List<From> items = requireNonNull(block.syntax()).from();
        if (input == block.from() && (items.size() > 1 || !(items.get(0) instanceof From.Grouped))) {
            return items.get(0).span().to(items.get(items.size() - 1).span());
        }
        From own = input instanceof Joined join ? requireNonNull(join.syntax()) : ((Relation) input).syntax();
        Stream<From> written = Stream.concat(
                items.stream(),
                block.joins().stream()
                        .flatMap(join -> Stream.ofNullable(join.syntax()))
                        .flatMap(join -> Stream.of(join.left(), join.right())));
        return written.filter(from -> unwrap(from) == own)
                .findFirst()
                .orElse(own)
                .span();
    }

    private static From unwrap(From from) {
        return from instanceof From.Grouped grouped ? unwrap(grouped.inner()) : from;
    }

    private void expand(Query.Item star) {
        List<String> columns = new ArrayList<>();
        Relation previous = null;
        for (Rows.Field field : binding.fieldsOf(star)) {
            if (!(field.value() instanceof ColumnRef column)) {
                return;
            }
            Piece piece = holder(column.relation()).orElse(null);
            if (piece != null && piece.isMerged()) {
                piece.outputFor(column)
                        .ifPresent(output -> columns.add(reference(piece, output)
                                + (field.name() == null ? "" : " AS " + home.quote(field.name()))));
            } else if (piece != null && InvisibleColumns.areIn(column.relation())) {
                piece.outputFor(column).ifPresent(output -> columns.add(reference(piece, output)));
            } else if (column.relation() != previous) {
                columns.add((piece != null
                                ? piece.alias
                                : home.quote(home.stored(
                                        requireNonNull(column.relation().name()))))
                        + ".*");
            }
            previous = column.relation();
        }
        text.reshape(star.span(), columns.isEmpty() ? "1" : String.join(", ", columns));
    }

    /** A filter that the planner cannot see into is taken to keep half the rows, rather than next to none. */
    private void shield(Condition condition) {
        Span span = condition.span();
        Set<Relation> used = Trees.freeRelations(condition.test());
        if (span != null
                && home.has(HomeDialect.Trait.UNDERESTIMATES_FILTERS)
                && block.relations().size() > 1
                && !used.isEmpty()
                && condition.test().parts().stream()
                        .noneMatch(part -> !Trees.subqueries(List.of(part)).isEmpty())
                && !(condition.test() instanceof Scalar.Subquery)
                && pieces.stream()
                        .anyMatch(piece -> piece.relations().containsAll(used)
                                && !requireNonNull(block.from())
                                        .optionalRelations()
                                        .containsAll(used))) {
            text.wrap(span, "CASE WHEN ", " THEN TRUE END");
        }
    }

    private Optional<Piece> holder(Relation relation) {
        return pieces.stream().filter(piece -> piece.has(relation)).findFirst();
    }
}
