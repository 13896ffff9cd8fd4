package org.fedjdbc.connectors.oracle;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.fedjdbc.rewrite.dialect.Operations;
import org.fedjdbc.rewrite.dialect.Spelling;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Oracle's spellings of operators and functions. */
final class OracleCalls {
    /** Oracle 23 takes longer lists. */
    private static final int MAX_LIST = 1000;

    private static final String NOT_ASCII = "REGEXP_LIKE({0}, '[^ -~]')";

    private static final String TO_TIMESTAMP = "CAST({0} AS TIMESTAMP)";

    static final Operations OPERATIONS = StandardSql.TESTS
            .with(Op.IS_NULL, call -> OracleText.alike(call, StandardSql.TESTS.spelling(call)))
            .with(StandardSql.COMPARISONS, call -> OracleText.alike(call, StandardSql.infix(call)))
            .with(Op.IN, call -> OracleText.alike(call, in(call)))
            .with(Op.IS_TRUE, "(CASE WHEN {0} THEN 1 ELSE 0 END = 1)")
            .with(Op.NOT_DISTINCT, call -> ofOneType(call, Spelling.of("(DECODE({0}, {1}, 1, 0) = 1)")))
            .with(Op.CASE, call -> ofOneType(call, StandardSql.CASE))
            .with(List.of(Op.COALESCE, Op.NULLIF), call -> ofOneType(call, StandardSql.function(call)))
            .with(Op.WIDEN, call -> ofOneType(call, Spelling.AS_IS))
            .with(Op.LIKE, OracleText::like)
            .with(Op.ROUGHLY_IN, OracleCalls::roughlyIn)
            .with(
                    Op.ROUGHLY_LIKE,
                    call -> OracleText.alike(
                            call, Spelling.of("(UPPER({0}) LIKE UPPER({1}) ESCAPE '\\' OR " + NOT_ASCII + ")")))
            .with(Op.CONCAT, call -> OracleText.strict(call, Spelling.joined(" || ")))
            .with(Op.SUBSTRING, call -> OracleText.strict(call, Spelling.function("SUBSTR")))
            .with(Op.LEFT, call -> OracleText.strict(call, Spelling.of("SUBSTR({0}, 1, {1})")))
            // Counted from the end, a position before the start gives NULL.
            .with(
                    Op.RIGHT,
                    call -> OracleText.strict(call, Spelling.of("SUBSTR({0}, GREATEST(LENGTH({0}) - {1}, 0) + 1)")))
            .with(
                    List.of(Op.TRIM, Op.LTRIM, Op.RTRIM, Op.REPLACE),
                    call -> OracleText.strict(call, StandardSql.function(call)))
            .with(Op.LENGTH, OracleText::length)
            .with(
                    Op.POSITION,
                    call -> Spelling.function("INSTR")
                            .onlyIf(
                                    call.parts().stream().noneMatch(OracleText::isDotted),
                                    OracleRemoteDialect.EMPTY_IS_NULL))
            .with(Op.DIGITS, "TO_CHAR({0})")
            .with(StandardSql.ARITHMETIC, call -> checked(call.type(), StandardSql.arithmetic(call)))
            // A quotient has 38 digits, so that of two bigints is never rounded up to a whole number.
            .with(Op.QUOTIENT, "TRUNC({0} / {1})")
            .with(Op.REMAINDER, "MOD({0}, {1})")
            .with(Op.CEILING, "CEIL({0})")
            .with(List.of(Op.FLOOR, Op.ROUND), StandardSql::function)
            .with(List.of(Op.YEAR, Op.MONTH, Op.DAY), StandardSql::extract)
            .with(Op.QUARTER, "TRUNC((EXTRACT(MONTH FROM {0}) + 2) / 3)")
            .with(List.of(Op.HOUR, Op.MINUTE), call -> StandardSql.extract(call).after(i -> TO_TIMESTAMP))
            .with(Op.TO_DATE, "TRUNC({0}, 'DD')")
            .with(Op.START_OF_YEAR, "TRUNC({0}, 'YYYY')")
            .with(Op.START_OF_MONTH, "TRUNC({0}, 'MM')")
            .with(Op.START_OF_DAY, "TRUNC({0}, 'DD')")
            .with(Op.START_OF_HOUR, "TRUNC({0}, 'HH24')")
            .with(
                    List.of(Op.DAYS_BETWEEN, Op.ADD_DAYS, Op.ADD_DAYS_OR_NULL),
                    call -> Spelling.none("Oracle counts the days before 1582 on another calendar"));

    private OracleCalls() {}

    private static Spelling roughlyIn(Scalar.Call call) {
        Spelling folded = OracleText.bare(call, in(call).after(i -> "NVL(UPPER(RTRIM({0})), ' ')"));
        return Spelling.of(operands -> Sql.format(
                        "({0} IS NOT NULL AND ({1} OR " + NOT_ASCII + "))", operands.get(0), folded.apply(operands)))
                .copying(i -> folded.copies(i) + (i == 0 ? 2 : 0));
    }

    private static Spelling in(Scalar.Call call) {
        return Spelling.of(OracleCalls::lists)
                .copying(i -> i == 0 ? 1 + (call.parts().size() - 2) / MAX_LIST : 1);
    }

    /** @param operands the subject, and then the list */
    static Sql lists(List<Sql> operands) {
        List<Sql> lists = new ArrayList<>();
        for (int from = 1; from < operands.size(); from += MAX_LIST) {
            lists.add(Sql.format(
                    "{0} IN ({1})",
                    operands.get(0),
                    Sql.join(", ", operands.subList(from, Math.min(operands.size(), from + MAX_LIST)))));
        }
        return Sql.format("({0})", Sql.join(" OR ", lists));
    }

    /** A timestamp may be stored as a DATE, and an instant with a local zone. Oracle chooses only among one type. */
    private static Spelling ofOneType(Scalar.Call call, Spelling choice) {
        return OracleText.alike(call, choice.after(i -> switch (call.part(i).kind()) {
            case DATE, TIMESTAMP -> TO_TIMESTAMP;
            case INSTANT -> "CAST({0} AS TIMESTAMP WITH TIME ZONE)";
            default -> "{0}";
        }));
    }

    /** NUMBER is wider than any integer. Moved up to its highest value and then down to its lowest, it overflows just when the home would. */
    private static Spelling checked(SqlType type, Spelling result) {
        if (type.kind().isFloat()) {
            return Spelling.none("Oracle's floats overflow to infinity");
        }
        if (type.is(Kind.DECIMAL)) {
            return result.onlyIf(
                    type.size() != SqlType.ANY && type.size() <= OracleRemoteDialect.DIGITS,
                    "the result may have more digits than Oracle keeps; declare the columns' digits");
        }
        int digits = type.wholeDigits();
        BigInteger down =
                BigInteger.TEN.pow(digits).subtract(BigInteger.ONE).subtract(BigInteger.ONE.shiftLeft(type.size() - 1));
        BigInteger up = down.add(BigInteger.ONE);
        return result.then("(CAST(CAST({0} + %s AS NUMBER(%d)) - %s AS NUMBER(%2$d)) + %s)"
                .formatted(up, digits, up.add(down), down));
    }
}
