package org.fedjdbc.rewrite.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.syntax.Write.Assignment;
import org.jspecify.annotations.Nullable;

/** Parses INSERT, UPDATE, DELETE, MERGE and CREATE TABLE AS, in the syntax of any home. */
public final class WriteParser {
    private final Cursor cursor;
    private final QueryParser queries;
    private final ExpressionParser expressions;
    private final Grammar grammar;
    private final boolean multiTable;
    private boolean withRow;
    private List<Query.CommonTable> with = List.of();
    private boolean recursive;

    private WriteParser(Source source) {
        this.cursor = new Cursor(source, 0);
        this.queries = new QueryParser(cursor);
        this.expressions = queries.expressions();
        this.grammar = source.grammar();
        this.multiTable = grammar.has(Grammar.Feature.MULTI_TABLE_CHANGES);
    }

    /** The statement as a write, if it is one and its structure is understood. */
    public static Optional<Write> parse(Source source) {
        try {
            WriteParser parser = new WriteParser(source);
            parser.cursor.require(!source.grammar().has(Grammar.Feature.UNFAMILIAR));
            Write write = parser.statement();
            return parser.cursor.atStatementEnd() ? Optional.of(write) : Optional.empty();
        } catch (Cursor.Unfamiliar e) {
            return Optional.empty();
        }
    }

    private Write statement() {
        if (cursor.accept("with")) {
            recursive = cursor.accept("recursive");
            with = cursor.commaSeparated(queries::commonTable);
        }
        Token first = cursor.next();
        boolean lenient = false;
        while (grammar.is(Grammar.Terminal.WRITE_MODIFIER, cursor.peek())) {
            lenient |= cursor.next().is("ignore");
        }
        return switch (first.key()) {
            case "insert", "replace" -> insert(first, lenient || first.is("replace"));
            case "update" -> update(first, lenient);
            case "delete" -> delete(first, lenient);
            case "merge" -> merge(first);
            case "create" -> create();
            default -> throw new Cursor.Unfamiliar();
        };
    }

    private Write create() {
        while (!cursor.atStatementEnd()
                && !(cursor.peek(-1).is("as") && !cursor.at("execute"))
                && !cursor.at("select")) {
            if (cursor.at("(")) {
                cursor.skipGroup();
            } else {
                cursor.next();
            }
        }
        Query query = queries.query();
        if (cursor.accept("with")) {
            cursor.accept("no");
            cursor.expect("data");
        }
        return new Write.Create(query);
    }

    private Write insert(Token first, boolean lenient) {
        boolean resolving = lenient || cursor.accept("or", "replace") || cursor.accept("or", "ignore");
        cursor.require(cursor.accept("into") || grammar.has(Grammar.Feature.SHORT_INSERTS));
        Span head = cursor.since(first);
        Token start = cursor.peek();
        List<Name> name = cursor.qualifiedName();
        Flashback flashback = cursor.tableSuffix().flashback();
        Span nameSpan = cursor.since(start);
        From.Alias alias = cursor.accept("as") ? new From.Alias(cursor.name(), List.of()) : null;
        From.Table table = new From.Table(name, nameSpan, flashback, alias, false, true, cursor.since(start));
        Write.Insertion insertion = insertion();
        Query source = insertion.rows().isEmpty() ? queries.query() : null;
        Query.Body body = source != null
                ? new Query.Parenthesized(source, source.span())
                : new Query.Values(cells(insertion), cursor.since(start));
        // The alias must differ from the table's name, and the rows must be written without ROW.
        From.Alias rowAlias = grammar.has(Grammar.Feature.ROW_CONSTRUCTORS)
                        && source == null
                        && !first.is("replace")
                        && !withRow
                        && cursor.accept("as")
                ? new From.Alias(cursor.name(), cursor.optionalNames())
                : null;
        cursor.require(rowAlias == null
                || !rowAlias.name().text().equals(name.get(name.size() - 1).text()));
        Token clause = cursor.peek();
        boolean conflicts = cursor.at("on");
        Write.SetList onConflict = conflicts ? conflict() : null;
        Span conflict =
                conflicts ? cursor.since(clause) : Span.at(cursor.peek(-1).end());
        return new Write.Insert(
                head,
                table,
                insertion,
                query(body, List.of(), null),
                rowAlias,
                conflict,
                onConflict,
                resolving || conflicts,
                returning());
    }

