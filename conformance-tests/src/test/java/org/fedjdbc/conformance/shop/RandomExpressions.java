package org.fedjdbc.conformance.shop;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Engine;

/** Writes random, well-typed expressions over {@link Shop}'s columns, in one home's SQL. */
public final class RandomExpressions {
    public enum Domain {
        INT,
        DECIMAL,
        DOUBLE,
        TEXT,
        CODE,
        DATE,
        TIMESTAMP,
        FLAG
    }

    /**
     * @param arbitrary whether the home may pick any of several strings that its collation takes as equal, so that
     *     the value may only be compared
     */
    public record Term(String sql, Domain type, boolean arbitrary) {}

    public interface Subqueries {
        String scalar(Domain type, List<Term> outer, int depth);

        String test(List<Term> outer, int depth);
    }

    private static final Map<String, Domain> COLUMNS = new TreeMap<>(Map.of(
            "amount",
            Domain.DECIMAL,
            "ratio",
            Domain.DOUBLE,
            "name",
            Domain.TEXT,
            "code",
            Domain.CODE,
            "born",
            Domain.DATE,
            "seen",
            Domain.TIMESTAMP,
            "flag",
            Domain.FLAG));
    private static final Pattern MARKER = Pattern.compile("«(\\d+)»");

    private final Choices choices;
    private final Engine home;
    private final Subqueries subqueries;
    private final List<Object> values = new ArrayList<>();

    public RandomExpressions(Choices choices, Engine home, Subqueries subqueries) {
        this.choices = choices;
        this.home = home;
        this.subqueries = subqueries;
    }

    public static List<Term> columnsOf(String alias) {
        List<Term> columns = new ArrayList<>(Stream.of("id", "ref", "n", "tiny", "big")
                .map(name -> new Term(alias + "." + name, Domain.INT, false))
                .toList());
        COLUMNS.forEach((name, type) -> columns.add(new Term(alias + "." + name, type, false)));
        return columns;
    }

    /** Turns the markers of parameters into question marks, in the order in which they ended up in the text. */
    public CaseFile.Step finish(String sql) {
        List<Object> parameters = new ArrayList<>();
        MARKER.matcher(sql).results().forEach(marker -> parameters.add(values.get(Integer.parseInt(marker.group(1)))));
        return new CaseFile.Step(MARKER.matcher(sql).replaceAll("?"), parameters);
    }

    Domain anyType() {
        return choices.oneIn(2) ? choices.of(List.of(Domain.values())) : Domain.INT;
    }

    /** A literal or, where the result's labels and types cannot depend on it, a parameter. */
    public String value(Domain type, boolean mayBind) {
        Object value = switch (type) {
            case INT ->
                choices.oneIn(15)
                        ? choices.of(List.<Object>of(Integer.MAX_VALUE, 1L << 31, (1L << 53) + 1, Long.MAX_VALUE))
                        : (Object) (choices.below(choices.oneIn(3) ? 60 : 9) * (choices.oneIn(6) ? -1 : 1));
            case DECIMAL ->
                choices.of(List.of(
                        new BigDecimal("1.00"),
                        new BigDecimal("3.5"),
                        new BigDecimal("-2.25"),
                        new BigDecimal("12.345"),
                        BigDecimal.valueOf(4)));
            case DOUBLE -> choices.below(20) / 4.0;
            case TEXT -> choices.of(Shop.NAMES);
            case CODE -> choices.of("DE", "de", "US", "DE ", "D", "", "CHNA");
            case DATE -> LocalDate.of(2023, 12, 20).plusDays(choices.below(90));
            case TIMESTAMP ->
                LocalDateTime.of(2024, 3, 9, 0, 0).plusHours(choices.below(72)).plusNanos(1000L * choices.below(2));
            case FLAG -> choices.oneIn(2);
        };
        return bindOrWrite(value, mayBind);
    }

    String bindOrWrite(Object value, boolean mayBind) {
        if (mayBind && choices.oneIn(3)) {
            values.add(value);
            return "«" + (values.size() - 1) + "»";
        }
        String literal = Shop.literal(home, value);
        return literal.startsWith("-") ? "(" + literal + ")" : literal;
    }

    /** A bare column if there is one of this type. */
    public Term column(Domain type, List<Term> scope) {
        List<Term> candidates =
                scope.stream().filter(term -> term.type() == type).toList();
        return candidates.isEmpty() ? new Term(constant(type), type, false) : choices.of(candidates);
    }

    private String constant(Domain type) {
        return type == Domain.DOUBLE && !home.isMySql()
                ? "CAST(" + value(type, false) + " AS double precision)"
                : type == Domain.DOUBLE ? "1.5e0" : value(type, false);
    }

