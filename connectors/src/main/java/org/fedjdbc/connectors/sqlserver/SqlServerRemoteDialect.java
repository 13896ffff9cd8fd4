package org.fedjdbc.connectors.sqlserver;

import static org.fedjdbc.rewrite.dialect.Obstacles.unless;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.Bounds;
import org.fedjdbc.rewrite.dialect.Fidelity;
import org.fedjdbc.rewrite.dialect.Operations;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.Spelling;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** SQL Server as a remote. Truth values are the numbers 1 and 0, and text is written as {@link SqlServerText} describes. */
public final class SqlServerRemoteDialect implements RemoteDialect {
    private static final int MAX_REPEATED_TERMS = 2000;
    private static final String CUT = "DATEADD(NANOSECOND, -(DATEPART(NANOSECOND, {0}) % 1000), {0})";

    private final SqlServerText text;
    private final Operations operations;

    /** @param utf8 whether it has UTF-8 collations, as from 2019 on */
    public SqlServerRemoteDialect(boolean utf8) {
        this.text = new SqlServerText(utf8);
        this.operations = SqlServerCalls.operations(text);
    }

    @Override
    public boolean can(Ability ability) {
        return switch (ability) {
            case QUERIES,
                    ANY_SUBQUERY,
                    FULL_JOIN,
                    INTERSECT_AND_EXCEPT,
                    WINDOWS,
                    DISTINCT_WINDOWS,
                    MERGE_ANY_SUBQUERY,
                    STANDARD_IN,
                    READ_CHANGED_TABLE,
                    SUBQUERY_BESIDE_TOTAL,
                    FILTERED_EXTREMES,
                    MANY_ROWS,
                    JOINED_CHANGES,
                    PAGED_LOCKS -> true;
            case INTERSECT_AND_EXCEPT_ALL,
                    NULLS_FIRST_AND_LAST,
                    INSERT_RETURNING,
                    SCALE_PER_VALUE,
                    MIXED_TYPES,
                    ROW_LISTS,
                    KEY_TABLES,
                    SHARED_WITH,
                    LOCKS_AFTER_SORTING -> false;
        };
    }

    /** A request has at most 2,100 parameters, of which the driver takes a few. */
    @Override
    public int maxValues() {
        return 2000;
    }

    @Override
    public Spelling column(RemoteColumn actual, SqlType declared) {
        SqlType type = actual.type();
        if (declared.kind().isText() && type.kind().isText()) {
            return text.column(type, declared);
        } else if (declared.is(Kind.BYTES)) {
            return Spelling.none("SQL Server ignores trailing zeros when it compares bytes");
        } else if (type.is(Kind.BOOLEAN) && (declared.is(Kind.BOOLEAN) || declared.is(Kind.INTEGER))) {
            // A bit cannot be summed, and has no minimum.
            return Spelling.of("CAST({0} AS int)");
        } else if (declared.is(Kind.BOOLEAN) && type.kind().isExactNumber()) {
            return Spelling.of("ABS(SIGN({0}))");
        }
        return StandardSql.unconverted(actual, declared).then(asRead(type, declared));
    }

    private static String asRead(SqlType type, SqlType declared) {
        if (SqlServerTypes.hasSevenDigits(type)) {
            return CUT;
        } else if (SqlServerCalls.isKnown(declared) && type.scale() < declared.scale()) {
            return SqlServerCalls.cast(declared);
        }
        return switch (type.toString()) {
            // The driver shows its 300ths of a second as milliseconds.
            case "datetime", "smalldatetime" -> "CAST({0} AS datetime2(3))";
            case "money", "smallmoney" -> "CAST({0} AS decimal(19,4))";
            case "real" -> declared.is(Kind.REAL) ? "{0}" : "CAST({0} AS float)";
            default -> declared.is(Kind.DECIMAL) && type.is(Kind.INTEGER) ? "CAST({0} AS decimal(19,0))" : "{0}";
        };
    }

    @Override
    public Sql fetch(Sql reference, RemoteColumn actual, SqlType declared) {
        SqlType type = actual.type();
        if (SqlServerTypes.isNamed(type, "geography", "geometry", "hierarchyid")) {
            return Sql.format(
                    declared.is(Kind.BYTES) ? "CAST({0} AS varbinary(max))" : "CAST({0} AS nvarchar(max))", reference);
        }
        return type.is(Kind.INSTANT) ? transport(reference, type) : reference;
    }

    @Override
    public Sql transport(Sql value, SqlType type) {
        // The driver would put an old instant on the Julian calendar. The length cuts off a seventh digit.
        return type.is(Kind.INSTANT)
                ? Sql.format("(CONVERT(varchar(26), CAST(SWITCHOFFSET({0}, 0) AS datetime2(7)), 121) + 'Z')", value)
                : stored(type).apply(value);
    }

    @Override
    public Spelling stored(SqlType type) {
        return type.kind().isText() ? SqlServerText.BARE : Spelling.AS_IS;
    }

