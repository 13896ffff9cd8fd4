package org.fedjdbc.rewrite.dialect;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a home means by each name. A name that it does not list has no known meaning, so only the home computes it.
 * Operators go by their symbols, and other syntax by the parser's words for it, such as {@code extract year}. A cast
 * goes by {@code cast} and its type.
 */
public record FunctionTable(Map<String, List<Builtin>> entries) {
    /** What standard SQL defines and every home agrees on. */
    public static final FunctionTable STANDARD = new FunctionTable(Map.of())
            .with(Builtin.AND, "and")
            .with(Builtin.OR, "or")
            .with(Builtin.NOT, "not")
            .with(Builtin.EQUAL, "=")
            .with(Builtin.NOT_EQUAL, "<>")
            .with(Builtin.LESS, "<")
            .with(Builtin.LESS_OR_EQUAL, "<=")
            .with(Builtin.GREATER, ">")
            .with(Builtin.GREATER_OR_EQUAL, ">=")
            .with(Builtin.NOT_DISTINCT, "is not distinct from")
            .with(Builtin.BETWEEN, "between")
            .with(Builtin.IN, "in")
            .with(Builtin.LIKE, "like")
            .with(Builtin.IS_NULL, "is null")
            .with(Builtin.IS_UNKNOWN, "is unknown")
            .with(Builtin.IS_TRUE, "is true")
            .with(Builtin.IS_FALSE, "is false")
            .with(Builtin.CASE, "case")
            .with(Builtin.CASE_OF, "case of")
            .with(Builtin.COALESCE, "coalesce")
            .with(Builtin.NULLIF, "nullif")
            .with(Builtin.NEGATE, "prefix -")
            .with(Builtin.ADD, "+")
            .with(Builtin.SUBTRACT, "-")
            .with(Builtin.MULTIPLY, "*")
            .with(Builtin.REMAINDER, "%", "mod")
            .with(Builtin.ABS, "abs")
            .with(Builtin.CEILING, "ceil", "ceiling")
            .with(Builtin.FLOOR, "floor")
            .with(Builtin.ROUND, "round")
            .with(Builtin.SUBSTRING, "substring")
            .with(Builtin.UPPER, "upper")
            .with(Builtin.LOWER, "lower")
            .with(Builtin.LENGTH, "char_length", "character_length")
            .with(Builtin.POSITION, "position")
            .with(Builtin.YEAR, "extract year")
            .with(Builtin.QUARTER, "extract quarter")
            .with(Builtin.MONTH, "extract month")
            .with(Builtin.DAY, "extract day")
            .with(Builtin.HOUR, "extract hour")
            .with(Builtin.MINUTE, "extract minute")
            .with(Builtin.INTERVAL_OF_DAYS, "interval day")
            .with(Builtin.CAST_TO_DATE, "cast date")
            .with(Builtin.CAST_TO_TIMESTAMP, "cast timestamp")
            .with(Builtin.COUNT, "count")
            .with(Builtin.SUM, "sum")
            .with(Builtin.MIN, "min")
            .with(Builtin.MAX, "max")
            .with(Builtin.AVG, "avg")
            .with(Builtin.ROW_NUMBER, "row_number")
            .with(Builtin.RANK, "rank")
            .with(Builtin.DENSE_RANK, "dense_rank")
            .with(Builtin.LAG, "lag")
            .with(Builtin.LEAD, "lead")
            .with(Builtin.FIRST_VALUE, "first_value")
            .with(Builtin.LAST_VALUE, "last_value");

    /** With one more meaning for each of these names. */
    public FunctionTable with(Builtin meaning, String... names) {
        Map<String, List<Builtin>> all = new HashMap<>(entries);
        for (String name : names) {
            all.put(
                    name,
                    Stream.concat(meanings(name).stream(), Stream.of(meaning)).toList());
        }
        return new FunctionTable(Collections.unmodifiableMap(all));
    }

    /** The first that fits the operands applies. */
    public List<Builtin> meanings(String name) {
        return entries.getOrDefault(name, List.of());
    }
}
