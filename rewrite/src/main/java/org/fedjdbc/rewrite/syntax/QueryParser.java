package org.fedjdbc.rewrite.syntax;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.catalog.Name;
import org.jspecify.annotations.Nullable;

/**
 * Parses queries into a tree that knows where each part stands in the text. It is lenient, because the
 * home has the last word on what is valid.
 */
public final class QueryParser {
    /** Joins and set operations nest without parentheses. */
    private static final int MAX_CHAIN = 200;

    private record Parsed(Expression.@Nullable Nested subquery, int next) {}

    private final Cursor cursor;
    private final ExpressionParser expressions;

    /** An opaque expression reads its subqueries a second time, which would cost 2^depth without this. */
    private final Map<Integer, Parsed> subqueries = new HashMap<>();

    QueryParser(Cursor cursor) {
        this.cursor = cursor;
        this.expressions = new ExpressionParser(cursor, this);
    }

    /** The statement as a query, if it is one and its structure is understood. */
    public static Optional<Query> parse(Source source) {
        try {
            Cursor cursor = new Cursor(source, 0);
            cursor.require(!source.grammar().has(Grammar.Feature.UNFAMILIAR));
            Query query = new QueryParser(cursor).query();
            return cursor.atStatementEnd() ? Optional.of(query) : Optional.empty();
        } catch (Cursor.Unfamiliar e) {
            return Optional.empty();
        }
    }

    ExpressionParser expressions() {
        return expressions;
    }

    boolean atSubquery() {
        int open = 0;
        while (cursor.peek(open).is("(") && open <= Source.MAX_NESTING) {
            open++;
        }
        if (open == 0
                || !Keywords.startsQuery(cursor.peek(open))
                || cursor.peek(open).is("from")) {
            return false;
        }
        // "((SELECT ...) + 1)" starts like "((SELECT ...) UNION ...)".
        return open == 1 || trySubquery().subquery() != null;
    }

    Expression.Nested subquery() {
        Parsed parsed = trySubquery();
        Expression.Nested subquery = parsed.subquery();
        if (subquery == null) {
            throw new Cursor.Unfamiliar();
        }
        cursor.seek(parsed.next());
        return subquery;
    }

    private Parsed trySubquery() {
        int start = cursor.position();
        Parsed parsed = subqueries.get(start);
        if (parsed == null) {
            Token first = cursor.peek();
            try {
                Query query = cursor.inParentheses(this::query);
                parsed = new Parsed(new Expression.Nested(query, cursor.since(first)), cursor.position());
            } catch (Cursor.Unfamiliar e) {
                parsed = new Parsed(null, start);
            }
            subqueries.put(start, parsed);
            cursor.seek(start);
        }
        return parsed;
    }

    Query query() {
        Token first = cursor.peek();
        boolean hasWith = cursor.accept("with");
        boolean recursive = hasWith && cursor.accept("recursive");
        List<Query.CommonTable> with = hasWith ? cursor.commaSeparated(this::commonTable) : List.of();
        Query.Body body = combination(false);
        List<Query.SortItem> orderBy = orderBy();
        Query.Paging early = paging();
        Query.Locking locking = locking();
        // PostgreSQL takes the two clauses in either order.
        Query.Paging late = early.isWritten() ? early : paging();
        Query.Paging paging = late.isWritten() ? late : early;
        // The homes disagree on whether an outer ORDER BY or OFFSET comes before or after such a limit.
        boolean limitedInside = body instanceof Query.Parenthesized inner
                && inner.query().outermostPaging().isWritten();
        cursor.require(!limitedInside || (orderBy.isEmpty() && !paging.isWritten()));
        cursor.require(locking == null || body instanceof Query.Select);
        return new Query(with, recursive, body, orderBy, paging, locking, cursor.since(first));
    }

    Query.CommonTable commonTable() {
        Name name = cursor.name();
        List<Name> columns = cursor.optionalNames();
        cursor.expect("as");
        cursor.accept("not");
        cursor.accept("materialized");
        return new Query.CommonTable(name, columns, subquery().query());
    }

