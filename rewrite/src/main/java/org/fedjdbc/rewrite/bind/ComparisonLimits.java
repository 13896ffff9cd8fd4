package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.Token;

/**
 * Refuses the comparisons that a column's declared type would get wrong, such as the order of an enum that is
 * declared as text. A column's option {@code comparisons} says which are sound. Its limit follows its values through
 * subqueries and expressions, until a cast ends it.
 */
public final class ComparisonLimits {

    /** Each allows what those before it do. */
    private enum Level {
        NONE,
        EQUALITY,
        SORTING,
        ALL
    }

    private record Limit(Level level, Table table, Table.Field field) {

        static Optional<Limit> on(Table table, Table.Field field) {
            return field.declaration()
                    .options()
                    .choice("comparisons")
                    .map(level -> new Limit(Level.valueOf(level.toUpperCase(Locale.ROOT)), table, field))
                    .filter(limit -> limit.level != Level.ALL);
        }

        void require(Level needed) {
            if (level.compareTo(needed) < 0) {
                throw Refusal.unsupported(
                        ("Column \"%s\" of foreign table \"%s\" has a type on its server that the home lacks, so %s would give another answer. "
                                        + "Create that type on a PostgreSQL home, cast the column to text in the statement, or give the import the option import_as_text 'true'.")
                                .formatted(
                                        field.name(),
                                        table,
                                        level == Level.NONE
                                                ? "comparing it or computing with it"
                                                : needed == Level.SORTING
                                                        ? "sorting by it"
                                                        : "asking which value is greater"));
            }
        }
    }

    private static final Pattern ORDERING = Pattern.compile("[<>]=?( any| all)?|between|min|max|greatest|least");

    private static final Set<String> EQUATING = Set.of("=", "<>", "!=", "<=>", "in", "like", "distinct", "nullif");
    private static final Set<String> TERM_BREAKS = Set.of("set", "update", ",", "where", "and", "or");

    /** These give back an operand, or something made of operands, and compare nothing. */
    private static final Set<String> PASSING = Set.of(
            "case",
            "if",
            "coalesce",
            "ifnull",
            "row",
            "array",
            "array_agg",
            "any_value",
            "lag",
            "lead",
            "first_value",
            "last_value",
            "nth_value");

    /** These give back an operand after a look at it. */
    private static final Set<String> CHOOSING = Set.of("nullif", "unnest", "collate");

    private static final Set<String> INDIFFERENT =
            Set.of("is null", "exists", "count", "concat", "concat_ws", "and", "or", "not");

    private final Source source;
    private final boolean needed;
    private final IdentityHashMap<Expression, Limit> written = new IdentityHashMap<>();
    private final IdentityHashMap<Scalar, Optional<Limit>> bound = new IdentityHashMap<>();

    ComparisonLimits(Source source, Collection<Table> tables) {
        this.source = source;
        this.needed =
                tables.stream().flatMap(ComparisonLimits::limits).findAny().isPresent();
    }

    private static Stream<Limit> limits(Table table) {
        return table.fields().stream().flatMap(field -> Limit.on(table, field).stream());
    }

    /** Checks an expression whose operands have been checked, and returns its meaning. */
    Scalar check(Expression expression, Scalar meaning) {
        if (!needed) {
            return meaning;
        }
        Optional<Limit> limit;
        if (expression instanceof Expression.Operation operation) {
            limit = applied(operation.operator(), operation.operands());
        } else if (expression instanceof Expression.FunctionCall call) {
            // An aggregate that lists distinct values sorts them.
            require(
                    call.distinct() ? call.arguments() : List.of(),
                    call.name().get(0).folded().equals("count") ? Level.EQUALITY : Level.SORTING);
            require(call.over() == null ? List.of() : call.over().partitionBy(), Level.EQUALITY);
            limit = applied(call.name().get(call.name().size() - 1).folded(), call.arguments());
        } else if (expression instanceof Expression.Opaque opaque) {
            limit = opaque(opaque);
        } else {
            limit = expression instanceof Expression.Cast ? Optional.empty() : of(meaning);
        }
        limit.ifPresent(found -> written.put(expression, found));
        bound.putIfAbsent(meaning, limit);
        return meaning;
    }

    private Optional<Limit> applied(String name, List<Expression> operands) {
        if (name.equals("case of")) {
            // The subject, then WHEN and THEN by turns, and perhaps ELSE.
            Map<Boolean, List<Expression>> byResult = IntStream.range(0, operands.size())
                    .boxed()
                    .collect(Collectors.partitioningBy(
                            i -> i > 0 && (i % 2 == 0 || i == operands.size() - 1),
                            Collectors.mapping(operands::get, Collectors.toList())));
            require(requireNonNull(byResult.get(false)), Level.EQUALITY);
            return applied("case", requireNonNull(byResult.get(true)));
        }
        if (!PASSING.contains(name) && !INDIFFERENT.contains(name)) {
            require(operands, ORDERING.matcher(name).matches() ? Level.ALL : Level.EQUALITY);
        }
        return PASSING.contains(name) || CHOOSING.contains(name)
                ? strictest(operands.stream().map(this::of))
                : Optional.empty();
    }

    private Optional<Limit> opaque(Expression.Opaque opaque) {
        List<Token> tokens = source.tokens(opaque.span());
        List<Expression> uses = opaque.parts().stream()
                .filter(part ->
                        written.containsKey(part) && !isCast(tokens, part.span().end()))
                .toList();
        uses.forEach(use -> require(List.of(use), need(tokens, use.span().start())));
        return strictest(uses.stream().map(this::of));
    }

