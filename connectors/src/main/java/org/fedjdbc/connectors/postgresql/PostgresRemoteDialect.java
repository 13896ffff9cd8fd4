package org.fedjdbc.connectors.postgresql;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL as a remote.
 *
 * @param unicode whether the database is UTF-8, so that the "C" collation compares code points
 */
public record PostgresRemoteDialect(boolean unicode, Collation defaultCollation) implements RemoteDialect {
    private static final int SHORT_LIST = 8;

    @Override
    public boolean can(Ability ability) {
        return true;
    }

    @Override
    public int maxValues() {
        return 65_535;
    }

    @Override
    public Sql column(Sql reference, RemoteColumn actual, SqlType declared) {
        SqlType type = actual.type();
        if (declared.kind().isText()) {
            NotPushable.unless(unicode, "the server's encoding is not UTF-8");
            Sql text = type.is(Kind.TEXT) ? reference : Sql.format("CAST({0} AS text)", reference);
            Collation collation = type.collation();
            // String functions refuse a nondeterministic collation.
            Sql usable =
                    collation != null && collation.exactEquality() ? text : Sql.format("({0} COLLATE \"C\")", text);
            return declared.is(Kind.CHAR) && !type.is(Kind.CHAR) ? Sql.format("RTRIM({0})", usable) : usable;
        }
        if (declared.is(Kind.INTEGER) && type.is(Kind.BOOLEAN)) {
            return Sql.format("CAST({0} AS integer)", reference);
        }
        if (!StandardSql.isSameValue(type, declared)) {
            throw StandardSql.mismatch(actual, declared);
        }
        return reference;
    }

    @Override
    public Sql fetch(Sql reference, RemoteColumn actual, SqlType declared) {
        return declared.kind().isText() && !actual.type().is(Kind.TEXT)
                ? Sql.format("CAST({0} AS text)", reference)
                : PostgresMoney.asNumber(reference, actual.type());
    }

    @Override
    public Sql cell(Sql marker, RemoteColumn column) {
        return PostgresMoney.is(column.type())
                ? Sql.text("(SELECT " + PostgresMoney.read("amount", column.type()))
                        .then(Sql.format(" FROM CAST({0} AS text) amount)", marker))
                : marker;
    }

    @Override
    public Sql key(Sql marker, RemoteColumn column) {
        return cell(marker, column);
    }

    @Override
    public Sql value(Sql marker, SqlType type) {
        return Sql.format("CAST({0} AS " + bindType(type) + ")", marker);
    }

    private static String bindType(SqlType type) {
        return type.is(Kind.INTEGER)
                ? "bigint"
                : type.is(Kind.CHAR) ? ("bpchar".equals(type.spelling()) ? "bpchar" : "text") : type.standardName();
    }

    static Sql array(List<Slot> values, SqlType type) {
        return Sql.format("CAST({0} AS " + bindType(type) + "[])", Sql.slot(new Slot.ValueArray(values, type)));
    }

    @Override
    public Sql in(Sql subject, List<Slot> values, SqlType type) {
        return values.size() <= SHORT_LIST
                ? RemoteDialect.super.in(subject, values, type)
                : Sql.format("({0} = ANY({1}))", subject, array(values, type));
    }

    @Override
    public Sql collate(Sql text, Collation collation, Collation.Use use, @Nullable RemoteColumn plain) {
        Collation own = plain == null ? null : plain.type().collation();
        if (own != null
                && own.exactEquality()
                && (own.id().equals(collation.id()) || (own.isBinaryFor(use) && collation.isBinaryFor(use)))) {
            return text;
        }
        if (collation.isBinaryFor(use)) {
            return Sql.format("({0} COLLATE \"C\")", text);
        }
        NotPushable.unless(
                collation.id().equals(defaultCollation.id()),
                "the server has no equivalent of collation %s; declare the column with a binary one"
                        .formatted(collation.name()));
        return Sql.format("({0} COLLATE \"default\")", text);
    }

    @Override
    public Optional<Predicate<Object>> indexable(RemoteColumn column, SqlType declared, Op op) {
        // An index on char(n) serves only comparisons of char(n), which ignore padding.
        Collation wanted = declared.collation();
        boolean padded = op != Op.LIKE && column.type().is(Kind.CHAR) && wanted != null && wanted.exactEquality();
        return padded ? Optional.of(value -> true) : Optional.empty();
    }

