package org.fedjdbc.connectors.duckdb;

import org.fedjdbc.connectors.generic.GenericRemoteDialect;
import org.fedjdbc.rewrite.dialect.Spelling;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.SqlType;

/** DuckDB's driver passes dates and times through the JVM's zone and calendar, so they travel as text. */
final class DuckDbRemoteDialect extends GenericRemoteDialect {
    @Override
    public Sql value(Sql marker, SqlType type) {
        return type.kind().isCalendar() ? Sql.format("CAST({0} AS " + type.standardName() + ")", marker) : marker;
    }

    @Override
    public Sql transport(Sql value, SqlType type) {
        return String.valueOf(type.spelling()).matches("DATE|TIME.*")
                ? Sql.format("CAST({0} AS varchar)", value)
                : value;
    }

    /** It locks no rows, but fails a write that follows a stale read. */
    @Override
    protected Spelling forUpdate() {
        return Spelling.of("");
    }
}
