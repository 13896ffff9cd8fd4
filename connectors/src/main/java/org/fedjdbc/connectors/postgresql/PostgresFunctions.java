package org.fedjdbc.connectors.postgresql;

import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.dialect.FunctionTable;

/** What PostgreSQL means by its operators and functions, beyond the standard's. */
final class PostgresFunctions {
    static final FunctionTable TABLE = FunctionTable.STANDARD
            .with(Builtin.ILIKE, "ilike")
            .with(Builtin.GREATEST, "greatest")
            .with(Builtin.LEAST, "least")
            .with(Builtin.NUMERIC_QUOTIENT, "/")
            .with(Builtin.QUOTIENT, "/")
            .with(Builtin.CONCAT, "||")
            .with(Builtin.CONCAT_SKIPPING_NULLS, "concat")
            .with(Builtin.SUBSTRING, "substr")
            .with(Builtin.LEFT, "left")
            .with(Builtin.RIGHT, "right")
            .with(Builtin.TRIM, "trim", "btrim")
            .with(Builtin.LTRIM, "ltrim")
            .with(Builtin.RTRIM, "rtrim")
            .with(Builtin.REPLACE, "replace")
            .with(Builtin.LENGTH, "length")
            .with(Builtin.INDEX_OF, "strpos")
            .with(Builtin.TO_DATE, "date")
            .with(Builtin.DATE_TRUNC, "date_trunc")
            .with(Builtin.INTERVAL, "interval")
            .with(Builtin.DAYS_BETWEEN, "-")
            .with(Builtin.ADD_DAYS, "+")
            .with(Builtin.SUBTRACT_DAYS, "-")
            .with(Builtin.CAST_TO_UUID, "cast uuid")
            .with(Builtin.CAST_TO_BIGINT, "cast bigint", "cast int8")
            .with(Builtin.CAST_TO_NUMERIC, "cast numeric", "cast decimal")
            .with(Builtin.CAST_TO_TEXT, "cast text")
            .with(Builtin.ARRAY, "array");

    private PostgresFunctions() {}
}
