package org.fedjdbc.rewrite.splice;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.sql.Edits;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.CommonTables;
import org.fedjdbc.rewrite.syntax.CommonTables.Definition;
import org.fedjdbc.rewrite.syntax.Reference;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;

/**
 * Gives each reader of a WITH query that has stand-ins a copy of its own, since MySQL opens a query's tables once for
 * each reader, and cannot open a temporary table twice.
 *
 * <pre>
 * WITH x AS (q) SELECT * FROM x a, x b
 * WITH fed_with_1 AS (WITH x AS (q) SELECT * FROM x), x AS (q) SELECT * FROM x a, fed_with_1 b
 * </pre>
 */
final class CommonTableCopies {
    /** A chain of queries that each read the last one twice doubles the copies at each step. */
    private static final int MAX_COPIES = 32;

    /** Where a definition's copies go: before it, where names mean what they do inside it. */
    private record Copies(int definition) implements Slot {}

    private record Reader(int definition, int token) implements Slot {}

    private final Source source;
    private final Edits edits;
    private final Facts facts;
    private final List<Definition> definitions;
    private int copies;
    private boolean reopened;

    CommonTableCopies(Source source, HomeDialect home, Edits edits, Facts facts) {
        this.source = source;
        this.edits = edits;
        this.facts = facts;
        this.definitions = CommonTables.in(source, home::isSameCommonTable);
    }

    /** The edited statement. It is marked {@link Plan.Reopened} if readers still share stand-ins. */
    Sql apply() {
        for (int i = 0; i < definitions.size(); i++) {
            edits.replace(Span.at(source.token(definitions.get(i).first()).start()), Sql.slot(new Copies(i)));
            for (int token : definitions.get(i).readers()) {
                edits.replace(source.token(token).span(), Sql.slot(new Reader(i, token)));
            }
        }
        Sql sql = expand(edits.apply(), 0);
        return reopened ? sql.then(Sql.slot(Plan.Reopened.MARK)) : sql;
    }

    /** Later definitions come first, since their copies add readers to earlier ones. */
    private Sql expand(Sql text, int from) {
        Sql sql = text;
        for (int i = definitions.size() - 1; i >= from; i--) {
            sql = sql.slots().contains(new Copies(i)) ? copy(sql, i) : sql;
        }
        return sql;
    }

    private Sql copy(Sql sql, int index) {
        Definition definition = definitions.get(index);
        long readers = sql.slots().stream()
                .filter(slot -> slot instanceof Reader reader && reader.definition() == index)
                .count();
        boolean wanted = readers > 1 && hasStandIns(index);
        // Readers of one query see the same random numbers.
        boolean possible = wanted && copies + readers <= MAX_COPIES && isRepeatable(definition);
        reopened |= wanted && !possible;
        Deque<String> names = new ArrayDeque<>();
        Sql.Builder copied = new Sql.Builder();
        for (int i = 1; possible && i < readers; i++) {
            names.add("fed_with_" + ++copies);
            copied.add(names.getLast() + " AS (WITH " + (definition.recursive() ? "RECURSIVE " : ""))
                    .add(expand(text(index), index + 1))
                    .add(" SELECT * FROM " + written(definition.first()) + "), ");
        }
        return sql.fill(slot -> {
            if (slot instanceof Reader reader && reader.definition() == index) {
                boolean aliased = source.aliasAt(reader.token() + 1).isPresent();
                String name = written(reader.token());
                return Sql.text(names.isEmpty() ? name : names.remove() + (aliased ? "" : " " + name));
            }
            return slot.equals(new Copies(index)) ? copied.build() : Sql.slot(slot);
        });
    }

    private String written(int token) {
        return source.token(token).span().of(source.text());
    }

    private Sql text(int index) {
        Definition definition = definitions.get(index);
        return edits.apply(source.token(definition.first())
                        .span()
                        .to(source.token(definition.last()).span()))
                .fill(slot -> slot.equals(new Copies(index)) ? Sql.EMPTY : Sql.slot(slot));
    }

    private boolean hasStandIns(int index) {
        Set<Integer> read = new HashSet<>(Set.of(index));
        for (int i = index; i >= 0; i--) {
            for (Slot slot : read.contains(i) ? text(i).slots() : List.<Slot>of()) {
                if (slot instanceof Reader reader) {
                    read.add(reader.definition());
                } else if (!(slot instanceof Copies || slot instanceof Slot.UserParameter)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isRepeatable(Definition definition) {

        Source own = new Source(
                source.text()
                        .substring(
                                source.token(definition.first()).start(),
                                source.token(definition.last()).end()),
                source.grammar());
        return own.tokens().stream().noneMatch(token -> token.is(":="))
                && Reference.in(own).stream()
                        .noneMatch(name -> name.called() && facts.function(name.name()) == Volatility.VOLATILE);
    }
}
