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
 */
public class GenericRemoteDialect implements RemoteDialect {

    private static final int MAX_LIST = 1000;

    @Override
    public boolean can(Ability ability) {
        return false;
    }

    /** Whether a column holds only values of its declared type. */
    protected boolean strictTypes() {
        return true;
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
        return safe ? comparableTexts(column) : Optional.empty();
    }

    /** The texts that a column can be compared with. Some servers cannot take other characters, and some take an empty string as NULL. */
    protected Optional<Predicate<Object>> comparableTexts(RemoteColumn column) {
        return Optional.of(value -> Values.isPrintableAscii(value) && !value.equals(""));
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
        return forUpdate();
    }

    protected String forUpdate() {
        return " FOR UPDATE";
    }
}