    /** Whether a cast follows the name that ends here. */
    private static boolean isCast(List<Token> tokens, int end) {
        List<String> next = tokens.stream()
                .filter(token -> token.start() >= end)
                .limit(2)
                .map(Token::key)
                .toList();
        return String.join(" ", next).matches("::.*|as (text|char|varchar)");
    }

    /** The most that text which is not understood may ask of a name at this offset. */
    private static Level need(List<Token> tokens, int offset) {
        if (tokens.stream().anyMatch(token -> ORDERING.matcher(token.key()).matches())) {
            return Level.ALL;
        }
        return tokens.stream().anyMatch(token -> token.is("order") && token.start() < offset)
                ? Level.SORTING
                : Level.EQUALITY;
    }

    /** For a statement that is not understood. It may sort by a column's position or alias. */
    public static void checkText(Table table, Source source, HomeDialect home) {
        List<Token> tokens = source.tokens();
        limits(table).forEach(limit -> {
            Level need = need(tokens, Integer.MAX_VALUE);

            boolean byPosition = IntStream.range(0, tokens.size())
                    .anyMatch(i -> tokens.get(i).is("by") && source.token(i + 1).kind() == Token.Kind.NUMBER);
            if (isNamed(limit, tokens, home) || (byPosition && source.mayHaveStar(source.span()))) {
                limit.require(need);
            }
        });
    }

    /** For a clause that is left to the home unbound, and that may well assign the column. */
    public static void checkClause(Table table, Source source, Span clause, HomeDialect home) {
        List<List<Token>> terms = new ArrayList<>(List.of(new ArrayList<>()));
        int depth = 0;
        boolean beforeValue = false;
        for (Token token : source.tokens(clause)) {
            depth += token.is("(") || token.is("case") ? 1 : token.is(")") || token.is("end") ? -1 : 0;
            if (depth == 0 && (TERM_BREAKS.contains(token.key()) || (beforeValue && token.is("=")))) {
                terms.add(new ArrayList<>());
                beforeValue = token.is("set") || token.is("update") || token.is(",");
            } else {
                terms.get(terms.size() - 1).add(token);
            }
        }
        for (List<Token> term : terms) {
            if (term.stream()
                    .anyMatch(token -> ORDERING.matcher(token.key()).matches() || EQUATING.contains(token.key()))) {
                limits(table)
                        .filter(limit -> isNamed(limit, term, home))
                        .forEach(limit -> limit.require(need(term, 0)));
            }
        }
    }

    private static boolean isNamed(Limit limit, List<Token> tokens, HomeDialect home) {
        return tokens.stream()
                .anyMatch(token -> token.isName()
                        && home.fold(token.name()).equals(limit.field.key())
                        && !isCast(tokens, token.end()));
    }

    void check(Project block, Query.Select select) {
        checkEquality(block.groupKeys());
        if (select.distinct()) {
            checkDistinct(block);
        }
        if (!select.distinctOn().isEmpty()) {
            checkEquality(block.homeClauses().get(0).parts());
        }
        for (Expression.Over window : select.windows().values()) {
            require(window.partitionBy(), Level.EQUALITY);
            require(window.orderBy().stream().map(Query.SortItem::expression).toList(), Level.SORTING);
        }
    }

    void checkDistinct(QueryNode rows) {
        of(rows, -1).ifPresent(limit -> limit.require(Level.EQUALITY));
    }

    void checkEquality(List<Scalar> values) {
        values.forEach(value -> of(value).ifPresent(limit -> limit.require(Level.EQUALITY)));
    }

    void checkSorted(Scalar value) {
        of(value).ifPresent(limit -> limit.require(Level.SORTING));
    }

    private void require(List<Expression> operands, Level level) {
        operands.forEach(operand -> of(operand).ifPresent(limit -> limit.require(level)));
    }

    private Optional<Limit> of(Expression checked) {
        return Optional.ofNullable(written.get(checked));
    }

    private Optional<Limit> of(Scalar value) {
        Optional<Limit> limit = needed ? bound.get(value) : Optional.empty();
        if (limit == null) {
            limit = value instanceof Scalar.ColumnRef column
                    ? of(column.relation().origin(), column.index())
                    : value instanceof Scalar.Subquery subquery
                            ? of(subquery.query(), -1)
                            : strictest(value.parts().stream().map(this::of));
            bound.put(value, limit);
        }
        return limit;
    }

    private Optional<Limit> of(Relation.Origin origin, int index) {
        if (origin instanceof Relation.Foreign foreign && index >= 0) {
            return Limit.on(foreign.table(), foreign.table().fields().get(index));
        } else if (origin instanceof Relation.Derived derived && index >= 0) {
            return of(derived.query(), index);
        }
        return origin instanceof Relation.Unknown unknown
                ? strictest(unknown.arguments().stream().map(this::of))
                : Optional.empty();
    }

    /** @param index of a field, or -1 for any */
    private Optional<Limit> of(QueryNode rows, int index) {
        if (rows instanceof SetOperation set) {
            return strictest(set.operands().stream()
                    .map(operand ->
                            of(operand, operand.fields().size() == set.fields().size() ? index : -1)));
        }
        // VALUES has no select list, and keeps its cells apart.
        Project block = (Project) rows;
        Stream<? extends Scalar> values = block.text() == null
                ? block.homeClauses().stream()
                : (index < 0 ? rows.fields() : rows.fields().subList(index, index + 1))
                        .stream().map(Field::value);
        return strictest(values.map(this::of));
    }

    private static Optional<Limit> strictest(Stream<Optional<Limit>> limits) {
        return limits.flatMap(Optional::stream).min(Comparator.comparing(Limit::level));
    }
}