    /** INTERSECT binds tighter than UNION and EXCEPT. A run of one operator makes one node. */
    private Query.Body combination(boolean intersecting) {
        Token first = cursor.peek();
        Query.Body left = intersecting ? term() : combination(true);
        for (int runs = 0; intersecting ? cursor.at("intersect") : cursor.at("union") || cursor.at("except"); runs++) {
            cursor.require(runs < MAX_CHAIN);
            String operator = cursor.peek().key();
            boolean all = cursor.peek(1).is("all");
            List<Query.Body> operands = new ArrayList<>(List.of(left));
            while (cursor.at(operator) && cursor.peek(1).is("all") == all) {
                cursor.next();
                cursor.acceptAny("all", "distinct");
                operands.add(intersecting ? term() : combination(true));
            }
            left = new Query.Combination(operator, all, List.copyOf(operands), cursor.since(first));
        }
        return left;
    }

    private Query.Body term() {
        Token first = cursor.peek();
        if (cursor.at("(")) {
            return new Query.Parenthesized(subquery().query(), cursor.since(first));
        }
        return cursor.accept("values") ? new Query.Values(expressions.list(), cursor.since(first)) : select();
    }

    private Query.Select select() {
        Token first = cursor.peek();
        cursor.expect("select");
        boolean distinct = !cursor.accept("all") && cursor.acceptAny("distinct", "distinctrow");
        List<Expression> distinctOn =
                distinct && cursor.accept("on") ? cursor.inParentheses(expressions::list) : List.of();
        cursor.acceptAny("sql_no_cache", "sql_cache");
        cursor.require(!cursor.peek().key().matches("sql_(calc_found_rows|\\w+_result)|straight_join|high_priority"));
        List<Query.Item> items = cursor.commaSeparated(this::item);
        List<From> from =
                cursor.accept("from") && !cursor.accept("dual") ? cursor.commaSeparated(this::joined) : List.of();
        Expression where = cursor.accept("where") ? expressions.expression() : null;
        boolean grouped = cursor.accept("group", "by");
        cursor.require(!grouped || !(cursor.at("all") || cursor.at("distinct")));
        List<Expression> groupBy = grouped ? expressions.list() : List.of();
        int groupByEnd = cursor.peek(-1).end();
        boolean groupingSets =
                cursor.accept("with", "rollup") || groupBy.stream().anyMatch(QueryParser::isGroupingSet);
        Expression having = cursor.accept("having") ? expressions.expression() : null;
        Map<String, Expression.Over> windows = new HashMap<>();
        if (cursor.accept("window")) {
            do {
                String name = cursor.name().folded();
                cursor.expect("as");
                windows.put(name, expressions.window());
            } while (cursor.accept(","));
        }
        return new Query.Select(
                distinct && distinctOn.isEmpty(),
                distinctOn,
                items,
                from,
                where,
                groupBy,
                groupByEnd,
                groupingSets,
                having,
                Map.copyOf(windows),
                cursor.since(first));
    }

    private static boolean isGroupingSet(Expression key) {
        return key instanceof Expression.Opaque
                || (key instanceof Expression.Operation row && row.operator().equals("row"))
                || (key instanceof Expression.FunctionCall call
                        && call.name().get(0).folded().matches("rollup|cube"));
    }

    Query.Item item() {
        Token first = cursor.peek();
        Expression expression = expressions.selectItem();
        Token alias = cursor.accept("as")
                        || Keywords.isTableAlias(cursor.peek())
                        || cursor.peek().kind() == Token.Kind.STRING
                ? cursor.next()
                : null;
        return new Query.Item(
                expression,
                alias == null ? null : new Name(alias.text(), alias.kind() != Token.Kind.WORD),
                cursor.since(first));
    }

    From joined() {
        Token first = cursor.peek();
        From left = source();
        for (int joins = 0; ; joins++) {
            boolean natural = cursor.accept("natural");
            From.JoinType type = joinType();
            if (type == null) {
                cursor.require(!natural);
                return left;
            }
            cursor.require(joins < MAX_CHAIN);
            From right = source();
            // "ON CONFLICT" and "ON DUPLICATE KEY" belong to an INSERT.
            boolean conditioned = !cursor.at("on", "conflict") && !cursor.at("on", "duplicate") && cursor.accept("on");
            Expression on = conditioned ? expressions.expression() : null;
            List<Name> using = !conditioned && cursor.accept("using") ? cursor.optionalNames() : List.of();
            left = new From.Join(type, left, right, on, using, natural, cursor.since(first));
        }
    }

