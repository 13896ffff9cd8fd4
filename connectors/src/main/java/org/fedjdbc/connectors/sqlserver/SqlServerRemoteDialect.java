package org.fedjdbc.connectors.sqlserver;

import java.util.Optional;
import java.util.function.Predicate;
import org.fedjdbc.connectors.generic.GenericRemoteDialect;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;

/** SQL Server converts a VARCHAR column, and so scans it, to meet a Unicode value. */
final class SqlServerRemoteDialect extends GenericRemoteDialect {
    static boolean isNational(SqlType type) {
        return "nvarchar".equalsIgnoreCase(type.spelling());
    }

    @Override
    public Sql value(Sql marker, SqlType type) {
        return "varchar".equalsIgnoreCase(type.spelling()) ? Sql.format("CAST({0} AS varchar(8000))", marker) : marker;
    }

    /** Its TEXT and NTEXT cannot be compared at all. */
    @Override
    protected Optional<Predicate<Object>> comparableTexts(RemoteColumn column) {
        return isNational(column.type())
                ? Optional.of(value -> true)
                : "varchar".equalsIgnoreCase(column.type().spelling())
                        ? Optional.of(value -> Values.isPrintableAscii(value)
                                && value.toString().length() <= 8000)
                        : Optional.empty();
    }

    @Override
    protected String forUpdate() {
        throw new NotPushable("SQL Server has no FOR UPDATE");
    }
}