    @Override
    public Sql call(Scalar.Call call, List<Sql> operands) {
        SqlType type = call.type();
        return switch (call.op()) {
            case NOT_DISTINCT -> Sql.format("({0} IS NOT DISTINCT FROM {1})", operands);
            case ILIKE -> Sql.format(operands.size() == 2 ? "({0} ILIKE {1})" : "({0} ILIKE {1} ESCAPE {2})", operands);
            case ROUGHLY_IN ->
                Sql.format(
                        "(UPPER(RTRIM({0}) COLLATE \"C\") IN ({1}) OR {0} COLLATE \"C\" ~ '[^ -~]')",
                        operands.get(0),
                        Sql.join(
                                ", ",
                                operands.stream()
                                        .skip(1)
                                        .map(value -> Sql.format("UPPER(RTRIM({0}) COLLATE \"C\")", value))
                                        .toList()));
            case ROUGHLY_LIKE -> Sql.format("({0} COLLATE \"C\" ILIKE {1} OR {0} COLLATE \"C\" ~ '[^ -~]')", operands);
            case WIDEN ->
                call.part(0).kind() == Kind.BOOLEAN ? Sql.format("CAST({0} AS integer)", operands) : operands.get(0);
            case ADD, SUBTRACT, MULTIPLY, ABS ->
                checked(
                        type,
                        call.op() == Op.ABS
                                ? StandardSql.call(call, widened(operands, type))
                                : StandardSql.infix(call, widened(operands, type)));
            case DIGITS -> Sql.format("CAST(CAST({0} AS bigint) AS text)", operands);
            case ADD_DAYS ->
                Sql.format(
                        type.is(Kind.DATE) ? "({0} + CAST({1} AS integer))" : "({0} + {1} * interval '1 day')",
                        operands);
            case QUOTIENT, REMAINDER, NUMERIC_QUOTIENT -> StandardSql.infix(call, widened(operands, type));
            case CEILING, FLOOR -> StandardSql.call(call, widened(operands, SqlType.NUMERIC));
            case ROUND -> StandardSql.call(call, counts(widened(operands, SqlType.NUMERIC)));
            case SUBSTRING, LEFT, RIGHT -> StandardSql.call(call, counts(operands));
            case CONCAT -> StandardSql.infix(call, operands);
            case YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE ->
                Sql.format("CAST({0} AS numeric)", StandardSql.call(call, operands));
            case START_OF_YEAR, START_OF_MONTH, START_OF_DAY, START_OF_HOUR ->
                Sql.format("date_trunc('" + call.op().name().substring("START_OF_".length()) + "', {0})", operands);
            case DAYS_BETWEEN -> StandardSql.infix(call, operands);
            default -> StandardSql.call(call, operands);
        };
    }

    /** The server's columns may be narrower or wider than declared, so arithmetic is done in a type that holds both. */
    private static List<Sql> widened(List<Sql> operands, SqlType type) {
        return operands.stream()
                .map(operand -> Sql.format("CAST({0} AS " + bindType(type) + ")", operand))
                .toList();
    }

    private static Sql checked(SqlType type, Sql result) {
        return type.is(Kind.INTEGER) && type.size() < 64
                ? Sql.format("CAST({0} AS " + type.standardName() + ")", result)
                : result;
    }

    private static List<Sql> counts(List<Sql> operands) {
        return Stream.concat(
                        operands.stream().limit(1),
                        operands.stream().skip(1).map(count -> Sql.format("CAST({0} AS integer)", count)))
                .toList();
    }

    @Override
    public Sql paging(@Nullable Sql limit, @Nullable Sql offset) {
        return (limit == null ? Sql.EMPTY : Sql.format(" LIMIT {0}", limit))
                .then(offset == null ? Sql.EMPTY : Sql.format(" OFFSET {0}", offset));
    }

    @Override
    public List<String> truncate(List<String> tables, boolean restartIdentity) {
        return List.of("TRUNCATE " + String.join(", ", tables) + (restartIdentity ? " RESTART IDENTITY" : ""));
    }

    @Override
    public String only(String table) {
        return "ONLY " + table;
    }
}
