package org.fedjdbc.connectors.duckdb;

import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.dialect.FunctionTable;

/** What DuckDB means by its operators and functions, beyond the standard's. */
final class DuckDbFunctions {
    /** Its trim is left out, since that removes every kind of Unicode space. */
    static final FunctionTable TABLE = FunctionTable.STANDARD
            .with(Builtin.EQUAL, "==")
            .with(Builtin.ILIKE, "ilike")
            .with(Builtin.IF, "if")
            .with(Builtin.COALESCE, "ifnull")
            .with(Builtin.GREATEST, "greatest")
            .with(Builtin.LEAST, "least")
            .with(Builtin.QUOTIENT, "//")
            .with(Builtin.CONCAT, "||")
            .with(Builtin.CONCAT_SKIPPING_NULLS, "concat")
            .with(Builtin.SUBSTRING, "substr")
            .with(Builtin.LEFT, "left")
            .with(Builtin.RIGHT, "right")
            .with(Builtin.REPLACE, "replace")
            .with(Builtin.LENGTH, "length", "len")
            .with(Builtin.INDEX_OF, "strpos", "instr")
            .with(Builtin.YEAR, "year")
            .with(Builtin.QUARTER, "quarter")
            .with(Builtin.MONTH, "month")
            .with(Builtin.HOUR, "hour")
            .with(Builtin.MINUTE, "minute")
            .with(Builtin.DAY, "day")
            .with(Builtin.TO_DATE, "date")
            .with(Builtin.INTERVAL, "interval")
            .with(Builtin.DAYS_BETWEEN, "-")
            .with(Builtin.CAST_TO_UUID, "cast uuid")
            .with(Builtin.CAST_TO_BIGINT, "cast bigint", "cast int8", "cast signed")
            .with(Builtin.CAST_TO_TEXT, "cast text")
            .with(Builtin.ARRAY, "array")
            .with(Builtin.COLUMNS, "columns");

    private DuckDbFunctions() {}
}
