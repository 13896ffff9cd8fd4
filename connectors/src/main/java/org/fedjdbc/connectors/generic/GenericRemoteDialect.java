package org.fedjdbc.connectors.generic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * A server that is known only through JDBC. It is sent filters on numbers, dates and NULL, and text equality
 * that the home checks again.
 *
 */
public record GenericRemoteDialect(Product product) implements RemoteDialect {
    public enum Product {
        ANY,
        /** It stores dates and decimals in whatever form they were given. */
        SQLITE,
        /** It converts a VARCHAR column, and so scans it, to meet a Unicode value. */
        SQL_SERVER,
        /** Its driver passes dates and times through the JVM's zone and calendar, and gives them no scale. */
        DUCKDB
    }

    private static final int MAX_LIST = 1000;

    @Override
    public boolean can(Ability ability) {
        return false;
    }

    public boolean strictTypes() {
        return product != Product.SQLITE;
    }

    public static boolean isNational(SqlType type) {
        return "nvarchar".equalsIgnoreCase(type.spelling());
    }

    @Override
    public Sql value(Sql marker, SqlType type) {
        if (product == Product.DUCKDB && type.kind().isCalendar()) {
            return Sql.format("CAST({0} AS " + type.standardName() + ")", marker);
        }
        return product == Product.SQL_SERVER && "varchar".equalsIgnoreCase(type.spelling())
                ? Sql.format("CAST({0} AS varchar(8000))", marker)
                : marker;
    }

    @Override
    public Sql transport(Sql value, SqlType type) {
        return product == Product.DUCKDB && String.valueOf(type.spelling()).matches("DATE|TIME.*")
                ? Sql.format("CAST({0} AS varchar)", value)
                : value;
    }

    @Override
    public Sql asCondition(Sql value) {
        throw new NotPushable("it is not known whether this server has truth values");
    }

    @Override
    public int maxValues() {
        // SQL Server's limit is the lowest of the common ones.
        return 2000;
    }

    @Override
    public Sql column(Sql reference, RemoteColumn actual, SqlType declared) {
        Kind kind = actual.type().kind();
        NotPushable.unless(
                kind == Kind.INTEGER
                        || (strictTypes() && (kind == Kind.DECIMAL || kind == Kind.DATE))
                        || kind == Kind.TEXT,
                "it is not known how this server compares values of type " + actual.type());
        if (!StandardSql.isSameValue(actual.type(), declared)) {
            throw StandardSql.mismatch(actual, declared);
        }
        return reference;
    }

    @Override
    public Sql collate(Sql text, Collation collation, Collation.Use use, @Nullable RemoteColumn plain) {
        throw new NotPushable("it is not known how this server compares text");
    }

    @Override
    public Optional<Predicate<Object>> indexable(RemoteColumn column, SqlType declared, Op op) {
        Collation wanted = declared.collation();
        boolean safe = op != Op.LIKE
                && column.type().is(Kind.TEXT)
                && declared.is(Kind.TEXT)
                && wanted != null
                && wanted.exactEquality();
        if (safe && product == Product.SQL_SERVER) {
            // Its TEXT and NTEXT cannot be compared at all.
            return isNational(column.type())
                    ? Optional.of(value -> true)
                    : "varchar".equalsIgnoreCase(column.type().spelling())
                            ? Optional.of(value -> Values.isPrintableAscii(value)
                                    && value.toString().length() <= 8000)
                            : Optional.empty();
        }
        // Some servers cannot take other characters, and some take an empty string as NULL.
        return safe ? Optional.of(value -> Values.isPrintableAscii(value) && !value.equals("")) : Optional.empty();
    }

    @Override
    public Sql call(Scalar.Call call, List<Sql> operands) {
        boolean logic = call.op() == Op.AND || call.op() == Op.OR || call.op() == Op.NOT;
        NotPushable.unless(
                logic
                        || call.parts().stream()
                                .allMatch(part ->
                                        part.kind() != Kind.BOOLEAN && (strictTypes() || part.kind() != Kind.DECIMAL)),
                "it is not known how this server compares such values");
        return StandardSql.test(call, operands);
    }

    @Override
    public Sql in(Sql subject, List<Slot> values, SqlType type) {
        NotPushable.unless(
                strictTypes() || !type.is(Kind.DECIMAL), "it is not known how this server compares such values");
        List<Sql> lists = new ArrayList<>();
        for (int from = 0; from < values.size(); from += MAX_LIST) {
            lists.add(RemoteDialect.super.in(
                    subject, values.subList(from, Math.min(values.size(), from + MAX_LIST)), type));
        }
        return lists.size() == 1 ? lists.get(0) : Sql.format("({0})", Sql.join(" OR ", lists));
    }

    @Override
    public Sql paging(@Nullable Sql limit, @Nullable Sql offset) {
        throw new NotPushable("it is not known how this server limits rows");
    }

    @Override
    public String lock(boolean exclusive, Query.Wait patience) {
        NotPushable.unless(
                patience == Query.Wait.BLOCK, "it is not known whether this server has NOWAIT and SKIP LOCKED");
        return switch (product) {
            case ANY -> " FOR UPDATE";
            // These lock no rows, but fail a write that follows a stale read.
            case SQLITE, DUCKDB -> "";
            case SQL_SERVER -> throw new NotPushable("SQL Server has no FOR UPDATE");
        };
    }
}
