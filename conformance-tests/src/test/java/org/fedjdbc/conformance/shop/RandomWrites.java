package org.fedjdbc.conformance.shop;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.conformance.shop.RandomExpressions.Domain;
import org.fedjdbc.conformance.shop.RandomExpressions.Term;

/** Writes random INSERT, UPDATE and DELETE statements over {@link Shop}. */
public final class RandomWrites {
    public static final List<String> TARGETS = List.of("a1", "a2", "b1", "h1");

    private RandomWrites() {}

    public static String statement(Choices choices, RandomQueries generator, String table) {
        List<Term> own = RandomExpressions.columnsOf(table);
        List<Term> changed = Stream.generate(() -> choices.of(own.subList(1, own.size())))
                .limit(1 + choices.below(3))
                .distinct()
                .toList();
        Function<Term, String> name = column -> column.sql().substring(table.length() + 1);
        BiFunction<Domain, List<Term>, String> value = (type, scope) -> choices.oneIn(3)
                ? generator.expressions.value(type, true)
                : generator.expressions.term(type, scope, 2).sql();
        String columns = changed.stream().map(name).collect(joining(", ", "(id, ", ")"));
        return switch (choices.below(5)) {
            case 0 -> "DELETE FROM " + table + generator.where(own, List.of(), 2);
            case 1, 2 ->
                "UPDATE " + table
                        + changed.stream()
                                .map(column -> name.apply(column) + " = " + value.apply(column.type(), own))
                                .collect(joining(", ", " SET ", ""))
                        + generator.where(own, List.of(), 2);
            case 3 ->
                "INSERT INTO " + table + " " + columns + " VALUES "
                        + IntStream.rangeClosed(1000, 1000 + choices.below(3))
                                .mapToObj(id -> changed.stream()
                                        .map(column -> generator.expressions.value(column.type(), true))
                                        .collect(joining(", ", "(" + id + ", ", ")")))
                                .collect(joining(", "));
            default -> {
                RandomQueries.Tables from = generator.table(0);
                yield "INSERT INTO %s %s SELECT %s + 1000, %s FROM %s%s"
                        .formatted(
                                table,
                                columns,
                                from.columns().get(0).sql(),
                                changed.stream()
                                        .map(column -> generator
                                                .expressions
                                                .term(column.type(), from.columns(), 2)
                                                .sql())
                                        .collect(joining(", ")),
                                from.sql(),
                                generator.where(from.columns(), List.of(), 2));
            }
        };
    }
}
