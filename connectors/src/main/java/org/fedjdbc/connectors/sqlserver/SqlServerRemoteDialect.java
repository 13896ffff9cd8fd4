package org.fedjdbc.connectors.sqlserver;

import org.fedjdbc.connectors.generic.GenericRemoteDialect;
import org.fedjdbc.rewrite.dialect.Fidelity;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.dialect.Spelling;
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
    protected Fidelity comparableTexts(RemoteColumn column) {
        return isNational(column.type())
                ? Fidelity.supersetFor(value -> true)
                : "varchar".equalsIgnoreCase(column.type().spelling())
                        ? Fidelity.supersetFor(value -> Values.isPrintableAscii(value)
                                && value.toString().length() <= 8000)
                        : Fidelity.NONE;
    }

    @Override
    protected Spelling forUpdate() {
        return Spelling.none("SQL Server has no FOR UPDATE");
    }
}
