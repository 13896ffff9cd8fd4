package org.fedjdbc.connectors.mysql;

import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.dialect.FunctionTable;

/** What MySQL means by its operators and functions, beyond the standard's. */
final class MySqlFunctions {
    static final FunctionTable TABLE = FunctionTable.STANDARD
            .with(Builtin.NOT_DISTINCT, "<=>")
            .with(Builtin.IS_NULL, "isnull")
            .with(Builtin.IF, "if")
            .with(Builtin.COALESCE, "ifnull")
            .with(Builtin.GREATEST_OR_NULL, "greatest")
            .with(Builtin.LEAST_OR_NULL, "least")
            .with(Builtin.QUOTIENT, "div")
            .with(Builtin.CONCAT, "concat", "||")
            .with(Builtin.SUBSTRING, "substr")
            .with(Builtin.LEFT, "left")
            .with(Builtin.RIGHT, "right")
            .with(Builtin.TRIM, "trim")
            .with(Builtin.LTRIM, "ltrim")
            .with(Builtin.RTRIM, "rtrim")
            .with(Builtin.UPPER, "ucase")
            .with(Builtin.LOWER, "lcase")
            .with(Builtin.REPLACE, "replace")
            .with(Builtin.POSITION, "locate")
            .with(Builtin.INDEX_OF, "instr")
            .with(Builtin.YEAR, "year")
            .with(Builtin.QUARTER, "quarter")
            .with(Builtin.MONTH, "month")
            .with(Builtin.HOUR, "hour")
            .with(Builtin.MINUTE, "minute")
            .with(Builtin.DAY, "day", "dayofmonth")
            .with(Builtin.TO_DATE, "date")
            .with(Builtin.DAYS_BETWEEN, "datediff")
            .with(Builtin.ADD_INTERVAL_OR_NULL, "+", "date_add")
            .with(Builtin.SUBTRACT_INTERVAL_OR_NULL, "-", "date_sub")
            .with(Builtin.CAST_TO_UUID, "cast uuid")
            .with(Builtin.CAST_TO_BIGINT, "cast signed");

    private MySqlFunctions() {}
}
