package org.fedjdbc.rewrite;

import java.util.List;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.SqlType;

/** A server that can run any query, in the standard's spelling. */
public record StandardRemote() implements RemoteDialect {
    @Override
    public boolean can(Ability ability) {
        return true;
    }

    @Override
    public int maxValues() {
        return 50_000;
    }

    @Override
    public Sql column(Sql reference, RemoteTable.RemoteColumn actual, SqlType declared) {
        return reference;
    }

    @Override
    public Sql collate(Sql text, Collation collation, Collation.Use use, RemoteTable.RemoteColumn plain) {
        return text;
    }

    @Override
    public Sql call(Scalar.Call call, List<Sql> operands) {
        return switch (call.op()) {
            case ADD, SUBTRACT, MULTIPLY -> StandardSql.infix(call, operands);
            case WIDEN -> operands.get(0);
            default -> StandardSql.call(call, operands);
        };
    }

    @Override
    public Sql paging(Sql limit, Sql offset) {
        return (offset == null ? Sql.EMPTY : Sql.format(" OFFSET {0} ROWS", offset))
                .then(limit == null ? Sql.EMPTY : Sql.format(" FETCH FIRST {0} ROWS ONLY", limit));
    }
}
