package org.fedjdbc.rewrite.write;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.splice.HomeText;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.TableMentions.Mention;

/**
 * One write, and what it is planned with.
 *
 * @param mentions those of its foreign tables that name a table, and not just pick one of the others
 * @param wantsRows whether the changed rows must come back even without RETURNING, as generated keys
 */
record WriteContext(
        ForeignStatement statement,
        Map<Mention, Table> mentions,
        Facts facts,
        Arguments arguments,
        PlannerOptions options,
        boolean wantsRows) {
    Optional<Mention> mentionAt(Span name) {
        return mentions.keySet().stream()
                .filter(mention -> mention.span().start() == name.start())
                .findFirst();
    }

    WriteContext without(List<Mention> others) {
        Map<Mention, Table> rest = new LinkedHashMap<>(mentions);
        others.forEach(rest::remove);
        return new WriteContext(statement, rest, facts, arguments, options, wantsRows);
    }

    Binding binding() {
        return Binding.of(statement, mentions, facts, arguments);
    }

    HomeText text(Binding binding) {
        return new HomeText(binding, mentions, statement.labels(facts));
    }

    Destination destination(Table table) {
        return Destination.of(table, facts, statement.home(), "updatable");
    }

    static List<String> notes(String obstacle) {
        return List.of("The write goes through the home: " + obstacle + ".");
    }
}