    private From.@Nullable JoinType joinType() {
        if (cursor.accept("join")
                || cursor.accept("inner", "join")
                || cursor.accept("cross", "join")
                || cursor.accept("straight_join")) {
            return From.JoinType.INNER;
        }
        if (!cursor.acceptAny("left", "right", "full")) {
            return null;
        }
        From.JoinType type = From.JoinType.valueOf(cursor.peek(-1).key().toUpperCase(Locale.ROOT));
        cursor.accept("outer");
        cursor.expect("join");
        return type;
    }

    From source() {
        Token first = cursor.peek();
        cursor.accept("lateral");
        if (atSubquery()) {
            Query query = subquery().query();
            return new From.Derived(query, alias(), cursor.since(first));
        }
        if (cursor.at("(")) {
            return new From.Grouped(cursor.inParentheses(this::joined), cursor.since(first));
        }
        boolean only = cursor.accept("only");
        Token nameStart = cursor.peek();
        List<Name> name = cursor.qualifiedName();
        if (cursor.at("(")) {
            Expression arguments = expressions.opaqueGroup();
            cursor.accept("with", "ordinality");
            return new From.TableFunction(arguments, alias(), cursor.since(first));
        }
        Flashback flashback = cursor.tableSuffix().flashback();
        Span nameSpan = cursor.since(nameStart);
        From.Alias alias = alias();
        boolean plain = true;
        while (cursor.acceptAny("use", "force", "ignore", "tablesample", "repeatable")) {
            plain &= cursor.at("index") || cursor.at("key");
            while (!cursor.at("(")) {
                cursor.next();
            }
            cursor.skipGroup();
        }
        return new From.Table(name, nameSpan, flashback, alias, only, plain, cursor.since(first));
    }

    private From.@Nullable Alias alias() {
        return cursor.accept("as") || Keywords.isTableAlias(cursor.peek())
                ? new From.Alias(cursor.name(), cursor.optionalNames())
                : null;
    }

    List<Query.SortItem> orderBy() {
        if (!cursor.accept("order", "by")) {
            return List.of();
        }
        cursor.require(!cursor.at("all"));
        return cursor.commaSeparated(() -> {
            Expression key = expressions.expression();
            boolean descending = !cursor.accept("asc") && cursor.accept("desc");
            Boolean nullsFirst = null;
            if (cursor.accept("nulls")) {
                nullsFirst = cursor.next().is("first");
            }
            return new Query.SortItem(key, descending, nullsFirst);
        });
    }

    Query.Paging paging() {
        Token first = cursor.peek();
        Expression limit = null;
        Expression offset = null;
        boolean withTies = false;
        while (cursor.acceptAny("limit", "offset", "fetch")) {
            if (cursor.peek(-1).is("offset")) {
                offset = expressions.expression();
                cursor.acceptAny("rows", "row");
            } else if (cursor.peek(-1).is("fetch")) {
                Token one = new Token(Token.Kind.NUMBER, "1", "", first.start(), first.start());
                cursor.require(cursor.acceptAny("first", "next"));
                limit = cursor.at("row") || cursor.at("rows")
                        ? new Expression.Literal(one, false, one.span())
                        : expressions.expression();
                cursor.require(cursor.acceptAny("rows", "row"));
                withTies = cursor.accept("with", "ties");
                cursor.require(withTies || cursor.accept("only"));
            } else if (!cursor.accept("all")) {
                limit = expressions.expression();
                if (cursor.accept(",")) {
                    offset = limit;
                    limit = expressions.expression();
                }
            }
        }
        return new Query.Paging(
                limit,
                offset,
                withTies,
                cursor.peek().equals(first) ? Span.at(cursor.peek(-1).end()) : cursor.since(first));
    }

    private Query.@Nullable Locking locking() {
        Token first = cursor.peek();
        boolean exclusive = cursor.accept("for", "update") || cursor.accept("for", "no", "key", "update");
        if (!exclusive
                && !cursor.accept("for", "share")
                && !cursor.accept("for", "key", "share")
                && !cursor.accept("lock", "in", "share", "mode")) {
            return null;
        }
        List<Name> tables = cursor.accept("of") ? cursor.commaSeparated(cursor::name) : List.of();
        Query.Wait patience = cursor.accept("nowait")
                ? Query.Wait.NOWAIT
                : cursor.accept("skip", "locked") ? Query.Wait.SKIP_LOCKED : Query.Wait.BLOCK;
        return new Query.Locking(exclusive, tables, patience, cursor.since(first));
    }
}
