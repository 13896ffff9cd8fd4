package org.fedjdbc.connectors.oracle;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.StandardSql;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Oracle's spellings of operators and functions. */
final class OracleCalls {
    /** Oracle 23 takes longer lists. */
    private static final int MAX_LIST = 1000;

    private static final String NOT_ASCII = "REGEXP_LIKE({0}, '[^ -~]')";

    private OracleCalls() {}

    static Sql spell(Scalar.Call call, List<Sql> operands) {
        OracleText text = new OracleText(call, operands);
        return switch (call.op()) {
            case AND, OR, NOT -> StandardSql.test(call, operands);
            case IS_NULL -> StandardSql.test(call, text.alike());
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                StandardSql.infix(call, text.alike());
            case IN -> in(text.alike());
            case IS_TRUE -> Sql.format("(CASE WHEN {0} THEN 1 ELSE 0 END = 1)", operands);
            case NOT_DISTINCT -> Sql.format("(DECODE({0}, {1}, 1, 0) = 1)", ofOneType(call, text.alike()));
            case CASE, COALESCE, NULLIF -> StandardSql.call(call, ofOneType(call, text.alike()));
            case WIDEN -> ofOneType(call, text.alike()).get(0);
            case LIKE -> text.like();
            case ROUGHLY_IN ->
                Sql.format(
                        "({0} IS NOT NULL AND ({1} OR " + NOT_ASCII + "))",
                        operands.get(0),
                        in(text.bare().stream()
                                .map(each -> Sql.format("NVL(UPPER(RTRIM({0})), ' ')", each))
                                .toList()));
            case ROUGHLY_LIKE ->
                Sql.format("(UPPER({0}) LIKE UPPER({1}) ESCAPE '\\' OR " + NOT_ASCII + ")", text.alike());
            case CONCAT -> text.strict(Sql.join(" || ", text.bare()));
            case SUBSTRING -> text.strict(StandardSql.function("SUBSTR", text.bare()));
            case LEFT -> text.strict(Sql.format("SUBSTR({0}, 1, {1})", text.bare()));
            // Counted from the end, a position before the start gives NULL.
            case RIGHT ->
                text.strict(Sql.format(
                        "SUBSTR({0}, GREATEST(LENGTH({0}) - {1}, 0) + 1)",
                        OracleRemoteDialect.repeatable(text.bare().get(0)), operands.get(1)));
            case TRIM, LTRIM, RTRIM, REPLACE ->
                text.strict(StandardSql.function(call.op().name(), text.bare()));
            case LENGTH -> text.length();
            case POSITION -> {
                NotPushable.unless(
                        call.parts().stream().noneMatch(OracleText::isDotted), OracleRemoteDialect.EMPTY_IS_NULL);
                yield StandardSql.function("INSTR", operands);
            }
            case DIGITS -> Sql.format("TO_CHAR({0})", operands);
            case ADD, SUBTRACT, MULTIPLY -> checked(call.type(), StandardSql.infix(call, operands));
            case ABS -> checked(call.type(), StandardSql.call(call, operands));
            // A quotient has 38 digits, so that of two bigints is never rounded up to a whole number.
            case QUOTIENT -> Sql.format("TRUNC({0} / {1})", operands);
            case REMAINDER -> StandardSql.function("MOD", operands);
            case CEILING -> StandardSql.function("CEIL", operands);
            case FLOOR, ROUND, YEAR, MONTH, DAY -> StandardSql.call(call, operands);
            case QUARTER -> Sql.format("TRUNC((EXTRACT(MONTH FROM {0}) + 2) / 3)", operands);
            case HOUR, MINUTE -> StandardSql.call(call, List.of(timestamp(operands.get(0))));
            case TO_DATE, START_OF_DAY -> Sql.format("TRUNC({0}, 'DD')", operands);
            case START_OF_YEAR -> Sql.format("TRUNC({0}, 'YYYY')", operands);
            case START_OF_MONTH -> Sql.format("TRUNC({0}, 'MM')", operands);
            case START_OF_HOUR -> Sql.format("TRUNC({0}, 'HH24')", operands);
            case DAYS_BETWEEN, ADD_DAYS, ADD_DAYS_OR_NULL ->
                throw new NotPushable("Oracle counts the days before 1582 on another calendar");
            default ->
                throw new NotPushable("the server has no equivalent of "
                        + call.op().routine().orElse(call.op().name()));
        };
    }

    /** @param operands the subject, and then the list */
    static Sql in(List<Sql> operands) {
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
    private static List<Sql> ofOneType(Scalar.Call call, List<Sql> operands) {
        return IntStream.range(0, operands.size())
                .mapToObj(i -> switch (call.part(i).kind()) {
                    case DATE, TIMESTAMP -> timestamp(operands.get(i));
                    case INSTANT -> Sql.format("CAST({0} AS TIMESTAMP WITH TIME ZONE)", operands.get(i));
                    default -> operands.get(i);
                })
                .toList();
    }

    private static Sql timestamp(Sql value) {
        return Sql.format("CAST({0} AS TIMESTAMP)", value);
    }

    /** NUMBER is wider than any integer. Moved up to its highest value and then down to its lowest, it overflows just when the home would. */
    private static Sql checked(SqlType type, Sql result) {
        NotPushable.unless(!type.kind().isFloat(), "Oracle's floats overflow to infinity");
        if (type.is(Kind.DECIMAL)) {
            NotPushable.unless(
                    type.size() != SqlType.ANY && type.size() <= OracleRemoteDialect.DIGITS,
                    "the result may have more digits than Oracle keeps; declare the columns' digits");
            return result;
        }
        int digits = type.wholeDigits();
        BigInteger down =
                BigInteger.TEN.pow(digits).subtract(BigInteger.ONE).subtract(BigInteger.ONE.shiftLeft(type.size() - 1));
        BigInteger up = down.add(BigInteger.ONE);
        return Sql.format(
                "(CAST(CAST({0} + %s AS NUMBER(%d)) - %s AS NUMBER(%2$d)) + %s)"
                        .formatted(up, digits, up.add(down), down),
                result);
    }
}
