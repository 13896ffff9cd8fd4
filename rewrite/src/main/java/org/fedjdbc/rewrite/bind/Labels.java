package org.fedjdbc.rewrite.bind;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.syntax.CommonTables;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.SelectItems;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.TableMentions;
import org.jspecify.annotations.Nullable;

/** The names that the home gives to select items that have no alias. */
record Labels(HomeDialect home) {
    /** Null where it makes one up from the text. */
    @Nullable
    String of(Expression expression, @Nullable Scalar value) {
        if (expression instanceof Expression.Identifier column) {
            return home.fold(column.parts().get(column.parts().size() - 1));
        } else if (!home.has(Trait.FUNCTIONS_NAME_COLUMNS)) {
            return null;
        } else if (expression instanceof Expression.FunctionCall call) {
            String name = home.fold(call.name().get(call.name().size() - 1));
            return name.equals("trim") ? null : name;
        } else if (expression instanceof Expression.Cast cast) {
            return of(cast.operand(), null);
        } else if (expression instanceof Expression.Operation operation) {
            List<Expression> operands = operation.operands();
            boolean hasElse = operation.operator().equals(operands.size() % 2 == 1 ? "case" : "case of");
            return hasElse || operation.operator().equals("collate")
                    ? of(operands.get(operands.size() - 1), null)
                    : null;
        }
        return value instanceof Scalar.Subquery subquery
                        && !subquery.query().fields().isEmpty()
                ? subquery.query().fields().get(0).name()
                : null;
    }

    /** Those that the home makes up from the text of items which will not reach it as they were written. */
    Map<Span, String> ofEdited(Source source, Source written, Set<TableMentions.Mention> foreign, Facts facts) {
        List<Span> items = SelectItems.unlabelled(source);
        List<Span> originals = source == written ? items : SelectItems.unlabelled(written);
        // A reader of a WITH query may be pointed at a copy.
        List<Span> rewritten = Stream.concat(
                        foreign.stream().map(TableMentions.Mention::span),
                        CommonTables.in(source, home::isSameCommonTable).stream()
                                .flatMap(definition -> definition.readers().stream())
                                .map(token -> source.token(token).span()))
                .toList();
        Map<Span, String> labels = new HashMap<>();
        for (int i = 0; i < items.size() && items.size() == originals.size(); i++) {
            Span item = items.get(i);
            String original = originals.get(i).of(written.text());
            if (!original.equals(item.of(source.text())) || rewritten.stream().anyMatch(item::covers)) {
                facts.labelOf(original).ifPresent(label -> labels.put(item, label));
            }
        }
        return labels;
    }
}
