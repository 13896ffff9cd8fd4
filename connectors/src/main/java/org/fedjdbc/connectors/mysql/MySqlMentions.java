package org.fedjdbc.connectors.mysql;

import java.util.Map;
import java.util.Set;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;
import org.fedjdbc.rewrite.syntax.TableMentions.Role;

/** Refuses those of MySQL's own forms in which nothing can stand in for a foreign table. */
final class MySqlMentions {
    private MySqlMentions() {}

    static void check(Source source, Map<Mention, Table> foreign, HomeDialect home) {
        if (source.calls("default")) {
            foreign.forEach((mention, table) -> checkDefaults(source, mention, table, home));
        }
        if (source.calls("values")) {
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

    /** {@code DEFAULT(column)} would give NULL on a stand-in. The copy that a write changes has the declared defaults. */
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
}