    private Write.Insertion insertion() {
        int columnsAt = cursor.peek(-1).end();
        if (grammar.has(Grammar.Feature.SHORT_INSERTS) && cursor.accept("set")) {
            List<Assignment> assignments = setList().assignments();
            return new Write.Insertion(
                    assignments.stream()
                            .map(assignment -> assignment
                                    .column()
                                    .parts()
                                    .get(assignment.column().parts().size() - 1))
                            .toList(),
                    columnsAt,
                    List.of(assignments.stream()
                            .map(assignment -> Optional.ofNullable(assignment.value()))
                            .toList()));
        }
        List<Name> columns = cursor.accept("(", ")")
                ? List.of()
                : cursor.at("(") && !queries.atSubquery() ? cursor.optionalNames() : null;
        if (cursor.accept("default", "values")) {
            return new Write.Insertion(List.of(), columnsAt, List.of(List.of()));
        }
        int start = cursor.position();
        withRow = grammar.has(Grammar.Feature.ROW_CONSTRUCTORS) && cursor.at("values", "row");
        List<List<Optional<Expression>>> rows =
                cursor.acceptAny("values", "value") ? cursor.commaSeparated(this::row) : List.of();
        if (withRow
                && Stream.of("union", "intersect", "except", "order", "limit").anyMatch(cursor::at)) {
            // They are the start of a query.
            cursor.seek(start);
            rows = List.of();
        }
        return new Write.Insertion(
                columns == null && !rows.isEmpty() && rows.get(0).isEmpty() ? List.of() : columns, columnsAt, rows);
    }

    private List<Optional<Expression>> row() {
        cursor.require(!withRow || cursor.accept("row"));
        return cursor.accept("(", ")") ? List.of() : cursor.inParentheses(() -> cursor.commaSeparated(this::value));
    }

