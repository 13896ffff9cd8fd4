package org.fedjdbc.rewrite.write;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteFacts;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Token;

/** Hibernate joins a table to itself on PostgreSQL's {@code ctid}, which a foreign table lacks. Its key does as well. */
public final class RowAddresses {
    private static final List<String> AFTER_FIRST_NAME = List.of(".", "ctid", "=");

    private RowAddresses() {}

    /** The statement with each {@code a.ctid = b.ctid} on one foreign table written as a comparison of keys. */
    public static ForeignStatement asKeys(ForeignStatement statement, RemoteFacts facts) {
        Source source = statement.source();
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < source.tokens().size(); i++) {
            Token left = source.token(i);
            Token right = source.token(i + 4);
            Table table = comparesAddresses(source, i)
                    ? named(statement, left)
                            .filter(one -> named(statement, right).equals(Optional.of(one)))
                            .orElse(null)
                    : null;
            if (table != null) {
                text.append(source.text(), copied, left.start())
                        .append(key(table, facts).stream()
                                .map(column -> statement
                                        .home()
                                        .quote(table.fields().get(column).name()))
                                .map(column -> "%s.%s = %s.%2$s"
                                        .formatted(
                                                left.span().of(source.text()),
                                                column,
                                                right.span().of(source.text())))
                                .collect(joining(" AND ", "(", ")")));
                copied = source.token(i + 6).end();
            }
        }
        return copied == 0
                ? statement
                : statement.reworded(text + source.text().substring(copied)).orElseThrow();
    }

    private static boolean comparesAddresses(Source source, int first) {
        return IntStream.range(0, 3).allMatch(i -> source.token(first + 1 + i).is(AFTER_FIRST_NAME.get(i)))
                && source.token(first + 5).is(".")
                && source.token(first + 6).is("ctid")
                && !source.token(first - 1).is(".");
    }

    /** The one foreign table that goes by this name, unless it has a column of its own called ctid. */
    private static Optional<Table> named(ForeignStatement statement, Token name) {
        Source source = statement.source();
        HomeDialect home = statement.home();
        List<Table> tables = statement.mentions().entrySet().stream()
                .filter(mention -> {
                    int next = mention.getKey().next();
                    Token alias = source.token(source.token(next).is("as") ? next + 1 : next);
                    List<Name> own = mention.getKey().name();
                    return name.isName()
                            && Stream.of(alias.isName() ? alias.name() : null, own.get(own.size() - 1))
                                    .anyMatch(each ->
                                            each != null && home.foldTable(each).equals(home.foldTable(name.name())));
                })
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
        return tables.size() == 1
                        && tables.get(0).fields().stream()
                                .noneMatch(field -> field.key().equals("ctid"))
                ? Optional.of(tables.get(0))
                : Optional.empty();
    }

    private static List<Integer> key(Table table, RemoteFacts facts) {
        RemoteTable remote = facts.remoteTable(table);
        return remote.uniqueKeys().stream()
                .filter(key -> key.stream()
                        .noneMatch(column -> remote.column(table, column).nullable()))
                .findFirst()
                .orElseThrow(() -> Refusal.unsupported(
                        "Foreign table \"%s\" has no ctid, and no primary key on its server to stand in for it. Compare other columns."
                                .formatted(table)));
    }
}
