package org.fedjdbc.rewrite.bind;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.TableMentions;
import org.fedjdbc.rewrite.syntax.Token;

/**
 * Names with capitals, which MySQL keeps as they were written and PostgreSQL folds unless they are quoted. An import
 * folds them, so that they need no quotes. A statement that does quote them finds them too.
 */
public final class Capitals {

    private Capitals() {}

    public static boolean areFoldedBy(HomeDialect home) {
        return home.stored(new Name("A", false)).equals("a");
    }

    public static boolean areFolded(Server server, HomeDialect home) {
        return server.wrapper().keepsCapitals(server) && areFoldedBy(home);
    }

    /** Whether a statement knows an imported table, or its columns, by the server's own spelling. */
    static boolean areQuoted(Table table, TableMentions.Mention mention, Source source) {
        boolean inCapitals =
                !mention.name().get(mention.name().size() - 1).folded().equals(table.name());
        // A link finds its table in any letter case, so its name says nothing of the columns.
        if (!inCapitals
                && mention.server() == null
                && !table.withCapitals().name().equals(table.name())) {
            return false;
        }
        Set<String> capitals = table.withCapitals().fields().stream()
                .map(Table.Field::name)
                .filter(name -> !name.equals(new Name(name, false).folded()))
                .collect(Collectors.toSet());
        Set<String> folded =
                capitals.stream().map(name -> new Name(name, false).folded()).collect(Collectors.toSet());
        String own = source.token(mention.knownAt(source)).name().folded();
        Set<String> labels = new HashSet<>();
        Set<Boolean> spellings = new HashSet<>();
        for (int i = 0; i < source.tokens().size(); i++) {
            Token token = source.token(i);
            Token before = source.token(i - 1);
            String name = token.name().folded();
            if (!token.isName() || !(capitals.contains(name) || folded.contains(name))) {
                continue;
            }
            if (before.is(".")) {
                if (source.token(i - 2).name().folded().equals(own)) {
                    return capitals.contains(name);
                }
            } else if (before.is("as")
                    || before.is(")")
                    || before.kind() == Token.Kind.QUOTED
                    || folded.contains(before.key())) {
                // In SELECT id AS "ID" ... ORDER BY "ID", the quoted name is only a label.
                labels.add(name);
            } else if (!labels.contains(name)) {
                spellings.add(capitals.contains(name));
            }
        }
        // With both spellings about, one is another table's, and the table's own name has the last word.
        return spellings.size() == 1 ? spellings.contains(true) : inCapitals;
    }
}
