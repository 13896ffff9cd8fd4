package org.fedjdbc.conformance.shop;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.shop.RandomExpressions.Domain;
import org.fedjdbc.conformance.shop.RandomExpressions.Term;

/** Writes random queries over {@link Shop} whose answers are determined. */
public final class RandomQueries implements RandomExpressions.Subqueries {
    /** @param sorted whether it ends in an ORDER BY of all its columns */
    public record Select(String sql, List<Term> columns, boolean sorted) {}

    public record Tables(String sql, List<Term> columns) {}

    public final RandomExpressions expressions;
    private final Choices choices;
    private final Engine home;
    private final List<String> tables;
    private int aliases;
    private boolean arbitrary;

    /** @param changed a table to leave out, since homes differ on reading the one that is being changed */
    public RandomQueries(Choices choices, Engine home, String changed) {
        this.choices = choices;
        this.home = home;
        this.expressions = new RandomExpressions(choices, home, this);
        // Half the statements stay on one server, where the most is pushed down.
        this.tables = (choices.oneIn(2) ? Stream.of("a1", "h1", "b1", "h2", "a2", "a3") : Stream.of("a1", "a2", "a3"))
                .filter(table -> !table.equals(changed))
                .toList();
    }

    /** Whether the result may hold any of several strings that the home takes as equal. */
    public boolean isArbitrary() {
        return arbitrary;
    }

    public Select statement() {
        if (!choices.oneIn(10)) {
            return query(types(), 2);
        }
        Select common = query(types(), 1);
        Tables first = named("w", common, alias());
        Tables from = choices.oneIn(2) ? join(first, choices.oneIn(2) ? named("w", common, alias()) : table(0)) : first;
        Select body = select(from, types(), List.of(), 1, true);
        return new Select("WITH w AS (" + common.sql() + ") " + body.sql(), body.columns(), body.sorted());
    }

    private List<Domain> types() {
        return IntStream.rangeClosed(0, choices.below(3))
                .mapToObj(i -> expressions.anyType())
                .toList();
    }

    private Select query(List<Domain> types, int depth) {
        if (depth == 0 || !choices.oneIn(6)) {
            return select(from(depth), types, List.of(), depth, true);
        }
        Select left = select(from(depth - 1), types, List.of(), depth - 1, false);
        Select right = select(from(depth - 1), types, List.of(), depth - 1, false);
        String operator = choices.of("UNION ALL", "UNION", "EXCEPT", "INTERSECT", "UNION ALL");
        List<Term> columns = IntStream.range(0, types.size())
                .mapToObj(i -> picked(
                        left.columns().get(i),
                        !operator.equals("UNION ALL") || right.columns().get(i).arbitrary()))
                .toList();
        return ordered(left.sql() + " " + operator + " " + right.sql(), columns);
    }

    private Term picked(Term term, boolean amongEquals) {
        boolean open = term.arbitrary()
                || (amongEquals && home.isMySql() && (term.type() == Domain.TEXT || term.type() == Domain.CODE));
        // PostgreSQL also takes 1 and 1.00 as equal, and padded and unpadded text.
        arbitrary |= open
                || (amongEquals
                        && home == Engine.POSTGRESQL
                        && (term.type() == Domain.DECIMAL || term.type() == Domain.CODE));
        return new Term(term.sql(), term.type(), open);
    }