    public Term term(Domain type, List<Term> scope, int depth) {
        return depth == 0 || !choices.oneIn(3)
                ? column(type, scope)
                : new Term(
                        computed(
                                type,
                                scope.stream().filter(term -> !term.arbitrary()).toList(),
                                depth - 1),
                        type,
                        false);
    }

    private String computed(Domain type, List<Term> scope, int depth) {
        Function<Domain, String> of = wanted -> term(wanted, scope, depth).sql();
        Function<Domain, String> either = wanted -> choices.oneIn(2) ? of.apply(wanted) : value(wanted, false);
        if (type == Domain.DOUBLE && choices.oneIn(2)) {
            return "(%s %s %s)"
                    .formatted(of.apply(type), choices.of("+", "-", "*"), choices.of("2", "0.5", small(scope)));
        }
        if (choices.oneIn(3) || type == Domain.DOUBLE || type == Domain.CODE || type == Domain.FLAG) {
            return switch (choices.below(5)) {
                case 0 -> "coalesce(%s, %s)".formatted(of.apply(type), either.apply(type));
                case 1 ->
                    "CASE WHEN %s THEN %s%s END"
                            .formatted(
                                    test(scope, depth),
                                    of.apply(type),
                                    choices.oneIn(2) ? " ELSE " + either.apply(type) : "");
                case 2 -> "nullif(%s, %s)".formatted(of.apply(type), either.apply(type));
                case 3 ->
                    type == Domain.TEXT || type == Domain.CODE || type == Domain.FLAG
                            ? of.apply(type)
                            : "%s(%s, %s)"
                                    .formatted(choices.of("greatest", "least"), of.apply(type), either.apply(type));
                default ->
                    home.isMySql() && (type == Domain.TEXT || type == Domain.CODE)
                            ? of.apply(type)
                            : subqueries.scalar(type, scope, depth);
            };
        }
        return switch (type) {
            case INT ->
                switch (choices.below(8)) {
                    case 7 ->
                        "position(%s IN %s)".formatted(choices.of("'l'", "''", "'L'", "'e '"), of.apply(Domain.TEXT));
                    case 0, 1 ->
                        "(%s %s %s)"
                                .formatted(
                                        small(scope),
                                        choices.of("+", "-", "*"),
                                        choices.oneIn(2) ? small(scope) : choices.of("1", "3", "1000000000"));
                    case 2 ->
                        "(%s %s %d)"
                                .formatted(
                                        of.apply(type),
                                        choices.of("%", home.isMySql() ? "DIV" : home == Engine.DUCKDB ? "//" : "/"),
                                        1 + choices.below(4));
                    case 3 -> choices.of("abs(%s)", "(- %s)", "home_only(%s)").formatted(of.apply(type));
                    case 4 ->
                        "%s(%s)"
                                .formatted(
                                        home == Engine.DUCKDB ? "length" : "char_length",
                                        of.apply(choices.oneIn(3) ? Domain.CODE : Domain.TEXT));
                    case 5 ->
                        (home.isMySql() ? "datediff(%s, %s)" : "(%s - %s)")
                                .formatted(of.apply(Domain.DATE), either.apply(Domain.DATE));
                    default -> home == Engine.POSTGRESQL ? of.apply(type) : datePart(of);
                };
            case DECIMAL ->
                switch (choices.below(4)) {
                    case 0 ->
                        "(%s %s %s)"
                                .formatted(
                                        of.apply(type),
                                        choices.of("+", "-", "*"),
                                        choices.oneIn(2) ? small(scope) : either.apply(type));
                    case 1 ->
                        choices.of(
                                        "abs(%s)",
                                        "floor(%s)",
                                        "ceil(%s)",
                                        "round(%s)",
                                        "round(%s, 1)",
                                        home == Engine.POSTGRESQL ? "(%s / 3)" : "abs(%s)")
                                .formatted(of.apply(type));
                    default -> home == Engine.POSTGRESQL ? datePart(of) : of.apply(type);
                };
            case TEXT ->
                switch (choices.below(4)) {
                    case 0 ->
                        choices.of(
                                        "upper(%s)",
                                        "lower(%s)",
                                        "trim(%s)",
                                        "rtrim(%s)",
                                        "md5(%s)",
                                        home.isMySql() ? "ltrim(%s)" : "(%s || CAST(" + small(scope) + " AS text))")
                                .formatted(of.apply(type));
                    case 1 ->
                        (home.isMySql() || choices.oneIn(2) ? "concat(%s, %s)" : "(%s || %s)")
                                .formatted(of.apply(type), either.apply(type));
                    case 2 ->
                        choices.of("substr(%s, %d)", "substring(%s, %d, 2)", "left(%s, %d)", "right(%s, %d)")
                                .formatted(of.apply(type), 1 + choices.below(3));
                    default ->
                        "replace(%s, %s, %s)"
                                .formatted(
                                        of.apply(type),
                                        choices.of("'a'", "'A'", "''", "'ss'"),
                                        choices.of("'Z'", "''"));
                };
            case DATE ->
                choices.oneIn(2)
                        ? "CAST(%s AS date)".formatted(of.apply(Domain.TIMESTAMP))
                        : (home.isMySql() ? "(%s %s INTERVAL 3 DAY)" : "(%s %s 3)")
                                .formatted(of.apply(type), choices.of("-", "+"));
            default ->
                home == Engine.POSTGRESQL
                        ? "date_trunc('%s', %s)".formatted(choices.of("day", "month", "hour"), of.apply(type))
                        : of.apply(type);
        };
    }