    @Override
    public Optional<String> obstacleToStoring(RemoteColumn column) {
        return unless(
                !SqlServerTypes.hasCodePage(column.type())
                        && !SqlServerTypes.isNamed(column.type(), "datetime", "smalldatetime"),
                "SQL Server would change a value that a %s cannot hold".formatted(column.type()));
    }

    @Override
    public Sql value(Sql marker, SqlType type) {
        return type.kind().isText() ? text.operand().apply(marker) : typed(marker, type);
    }

    private static Sql typed(Sql marker, SqlType type) {
        return Sql.format(
                switch (type.kind()) {
                    case DATE -> "CAST({0} AS date)";
                    case TIME -> "CAST({0} AS time)";
                    case TIMESTAMP -> "CAST({0} AS datetime2)";
                    case INSTANT -> "CAST({0} AS datetimeoffset)";
                    case UUID -> "CAST({0} AS uniqueidentifier)";
                    default -> "{0}";
                },
                marker);
    }

    @Override
    public Sql cell(Sql marker, RemoteColumn column) {
        return typed(marker, column.type());
    }

    /** Two rows whose times differ only in the seventh digit must both be hit, so that neither is taken for the other. */
    @Override
    public Spelling keyTest(RemoteColumn column, SqlType declared, boolean exactly) {
        SqlType type = column.type();
        Spelling subject =
                exactly ? text.column(type, declared) : Spelling.of(SqlServerTypes.hasSevenDigits(type) ? CUT : "{0}");
        return Spelling.of(sql -> Sql.format(
                "{0} = {1}",
                subject.apply(sql.get(0)), exactly ? value(sql.get(1), type) : ownValue(sql.get(1), type, type)));
    }

    /** To meet a Unicode value, the server would convert a varchar column, and so scan it. */
    @Override
    public Sql ownValue(Sql marker, SqlType type, SqlType declared) {
        Collation collation = type.collation();
        if (SqlServerTypes.hasCodePage(type)
                && type.size() != SqlType.ANY
                && collation != null
                && collation.name().matches("\\w+")) {
            return Sql.format("CAST({0} COLLATE " + collation.name() + " AS varchar(8000))", marker);
        }
        return Sql.format(
                SqlServerTypes.isNamed(type, "datetime") ? "CAST({0} AS datetime)" : "{0}", typed(marker, type));
    }

    @Override
    public Spelling asValue() {
        return Spelling.of("CASE WHEN {0} THEN 1 WHEN NOT {0} THEN 0 END");
    }

    @Override
    public Spelling asCondition() {
        return Spelling.of("({0} = 1)");
    }

    @Override
    public Spelling nullKey() {
        return Spelling.of("CASE WHEN {0} IS NULL THEN 1 ELSE 0 END");
    }

    @Override
    public Spelling counted(RemoteColumn column) {
        return Spelling.of(
                column.type().is(Kind.OTHER) || SqlServerTypes.isNamed(column.type(), "text", "ntext", "image")
                        ? "CASE WHEN {0} IS NOT NULL THEN 1 END"
                        : "{0}");
    }

    /** A sum has the type of its terms. */
    @Override
    public Spelling summand(SqlType type) {
        return Spelling.of(
                type.is(Kind.DECIMAL) || type.kind().isFloat()
                        ? "{0}"
                        : type.size() == 64 ? "CAST({0} AS decimal(19,0))" : "CAST({0} AS bigint)");
    }

    @Override
    public String function(String standard) {
        return standard.equals("COUNT") ? "COUNT_BIG" : standard;
    }

    @Override
    public Optional<String> obstacle(Scalar scalar, Bounds bounds) {
        return SqlServerLimits.obstacle(scalar, bounds);
    }

    @Override
    public Optional<String> obstacleToMixing(List<Scalar> values, Bounds bounds) {
        List<SqlType> types = values.stream()
                .map(Scalar::type)
                .filter(type -> type.kind().isExactNumber())
                .toList();
        return unless(
                types.stream().noneMatch(type -> type.is(Kind.DECIMAL))
                        || types.stream()
                                .allMatch(type -> type.scale() != SqlType.ANY
                                        && type.scale() == types.get(0).scale()),
                "SQL Server might round decimals of different scales");
    }

    @Override
    public Optional<String> obstacleToComparing(Scalar value) {
        return unless(
                Trees.nodes(value).stream().anyMatch(node -> !node.isValue() && !(node instanceof Scalar.Call)),
                "SQL Server does not sort by a constant");
    }

    @Override
    public Optional<String> obstacleToRepeating(long terms) {
        return unless(terms <= MAX_REPEATED_TERMS, "it is nested too deeply for SQL Server");
    }

    @Override
    public Optional<String> obstacleToPage(Scalar limit, Bounds bounds) {
        return unless(bounds.has(limit, Values::isPositive), "SQL Server takes no limit of 0 after an offset");
    }

