package org.fedjdbc.rewrite.bind;

import java.util.Map;
import java.util.Set;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Flashback;
import org.fedjdbc.rewrite.syntax.Grammar;
import org.fedjdbc.rewrite.syntax.Keywords;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;
import org.fedjdbc.rewrite.syntax.TableMentions.Role;

/** Refuses the uses of a foreign table for which nothing can stand in. It works on tokens, and so on every statement. */
final class MentionRules {
    private MentionRules() {}

    static void check(Source source, Map<Mention, Table> foreign, HomeDialect home) {
        foreign.forEach((mention, table) -> checkFlashback(source, mention, table));
        if (source.calls("default")) {
            foreign.forEach((mention, table) -> checkDefaults(source, mention, table, home));
        }
        if (source.grammar().has(Grammar.Feature.MYSQL_TOKENS) && source.calls("values")) {
            checkValueLists(source, foreign);
        }
    }

    /** MariaDB labels the columns of a VALUES query with the text of its first row, and takes no aliases there. */
    private static void checkValueLists(Source source, Map<Mention, Table> foreign) {
        for (int i = 0; i < source.tokens().size(); i++) {
            if (source.token(i).is("values") && source.token(i + 1).is("(") && showsLabels(source, i)) {
                Span row = source.token(i)
                        .span()
                        .to(source.token(source.afterGroup(i + 1) - 1).span());
                foreign.forEach((mention, table) -> {
                    if (row.covers(mention.span())) {
                        throw Refusal.unsupported(
                                "The first row of a VALUES query cannot read foreign table \"%s\". Write it as a SELECT."
                                        .formatted(table));
                    }
                });
            }
        }
    }

    private static boolean showsLabels(Source source, int query) {
        int before = query - 1;
        while (source.token(before).is("(")) {
            before--;
        }
        return before < 0
                || Set.of("from", "join", "as").contains(source.token(before).key());
    }

    private static void checkFlashback(Source source, Mention mention, Table table) {
        Flashback flashback = mention.flashback();
        if (flashback == null) {
            // The home would report this as a mistake near a stand-in that the user never wrote.
            int afterAlias = mention.next() + (source.token(mention.next()).is("as") ? 2 : 1);
            if (Keywords.isTableAlias(source.token(afterAlias - 1))
                    && source.token(afterAlias).is("as")
                    && source.token(afterAlias + 1).is("of")) {
                throw Refusal.unsupported(
                        "Write AS OF straight after the name of foreign table \"%s\", before its alias."
                                .formatted(table));
            }
            return;
        }
        if (flashback.moment().isEmpty()) {
            throw Refusal.unsupported(
                    ("AS OF after foreign table \"%s\" takes only literals, parameters, SYSTIMESTAMP, SYSDATE, intervals, "
                                    + "arithmetic, and conversions such as TO_TIMESTAMP. Compute anything else first, and pass it as a parameter.")
                            .formatted(table));
        }
        boolean nested = source.tokens().subList(0, mention.first()).stream()
                                .mapToInt(token -> token.is("(") ? 1 : token.is(")") ? -1 : 0)
                                .sum()
                        > 0
                && source.tokens().subList(0, mention.first()).stream().anyMatch(token -> token.is("select"));
        if (mention.role() == Role.TARGET || (changesAnyJoinedTable(source) && !nested)) {
            throw Refusal.unsupported(
                    "The past of foreign table \"%s\" cannot be changed. Read it with AS OF in a subquery."
                            .formatted(table));
        }
    }

    /** MySQL's {@code DEFAULT(column)} would give NULL on a stand-in. The copy that a write changes has the declared defaults. */
    private static void checkDefaults(Source source, Mention mention, Table table, HomeDialect home) {
        for (int i = 0; mention.role() != Role.TARGET && i < source.tokens().size(); i++) {
            if (source.token(i).is("default") && source.token(i + 1).is("(")) {
                int at = source.afterGroup(i + 1) - 2;
                Name own = source.token(source.aliasAt(mention.next()).orElse(mention.next() - 1))
                        .name();
                Name column = source.token(at).name();
                if ((!source.token(at - 1).is(".")
                                || home.foldTable(source.token(at - 2).name()).equals(home.foldTable(own)))
                        && table.fields().stream().anyMatch(field -> field.key().equals(home.fold(column)))) {
                    throw Refusal.unsupported(
                            "DEFAULT(%s) cannot be read from foreign table \"%s\". Write the value instead."
                                    .formatted(column, table));
                }
            }
        }
    }

    /** MySQL can change any of the tables that a statement joins. */
    static boolean changesAnyJoinedTable(Source source) {
        return source.grammar().has(Grammar.Feature.MYSQL_TOKENS)
                && (source.token(0).is("update") || source.token(0).is("delete"));
    }
}