    private static List<Expression> cells(Write.Insertion insertion) {
        return insertion.rows().stream()
                .flatMap(List::stream)
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Expression> value() {
        return !cursor.peek(1).is("(") && cursor.accept("default")
                ? Optional.empty()
                : Optional.of(expressions.expression());
    }

    private Write.@Nullable SetList conflict() {
        if (cursor.accept("on", "duplicate", "key", "update")) {
            return setList();
        }
        cursor.expect("on", "conflict");
        while (!cursor.accept("do")) {
            cursor.next();
        }
        if (cursor.accept("nothing")) {
            return null;
        }
        cursor.expect("update", "set");
        Write.SetList list = setList();
        where();
        return list;
    }

    private Write.SetList setList() {
        int start = cursor.peek().start();
        return new Write.SetList(
                cursor.commaSeparated(this::assignment).stream()
                        .flatMap(List::stream)
                        .toList(),
                start);
    }

    private List<Assignment> assignment() {
        boolean several = cursor.at("(");
        List<Expression.Identifier> columns =
                several ? cursor.inParentheses(() -> cursor.commaSeparated(this::identifier)) : List.of(identifier());
        boolean part = !multiTable && columns.get(0).parts().size() > 1;
        for (; !cursor.accept("="); part = true) {
            cursor.require(cursor.next().kind() != Token.Kind.WORD);
        }
        int before = cursor.position();
        Expression value = value().orElse(null);
        // DEFAULT inside a row would mean the default of the home's scratch table.
        cursor.require(!several
                || IntStream.range(before, cursor.position())
                        .noneMatch(i -> cursor.source().token(i).is("default")));
        boolean whole = !several && !part;
        return columns.stream()
                .map(column -> new Assignment(
                        multiTable
                                ? column
                                : new Expression.Identifier(column.parts().subList(0, 1), column.span()),
                        value,
                        whole))
                .toList();
    }

    private Expression.Identifier identifier() {
        Token first = cursor.peek();
        List<Name> name = cursor.qualifiedName();
        cursor.accept(".", "*");
        return new Expression.Identifier(name, cursor.since(first));
    }

    private Write update(Token first, boolean lenient) {
        Span head = cursor.since(first);
        List<From> from = new ArrayList<>(cursor.commaSeparated(queries::joined));
        Token set = cursor.peek();
        cursor.expect("set");
        Write.SetList list = setList();
        boolean more = cursor.accept("from");
        Span middle = cursor.since(set);
        from.addAll(more ? cursor.commaSeparated(queries::joined) : List.of());
        List<Expression> read = new ArrayList<>(values(List.of(list)));
        list.assignments().stream()
                .filter(assignment -> multiTable)
                .forEach(assignment -> read.add(assignment.column()));
        return change("update", read, from, List.of(list), List.of(), head, middle, lenient);
    }

    private static List<Expression> values(List<Write.SetList> lists) {
        return lists.stream()
                .flatMap(list -> list.assignments().stream())
                .flatMap(assignment -> Stream.ofNullable(assignment.value()))
                .distinct()
                .toList();
    }

    private Write delete(Token first, boolean lenient) {
        List<Expression.Identifier> deleted = cursor.at("from") ? List.of() : cursor.commaSeparated(this::identifier);
        cursor.expect("from");
        int tables = cursor.position();
        if (multiTable && deleted.isEmpty()) {
            deleted = cursor.commaSeparated(this::identifier);
            if (!cursor.accept("using")) {
                deleted = List.of();
                cursor.seek(tables);
            }
        }
        Span head = cursor.since(first);
        List<From> from = new ArrayList<>(cursor.commaSeparated(queries::joined));
        Span middle = cursor.at("using")
                ? cursor.next().span()
                : Span.at(cursor.peek(-1).end());
        from.addAll(cursor.peek(-1).is("using") ? cursor.commaSeparated(queries::joined) : List.of());
        return change("delete", List.of(), from, List.of(), deleted, head, middle, lenient);
    }

    private Write change(
            String verb,
            List<Expression> read,
            List<From> from,
            List<Write.SetList> lists,
            List<Expression.Identifier> deleted,
            Span head,
            Span middle,
            boolean lenient) {
        Expression where = where();
        List<Query.SortItem> orderBy = queries.orderBy();
        Query.Paging paging = queries.paging();
        Write.Returning returning = returning();
        return new Write.Change(
                verb,
                query(select(read, returning, from, where), orderBy, paging),
                lists,
                List.of(),
                deleted,
                head,
                middle,
                lenient,
                returning);
    }

    private @Nullable Expression where() {
        cursor.require(!cursor.at("where", "current", "of"));
        return cursor.accept("where") ? expressions.expression() : null;
    }

    private Write merge(Token first) {
        cursor.expect("into");
        Span head = cursor.since(first);
        From target = queries.source();
        cursor.expect("using");
        From source = queries.source();
        cursor.expect("on");
        Expression on = expressions.expression();
        Span joined = target.span().to(cursor.peek(-1).span());
        List<Expression> read = new ArrayList<>();
        List<Write.SetList> lists = new ArrayList<>();
        List<Write.Insertion> insertions = new ArrayList<>();
        boolean bySource = false;
        while (cursor.accept("when")) {
            cursor.accept("not");
            cursor.expect("matched");
            bySource |= cursor.accept("by", "source");
            cursor.accept("by", "target");
            read.addAll(cursor.accept("and") ? List.of(expressions.expression()) : List.of());
            cursor.expect("then");
            if (cursor.accept("update", "set")) {
                lists.add(setList());
            } else if (cursor.accept("insert")) {
                insertions.add(insertion());
                cursor.require(insertions.get(insertions.size() - 1).rows().size() == 1);
            } else {
                cursor.require(cursor.accept("delete") || cursor.accept("do", "nothing"));
            }
        }
        read.addAll(values(lists));
        insertions.forEach(insertion -> read.addAll(cells(insertion)));
        Write.Returning returning = returning();
        // Rows of the target that match nothing matter only to BY SOURCE.
        From join = new From.Join(
                bySource ? From.JoinType.FULL : From.JoinType.RIGHT, target, source, on, List.of(), false, joined);
        return new Write.Change(
                "merge",
                query(select(read, returning, List.of(join), null), List.of(), null),
                lists,
                insertions,
                List.of(),
                head,
                head,
                false,
                returning);
    }

    private Write.@Nullable Returning returning() {
        Token keyword = cursor.peek();
        if (!cursor.accept("returning")) {
            return null;
        }
        Token first = cursor.peek();
        return new Write.Returning(cursor.commaSeparated(queries::item), cursor.since(keyword), cursor.since(first));
    }

    private Query.Select select(
            List<Expression> read, Write.@Nullable Returning returning, List<From> from, @Nullable Expression where) {
        // With an alias, nothing tries to give the expression one in the text.
        List<Query.Item> items = Stream.concat(
                        read.stream(),
                        returning == null
                                ? Stream.empty()
                                : returning.items().stream().map(Query.Item::expression))
                .map(expression -> new Query.Item(expression, new Name("fed_item", true), expression.span()))
                .toList();
        return new Query.Select(
                false,
                List.of(),
                items,
                from,
                where,
                List.of(),
                0,
                false,
                null,
                Map.of(),
                cursor.source().span());
    }

    private Query query(Query.Body body, List<Query.SortItem> orderBy, Query.@Nullable Paging paging) {
        return new Query(
                with,
                recursive,
                body,
                orderBy,
                paging != null
                        ? paging
                        : new Query.Paging(
                                null, null, false, Span.at(body.span().end())),
                null,
                cursor.source().span());
    }
}
