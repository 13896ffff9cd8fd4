package org.fedjdbc.rewrite.syntax;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Other spellings of a table that has heirs: {@code ONLY (t)} for {@code ONLY t}, and {@code t *} for {@code t}. */
public final class Inheritance {
    private Inheritance() {}

    /** The statement in the usual spellings; nothing if it has no others. */
    public static Optional<String> plainly(Source source, List<TableMentions.Mention> mentions) {
        if (!source.grammar().has(Grammar.Feature.INHERITANCE)) {
            return Optional.empty();
        }
        Map<Span, String> needless = new LinkedHashMap<>();
        for (TableMentions.Mention mention : mentions) {
            Token before = source.token(mention.first() - 1);
            Token after = source.token(mention.next());
            if (source.token(mention.first() - 2).is("only") && before.is("(") && after.is(")")) {
                needless.put(before.span(), " ");
                needless.put(after.span(), " ");
            } else if (after.is("*") && !mention.only()) {
                needless.put(after.span(), " ");
            }
        }
        return needless.isEmpty() ? Optional.empty() : Optional.of(source.edited(needless));
    }
}
