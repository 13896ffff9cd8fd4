package org.fedjdbc.rewrite.write;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.Write;

/**
 * Refuses statements that compute with a value which only the server knows: a default or identity that the catalog file
 * does not declare. The home's copy has NULL in its place.
 */
record ServerValues(StagedText staged) {
    private Destination destination() {
        return staged.destination();
    }

    private boolean assignsInOrder() {
        return staged.homeHas(Trait.ASSIGNS_IN_ORDER);
    }

    private boolean isUnknown(int column) {
        return column >= 0
                && !destination().hasDeclaredDefault(column)
                && destination().actual(column).generation() != RemoteTable.Generation.NONE;
    }

    private void refuseUnknown(Stream<Integer> used) {
        used.filter(this::isUnknown).findFirst().ifPresent(column -> {
            throw destination().unknownDefault(column);
        });
    }

    /** Where columns are assigned in order, a value can use the row's other columns, which hold their defaults until they are given one. */
    void check(Write.Insertion insertion, List<Integer> columns) {
        checkDefaultCalls();
        for (List<Optional<Expression>> row :
                assignsInOrder() ? insertion.rows() : List.<List<Optional<Expression>>>of()) {
            Set<Integer> given = new HashSet<>();
            for (int i = 0; i < Math.min(row.size(), columns.size()); i++) {
                if (row.get(i).isPresent()) {
                    refuseUnknown(columnsIn(row.get(i).get()).filter(column -> !given.contains(column)));
                    given.add(columns.get(i));
                }
            }
        }
    }

    /** Such a home computes a written DEFAULT in its turn, and the server does after all the values that it is sent. */
    void checkDefaultOrder(Write.Insertion insertion, List<Integer> columns) {
        for (List<Optional<Expression>> row :
                assignsInOrder() ? insertion.rows() : List.<List<Optional<Expression>>>of()) {
            for (int i = 0; i < Math.min(row.size(), columns.size()); i++) {
                for (int read :
                        row.get(i).isEmpty() ? destination().readByDefault(columns.get(i)) : List.<Integer>of()) {
                    boolean settled = columns.contains(read)
                            ? columns.indexOf(read) < i
                            : destination().readByDefault(read).isEmpty();
                    if (!settled) {
                        throw destination().unknownDefault(columns.get(i));
                    }
                }
            }
        }
    }

    /** The server is sent each column's last value, in the order of the table. */
    private void checkDefaultOrder(List<Write.Assignment> assignments) {
        List<Integer> columns = assignments.stream().map(staged::column).toList();
        for (int i = 0; i < columns.size(); i++) {
            int column = columns.get(i);
            for (int read :
                    assignments.get(i).value() == null ? destination().readByDefault(column) : List.<Integer>of()) {
                if (columns.contains(read)
                        && (read < column ? columns.lastIndexOf(read) > i : columns.indexOf(read) < i)) {
                    throw destination().unknownDefault(column);
                }
            }
        }
    }

    /** Where columns are assigned in order, a later value sees an earlier DEFAULT. */
    void check(List<Write.Assignment> assignments) {
        checkDefaultCalls();
        if (assignsInOrder()) {
            checkDefaultOrder(assignments);
        }
        Set<Integer> defaulted = new HashSet<>();
        for (Write.Assignment assignment : assignsInOrder() ? assignments : List.<Write.Assignment>of()) {
            Expression value = assignment.value();
            if (value == null) {
                defaulted.add(staged.column(assignment));
            } else {
                refuseUnknown(columnsIn(value).filter(defaulted::contains));
            }
        }
    }

    private void checkDefaultCalls() {
        refuseUnknown(columnsAfter(staged.source().span(), Set.of("default"), "("));
    }

    /** The values that an upsert proposed: {@code excluded.c} or {@code VALUES(c)}. */
    void checkProposed(Span conflict, Set<Integer> provided) {
        refuseUnknown(Stream.concat(
                        columnsAfter(conflict, Set.of("excluded"), "."),
                        columnsAfter(conflict, Set.of("values", "value"), "("))
                .filter(column -> !provided.contains(column)));
    }

    /** The same under a row alias: {@code new.c}, or a bare name from its list. */
    void checkAliased(Span conflict, From.Alias alias, Map<Integer, Name> names, Set<Integer> provided) {
        Source source = staged.source();
        HomeDialect home = destination().home();
        Set<String> used = IntStream.range(2, source.tokens().size())
                .filter(i -> source.token(i).isName()
                        && conflict.covers(source.token(i).span()))
                .filter(i -> source.token(i - 1).is(".")
                        ? source.token(i - 2).isName()
                                && home.foldTable(source.token(i - 2).name()).equals(home.foldTable(alias.name()))
                        : !alias.columns().isEmpty())
                .mapToObj(i -> home.fold(source.token(i).name()))
                .collect(Collectors.toSet());
        refuseUnknown(names.keySet().stream()
                .filter(column ->
                        !provided.contains(column) && used.contains(home.fold(requireNonNull(names.get(column))))));
    }

    /** What RETURNING would take from the home's copy. */
    void checkReturned(List<Integer> returned, Map<Integer, Boolean> assigned, List<Set<Integer>> inserted) {
        refuseUnknown(returned.stream()
                .filter(column -> assigned.getOrDefault(column, false)
                        || inserted.stream().anyMatch(provided -> !provided.contains(column))));
    }

    /**
     * The columns that are unknown in a row which the same statement inserted, and that a conflict clause reads, or whose
     * default reads what it assigns.
     */
    List<Integer> unknownInNewRows(List<Write.Assignment> assignments, Set<Integer> provided) {
        List<Write.Assignment> changing = assignments.stream()
                .filter(assignment -> !keepsIdentity(assignment))
                .toList();
        List<Integer> assigned = changing.stream().map(staged::column).toList();
        return Stream.concat(
                        changing.stream()
                                .flatMap(assignment -> Stream.ofNullable(assignment.value()))
                                .flatMap(this::columnsIn),
                        destination().allColumns().stream()
                                .filter(column ->
                                        !Collections.disjoint(destination().readByDefault(column), assigned)))
                .filter(column -> isUnknown(column) && !provided.contains(column))
                .toList();
    }

    /** {@code id = id} is the usual way to do nothing, and leaves the NULL that asks for a key. */
    boolean keepsIdentity(Write.Assignment assignment) {
        int column = staged.column(assignment);
        return destination().identity().equals(OptionalInt.of(column))
                && assignment.value() instanceof Expression.Identifier name
                && staged.column(name) == column;
    }

    private Stream<Integer> columnsIn(Expression value) {
        return StagedText.namesIn(value).map(staged::column);
    }

    private Stream<Integer> columnsAfter(Span within, Set<String> words, String symbol) {
        Source source = staged.source();
        return IntStream.range(2, source.tokens().size())
                .filter(i -> words.contains(source.token(i - 2).key())
                        && source.token(i - 1).is(symbol))
                .mapToObj(source::token)
                .filter(token -> token.isName() && within.covers(token.span()))
                .map(token -> destination().position(token.name()));
    }
}