    private Select select(Tables from, List<Domain> types, List<Term> outer, int depth, boolean mayOrder) {
        List<Term> scope = from.columns();
        String where = where(scope, outer, depth);
        String grouping = "";
        List<Term> items;
        if (choices.oneIn(3)) {
            List<Term> keys = IntStream.range(0, choices.below(3))
                    .mapToObj(i -> expressions.term(choices.of(types), scope, 1))
                    .filter(key -> key.sql().matches("[^«]*t\\d+\\.[^«]*")
                            && !key.sql().contains("SELECT"))
                    .map(key -> picked(key, true))
                    .toList();
            items = types.stream()
                    .map(type -> keys.stream()
                            .filter(key -> key.type() == type && !choices.oneIn(3))
                            .findFirst()
                            .orElseGet(() -> aggregate(type, scope)))
                    .toList();
            grouping = keys.isEmpty() ? "" : keys.stream().map(Term::sql).collect(joining(", ", " GROUP BY ", ""));
            grouping += choices.oneIn(4)
                    ? " HAVING " + aggregate(Domain.INT, scope).sql() + choices.of(" > ", " < ")
                            + expressions.value(Domain.INT, true)
                    : "";
        } else {
            items = types.stream()
                    .map(type -> type == Domain.INT && choices.oneIn(12)
                            ? window(scope)
                            : expressions.term(type, scope, depth))
                    .toList();
        }
        boolean distinct = choices.oneIn(7);
        String list = IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i).sql() + " AS c" + i)
                .collect(joining(", "));
        List<Term> columns = IntStream.range(0, items.size())
                .mapToObj(
                        i -> picked(new Term("c" + i, types.get(i), items.get(i).arbitrary()), distinct))
                .toList();
        String sql = "SELECT " + (distinct ? "DISTINCT " : "") + list + " FROM " + from.sql() + where + grouping;
        return mayOrder ? ordered(sql, columns) : new Select(sql, columns, false);
    }

    public String where(List<Term> scope, List<Term> outer, int depth) {
        List<String> tests = new ArrayList<>();
        if (!outer.isEmpty() && !choices.oneIn(3)) {
            tests.add(equality(scope, outer));
        }
        IntStream.range(0, choices.below(3)).forEach(i -> tests.add(expressions.test(scope, depth)));
        return tests.isEmpty() ? "" : " WHERE " + String.join(" AND ", tests);
    }

    private Term aggregate(Domain type, List<Term> scope) {
        List<Term> plain = scope.stream().filter(term -> !term.arbitrary()).toList();
        String argument = flat(type, plain);
        if (type == Domain.FLAG) {
            return new Term("(count(" + argument + ") > 1)", type, false);
        }
        List<String> forms = new ArrayList<>(List.of("min(%s)", "max(%s)"));
        if (type == Domain.INT) {
            argument = choices.oneIn(3) ? expressions.column(Domain.INT, plain).sql() : argument;
            forms.addAll(List.of(
                    "count(*)",
                    "count(%s)",
                    "count(DISTINCT " + flat(expressions.anyType(), plain).replace("%", "%%") + ")"));
            forms.add("sum("
                    + expressions
                            .column(
                                    Domain.INT,
                                    plain.stream()
                                            .filter(term -> term.sql().matches(".*\\.(n|ref|tiny)"))
                                            .toList())
                            .sql()
                    + ")");
        } else if (type == Domain.DECIMAL || type == Domain.DOUBLE) {
            forms.addAll(
                    home == Engine.DUCKDB && type == Domain.DECIMAL
                            ? List.of("sum(%s)")
                            : List.of("sum(%s)", "avg(%s)", "sum(DISTINCT %s)"));
        }
        String call = choices.of(forms).formatted(argument);
        return picked(
                new Term(
                        call
                                + (!home.isMySql() && choices.oneIn(8)
                                        ? " FILTER (WHERE " + expressions.test(plain, 0) + ")"
                                        : ""),
                        type,
                        false),
                true);
    }

    private String flat(Domain type, List<Term> scope) {
        String sql = expressions.term(type, scope, 1).sql();
        return sql.contains("SELECT") ? expressions.column(type, scope).sql() : sql;
    }

    private Term window(List<Term> scope) {
        Term partition = expressions.column(expressions.anyType(), scope);
        Term order = expressions.column(expressions.anyType(), scope);
        if (!partition.sql().matches("t\\d+\\..*") || !order.sql().matches("t\\d+\\..*")) {
            return expressions.column(Domain.INT, scope);
        }
        String function = choices.of(
                "rank()",
                "dense_rank()",
                "count(*)",
                "max(" + expressions.column(Domain.INT, scope).sql() + ")");
        return new Term(
                "%s OVER (PARTITION BY %s ORDER BY %s%s)"
                        .formatted(function, partition.sql(), order.sql(), choices.of("", " DESC")),
                Domain.INT,
                false);
    }

    private Select ordered(String sql, List<Term> columns) {
        if (!choices.oneIn(3)) {
            return new Select(sql, columns, false);
        }
        String keys = IntStream.range(0, columns.size())
                .mapToObj(i -> (choices.oneIn(2) ? "c" + i : String.valueOf(i + 1))
                        + choices.of("", " DESC")
                        + (home.isMySql() ? "" : choices.of("", "", " NULLS FIRST", " NULLS LAST")))
                .collect(joining(", "));
        String paging = choices.oneIn(4)
                ? ""
                : " LIMIT " + expressions.bindOrWrite(1 + choices.below(12), true)
                        + (choices.oneIn(3) ? " OFFSET " + choices.below(20) : "");
        return new Select(
                sql + " ORDER BY " + keys + paging,
                columns.stream().map(column -> picked(column, true)).toList(),
                true);
    }

    public Tables from(int depth) {
        Tables from = table(depth);
        for (int joins = choices.of(List.of(0, 0, 0, 1, 1, 2)); joins > 0; joins--) {
            Tables right = table(depth);
            from = join(from, choices.oneIn(8) ? parenthesized(join(right, table(0))) : right);
        }
        return from;
    }

    private static Tables parenthesized(Tables join) {
        return new Tables("(" + join.sql() + ")", join.columns());
    }

    private Tables join(Tables left, Tables right) {
        List<Term> columns =
                Stream.concat(left.columns().stream(), right.columns().stream()).toList();
        String type = choices.of(
                "JOIN", "LEFT JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", home.isMySql() ? "JOIN" : "FULL JOIN");
        String on = equality(left.columns(), right.columns())
                + (choices.oneIn(3) ? " AND " + expressions.test(columns, 0) : "");
        return new Tables(left.sql() + " " + type + " " + right.sql() + " ON " + on, columns);
    }

    /** Mostly on keys, so that results stay small. */
    String equality(List<Term> left, List<Term> right) {
        Domain type = choices.oneIn(6)
                ? choices.of(List.of(Domain.TEXT, Domain.DATE, Domain.DECIMAL, Domain.TIMESTAMP))
                : Domain.INT;
        UnaryOperator<List<Term>> keys = scope -> scope.stream()
                .filter(term -> !term.sql().matches(".*\\.(n|tiny|big)"))
                .toList();
        return expressions.column(type, keys.apply(left)).sql() + " = "
                + expressions.column(type, keys.apply(right)).sql();
    }

    public Tables table(int depth) {
        String alias = alias();
        if (depth == 0 || !choices.oneIn(6)) {
            return new Tables(choices.of(tables) + " " + alias, RandomExpressions.columnsOf(alias));
        }
        Select derived = query(
                Stream.concat(Stream.of(Domain.INT), types().stream()).toList(), depth - (choices.oneIn(2) ? 0 : 1));
        return named("(" + derived.sql() + ")", derived, alias);
    }

    private static Tables named(String source, Select query, String alias) {
        return new Tables(
                source + " " + alias,
                query.columns().stream()
                        .map(column -> new Term(alias + "." + column.sql(), column.type(), column.arbitrary()))
                        .toList());
    }

    private String alias() {
        return "t" + ++aliases;
    }

    @Override
    public String scalar(Domain type, List<Term> outer, int depth) {
        Tables from = table(0);
        return "(SELECT " + aggregate(type, from.columns()).sql() + " FROM " + from.sql()
                + where(from.columns(), outer, depth) + ")";
    }

    @Override
    public String test(List<Term> outer, int depth) {
        String not = choices.oneIn(3) ? "NOT " : "";
        if (choices.oneIn(2)) {
            Tables from = from(0);
            return not + "EXISTS (SELECT " + choices.of("1", "*") + " FROM " + from.sql()
                    + where(from.columns(), outer, depth) + ")";
        }
        Domain type = expressions.anyType();
        // MariaDB itself overlooks the subquery's NULLs for a value that its column could not hold.
        List<Term> wanted = outer.stream()
                .filter(term -> !home.isMySql() || !term.sql().endsWith(".big"))
                .toList();
        return expressions.column(type, wanted).sql() + " " + not + "IN ("
                + select(table(0), List.of(type), choices.oneIn(4) ? outer : List.of(), depth, false)
                        .sql() + ")";
    }
}