    @Override
    public Spelling collate(Collation collation, Collation.Use use, @Nullable RemoteColumn plain) {
        if (!collation.isBinaryFor(use)) {
            return StandardSql.lacking(collation);
        }
        return use == Collation.Use.ORDER
                ? SqlServerText.IN_ORDER.onlyIf(text.utf8(), "SQL Server sorts by code point only from 2019 on")
                : Spelling.AS_IS;
    }

    @Override
    public Fidelity fidelity(RemoteColumn column, SqlType declared, Op op) {
        SqlType type = column.type();
        if (type.is(declared.kind()) && SqlServerTypes.isNamed(type, "datetime")) {
            Predicate<Object> held = value ->
                    value instanceof LocalDateTime time && time.getYear() >= 1753 && time.getNano() % 10_000_000 == 0;
            return new Fidelity(held, held, false);
        } else if (type.is(declared.kind()) && SqlServerTypes.hasSevenDigits(type)) {
            Predicate<Object> any = value -> true;
            boolean exact = op == Op.LESS || op == Op.GREATER_OR_EQUAL;
            return new Fidelity(exact ? any : null, exact || op == Op.GREATER ? any : null, false);
        }
        Collation wanted = declared.collation();
        boolean narrows = (op == Op.EQUAL || op == Op.IN)
                && SqlServerTypes.isNamed(type, "char", "varchar", "nchar", "nvarchar")
                && wanted != null
                && wanted.exactEquality();
        // A character that the code page lacks becomes another, which only adds rows.
        return narrows
                ? new Fidelity(
                        null, value -> value.toString().length() <= SqlServerText.LONGEST, type.collation() != null)
                : Fidelity.NONE;
    }

    @Override
    public Spelling call(Scalar.Call call) {
        return operations.spelling(call);
    }

    /** A list of text meets only a bare column. */
    @Override
    public Sql in(Sql subject, List<Slot> values, SqlType type) {
        List<Sql> operands = Stream.concat(
                        Stream.of(subject), values.stream().map(slot -> ownValue(Sql.slot(slot), type, type)))
                .toList();
        return (type.is(Kind.DECIMAL) ? SqlServerCalls.anyEqual(values.size()) : StandardSql.IN).apply(operands);
    }

    /** OFFSET needs an order, and a subquery's columns need names. */
    @Override
    public Sql select(Block block) {
        boolean skips = block.offset() != null;
        return new Sql.Builder()
                .add(block.distinct() ? "SELECT DISTINCT " : "SELECT ")
                .add(Sql.ifGiven("TOP ({0}) ", skips ? null : block.limit()))
                .add(block.values().isEmpty() ? Sql.text("1 AS c1") : Sql.join(", ", block.values()))
                .add(block.rows())
                .clause(
                        " ORDER BY ",
                        ", ",
                        skips && block.order().isEmpty() ? List.of(Sql.text("(SELECT NULL)")) : block.order())
                .add(skips ? paging(block.limit(), block.offset()) : Sql.EMPTY)
                .build();
    }

    @Override
    public Sql paging(@Nullable Sql limit, @Nullable Sql offset) {
        return Sql.format(" OFFSET {0} ROWS", offset == null ? Sql.text("0") : offset)
                .then(Sql.ifGiven(" FETCH NEXT {0} ROWS ONLY", limit));
    }

    @Override
    public Spelling lock(boolean exclusive, Query.Wait patience) {
        return Spelling.of("");
    }

    /**
     * Also for a shared lock, since a reader's own would not keep out this one. The checksum needs every column: a query that an index
     * covers would lock only the index. READPAST is refused unless the table is read at one of two levels, and beside UPDLOCK a hint
     * for READ COMMITTED is ignored.
     */
    @Override
    public Sql locked(Sql table, Query.Wait patience) {
        if (table.toString().startsWith("(")) {
            throw Refusal.unsupported(
                    "SQL Server cannot lock the rows of a foreign table that has the option \"query\".");
        }
        String waiting = switch (patience) {
            case BLOCK -> "";
            case NOWAIT -> ", NOWAIT";
            case SKIP_LOCKED -> ", READPAST, REPEATABLEREAD";
        };
        return Sql.format(
                "(SELECT * FROM {0} WITH (UPDLOCK, ROWLOCK" + waiting + ") WHERE BINARY_CHECKSUM(*) IS NOT NULL)",
                table);
    }

    @Override
    public Sql change(String table, String alias, Map<String, Sql> values, List<Sql> others) {
        return new Sql.Builder()
                .add((values.isEmpty() ? "DELETE " : "UPDATE ") + alias)
                .clause(
                        " SET ",
                        ", ",
                        values.entrySet().stream()
                                .map(value -> Sql.text(value.getKey() + " = ").then(value.getValue()))
                                .toList())
                .add(" FROM " + table + " " + alias)
                .clause(", ", ", ", others)
                .build();
    }

    /** The server refuses the clause on a table that has a trigger. */
    @Override
    public boolean hasOutput(RemoteTable table) {
        return !table.triggered();
    }
}
