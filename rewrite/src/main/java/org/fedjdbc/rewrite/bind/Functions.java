package org.fedjdbc.rewrite.bind;

import java.util.List;
import java.util.Optional;
import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.Constant;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** Applies what a home means by an operator, a scalar function or a cast to its operands. */
final class Functions {
    private final Coercions coercions;
    private final Predicates predicates;
    private final ConditionalFunctions conditionals;
    private final NumberFunctions numbers;
    private final TextFunctions texts;
    private final DateFunctions dates;

    Functions(Binding binding, Coercions coercions, Predicates predicates) {
        this.coercions = coercions;
        this.predicates = predicates;
        this.conditionals = new ConditionalFunctions(coercions, predicates);
        this.numbers = new NumberFunctions(binding.home(), binding.arguments(), coercions);
        this.texts = new TextFunctions(binding.home(), binding.arguments(), coercions);
        this.dates = new DateFunctions(binding.home());
    }

    /** The first of the meanings that is sure for such operands, if any is. */
    Optional<Scalar> apply(List<Builtin> meanings, List<Scalar> operands) {
        for (Builtin meaning : meanings) {
            Scalar result = !operands.isEmpty() && meaning.takes(operands.size()) ? apply(meaning, operands) : null;
            if (result != null) {
                return Optional.of(result);
            }
        }
        return Optional.empty();
    }

    private @Nullable Scalar apply(Builtin meaning, List<Scalar> operands) {
        Scalar first = operands.get(0);
        Scalar last = operands.get(operands.size() - 1);
        return switch (meaning) {
            case AND, OR, NOT, IS_TRUE -> predicates.logic(op(meaning), operands);
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, NOT_DISTINCT ->
                predicates.compare(op(meaning), first, last);
            case BETWEEN -> predicates.between(operands);
            case IN -> predicates.in(operands);
            case LIKE, ILIKE -> predicates.like(op(meaning), operands);
            case IS_NULL -> predicates.isNull(first);
            case IS_UNKNOWN -> predicates.isNull(coercions.condition(first));
            case IS_FALSE -> predicates.logic(Op.IS_TRUE, List.of(predicates.logic(Op.NOT, operands)));

            case CASE, IF -> conditionals.choice(operands);
            case CASE_OF -> conditionals.choiceOf(operands);
            case COALESCE -> conditionals.coalesce(operands);
            case NULLIF -> conditionals.nullIf(first, last);
            case GREATEST, GREATEST_OR_NULL ->
                conditionals.extreme(Op.GREATER_OR_EQUAL, meaning == Builtin.GREATEST, first, last);
            case LEAST, LEAST_OR_NULL -> conditionals.extreme(Op.LESS_OR_EQUAL, meaning == Builtin.LEAST, first, last);

            case NEGATE -> numbers.arithmetic(Op.MULTIPLY, new Constant(-1L, SqlType.integer(8)), first);
            case ADD, SUBTRACT, MULTIPLY -> numbers.arithmetic(op(meaning), first, last);
            case QUOTIENT, REMAINDER -> numbers.division(op(meaning), first, last);
            case NUMERIC_QUOTIENT -> NumberFunctions.numericQuotient(operands);
            case ABS -> numbers.abs(first);
            case CEILING, FLOOR, ROUND -> NumberFunctions.rounded(op(meaning), operands);

            case CONCAT -> texts.concat(operands);
            case CONCAT_SKIPPING_NULLS ->
                texts.concat(operands.stream().map(TextFunctions::orEmpty).toList());
            case SUBSTRING, LEFT, RIGHT, TRIM, LTRIM, RTRIM, UPPER, LOWER -> texts.reshaped(op(meaning), operands);
            case REPLACE -> texts.replace(operands);
            case LENGTH -> texts.length(first);
            case POSITION -> texts.position(last, first);
            case INDEX_OF -> texts.position(first, last);

            case YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE -> dates.part(meaning, first);
            case TO_DATE -> DateFunctions.toDate(first);
            case DATE_TRUNC -> DateFunctions.truncated(first, last);
            case DAYS_BETWEEN -> dates.daysBetween(first, last);
            case INTERVAL -> DateFunctions.days(first, " days?");
            case INTERVAL_OF_DAYS -> DateFunctions.days(first, "");
            case ADD_DAYS -> DateFunctions.addDays(Op.ADD_DAYS, first, last, 1);
            case SUBTRACT_DAYS -> DateFunctions.addDays(Op.ADD_DAYS, first, last, -1);
            case ADD_INTERVAL_OR_NULL -> DateFunctions.addDays(Op.ADD_DAYS_OR_NULL, first, last, 1);
            case SUBTRACT_INTERVAL_OR_NULL -> DateFunctions.addDays(Op.ADD_DAYS_OR_NULL, first, last, -1);

            case CAST_TO_DATE ->
                first instanceof Constant ? constant(first, SqlType.DATE) : DateFunctions.toDate(first);
            case CAST_TO_TIMESTAMP -> constant(first, SqlType.TIMESTAMP);
            case CAST_TO_UUID -> constant(first, SqlType.of(Kind.UUID));
            case CAST_TO_BIGINT -> first.kind() == Kind.INTEGER ? new Call(Op.WIDEN, operands, SqlType.BIGINT) : null;
            case CAST_TO_NUMERIC ->
                first.kind() == Kind.INTEGER
                        ? new Call(
                                Op.WIDEN, operands, SqlType.decimal(first.type().wholeDigits(), 0))
                        : null;
            case CAST_TO_TEXT -> texts.asText(first);

            case COUNT,
                    SUM,
                    MIN,
                    MAX,
                    AVG,
                    ROW_NUMBER,
                    RANK,
                    DENSE_RANK,
                    LAG,
                    LEAD,
                    FIRST_VALUE,
                    LAST_VALUE,
                    ARRAY,
                    COLUMNS -> null;
        };
    }

    private static Op op(Builtin meaning) {
        return Op.valueOf(meaning.name());
    }

    /** A typed literal no longer adapts to what it meets, as a plain string does. */
    private static @Nullable Scalar constant(Scalar operand, SqlType type) {
        return operand instanceof Constant text && text.value() instanceof String written
                ? Values.convert(written, type.kind())
                        .map(value -> new Constant(value, type))
                        .orElse(null)
                : null;
    }
}
