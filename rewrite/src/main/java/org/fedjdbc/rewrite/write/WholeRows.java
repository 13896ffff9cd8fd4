package org.fedjdbc.rewrite.write;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.Token;

/** Keeps the copy's own bookkeeping columns out of expressions on a whole row, such as {@code to_jsonb(t)}. */
record WholeRows(StagedText staged, BiConsumer<Span, String> replace) {
    /** In an UPDATE, DELETE or MERGE. */
    void inChange(Project block, Relation changed, Binding binding, List<Span> skipped) {
        boolean used = block.scalars().stream()
                .flatMap(scalar -> Trees.nodes(scalar).stream())
                .anyMatch(node -> node instanceof Scalar.HomeOnly
                        && node.parts().size() == changed.attributes().size()
                        && node.parts().stream()
                                .allMatch(part -> part instanceof Scalar.ColumnRef column
                                        && column.relation() == changed
                                        && binding.spanOf(column).isEmpty()));
        if (!used || !staged.homeHas(Trait.WHOLE_ROWS)) {
            return;
        }
        HomeDialect home = staged.destination().home();
        String name = home.foldTable(staged.name());
        List<Relation> others = Trees.relations(block).stream()
                .filter(other -> other != changed)
                .toList();
        if (others.stream()
                .anyMatch(other ->
                        (other.name() != null && home.foldTable(other.name()).equals(name))
                                || other.attributes().stream().anyMatch(attribute -> name.equals(attribute.name())))) {
            throw refusal(staged.name());
        }
        rewrite(
                staged.name(),
                token -> !staged.text().namesForeignTableIn(token.span())
                        && skipped.stream().noneMatch(span -> span.covers(token.span())));
    }

    void inConflictClause(Span clause) {
        for (Name row : List.of(staged.name(), new Name("excluded", false))) {
            rewrite(row, token -> clause.covers(token.span()));
        }
    }

    private void rewrite(Name row, Predicate<Token> eligible) {
        Source source = staged.source();
        Destination destination = staged.destination();
        HomeDialect home = destination.home();
        String alias = home.quote(home.stored(row));
        String columns = staged.names(destination.allColumns(), alias + ".");
        String whole =
                "(SELECT %s FROM (%s) %1$s)".formatted(alias, home.phrases().select(columns));
        for (int i = 0; i < source.tokens().size(); i++) {
            Token token = source.token(i);
            Token before = source.token(i - 1);
            Token after = source.token(i + 1);
            if (!token.isName()
                    || !home.foldTable(token.name()).equals(home.foldTable(row))
                    || !eligible.test(token)
                    || Stream.of(".", "::", "as").anyMatch(before::is)
                    || (after.is(")")
                            && source.token(i + 2).is(".")
                            && source.token(i + 3).isName())) {
                continue;
            }
            if (after.is(".") && source.token(i + 2).is("*")) {
                // In a list a star stands for its columns, except among a function's arguments.
                boolean spread = before.is("select")
                        || (before.is("(") && source.token(i - 2).is("row"));
                if (!spread && (before.is(",") || source.token(i + 3).is(","))) {
                    throw refusal(row);
                }
                replace.accept(token.span().to(source.token(i + 2).span()), spread ? columns : whole);
            } else if (!after.is(".") && !after.is("(") && destination.position(token.name()) < 0) {
                replace.accept(token.span(), whole);
            }
        }
    }

    private Refusal refusal(Name row) {
        return Refusal.unsupported(
                "A write to foreign table \"%s\" cannot use the whole row %s in this way. List its columns."
                        .formatted(staged.destination().table(), row));
    }
}