    private String datePart(Function<Domain, String> of) {
        return choices.oneIn(2)
                ? "extract(%s FROM %s)".formatted(choices.of("year", "month", "day", "quarter"), of.apply(Domain.DATE))
                : "extract(%s FROM %s)".formatted(choices.of("day", "hour"), of.apply(Domain.TIMESTAMP));
    }

    private String small(List<Term> scope) {
        return column(
                        Domain.INT,
                        scope.stream()
                                .filter(term -> !term.sql().endsWith(".big"))
                                .toList())
                .sql();
    }

    String test(List<Term> scope, int depth) {
        int form = choices.below(depth == 0 ? 10 : 14);
        if (form >= 10) {
            return switch (form) {
                case 10, 11 ->
                    "(%s %s %s)"
                            .formatted(test(scope, depth - 1), choices.of("OR", "AND", "OR"), test(scope, depth - 1));
                case 12 ->
                    choices.of("(NOT %s)", "(%s IS TRUE)", "(%s IS NOT FALSE)")
                            .formatted("(" + test(scope, depth - 1) + ")");
                default -> subqueries.test(scope, depth - 1);
            };
        }
        Domain type = anyType();
        Term left = term(type, scope, depth);
        String not = choices.oneIn(4) ? "NOT " : "";
        return switch (form) {
            case 0, 1, 2 ->
                "%s %s %s"
                        .formatted(
                                left.sql(),
                                comparison(),
                                value(type == Domain.INT && choices.oneIn(8) ? Domain.DECIMAL : type, true));
            case 3, 4 ->
                "%s %s %s"
                        .formatted(
                                left.sql(),
                                comparison(),
                                term(type, scope, depth).sql());
            case 5 -> left.sql() + " IS " + not + "NULL";
            case 6 ->
                "%s %sIN (%s%s)"
                        .formatted(
                                left.sql(),
                                not,
                                IntStream.range(0, choices.oneIn(8) ? 11 : 2)
                                        .mapToObj(i -> value(type, true))
                                        .collect(joining(", ")),
                                choices.oneIn(8) ? ", NULL" : "");
            case 7 -> "%s %sBETWEEN %s AND %s".formatted(left.sql(), not, value(type, true), value(type, true));
            case 8 ->
                choices.oneIn(2)
                        ? (home.isMySql() ? "%s <=> %s" : "%s IS NOT DISTINCT FROM %s")
                                .formatted(left.sql(), term(type, scope, 0).sql())
                        : rowComparison(type, scope);
            default ->
                "%s %s%s %s"
                        .formatted(
                                term(
                                                Domain.TEXT,
                                                scope.stream()
                                                        .filter(term -> !term.arbitrary())
                                                        .toList(),
                                                depth)
                                        .sql(),
                                not,
                                !home.isMySql() && choices.oneIn(4) ? "ILIKE" : "LIKE",
                                bindOrWrite(
                                        choices.of(
                                                "a%",
                                                "%e", "A_ice%", "a\\_b", "a\\%%", "%", "_", "%\\\\%", "str%e", "%😀%",
                                                "alice"),
                                        true));
        };
    }

    private String comparison() {
        return choices.of("=", "=", "<", ">=", "<>", ">", "<=");
    }

    /** Within one table, because MariaDB itself takes such a test of two tables to rule out an outer join's NULLs. */
    private String rowComparison(Domain type, List<Term> scope) {
        String first = column(type, scope).sql();
        String second = small(scope.stream()
                .filter(term -> term.sql().startsWith(first.replaceFirst("\\..*", ".")))
                .toList());
        return "(%s, %s) %s (%s, %s)"
                .formatted(first, second, comparison(), value(type, false), value(Domain.INT, true));
    }
}
