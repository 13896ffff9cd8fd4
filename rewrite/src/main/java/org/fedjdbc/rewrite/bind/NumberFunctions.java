package org.fedjdbc.rewrite.bind;

import java.util.List;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.Constant;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** Arithmetic. Each method gives null where the result has no sure meaning. */
record NumberFunctions(HomeDialect home, Arguments arguments, Coercions coercions) {
    @Nullable
    Scalar arithmetic(Op op, Scalar first, Scalar second) {
        List<Scalar> operands = List.of(coercions.number(first), coercions.number(second));
        List<SqlType> types = operands.stream().map(Scalar::type).toList();

        if (types.stream().anyMatch(type -> type.is(Kind.DOUBLE)) && !home.has(Trait.DOUBLES_OVERFLOW)) {
            return types.stream()
                            .allMatch(
                                    type -> type.is(Kind.DOUBLE) || type.kind().isExactNumber())
                    ? new Call(op, operands, SqlType.DOUBLE)
                    : null;
        }
        if (!types.stream().allMatch(type -> type.kind().isExactNumber() && !type.unsigned())) {
            return null;
        }

        if (types.stream().allMatch(type -> type.is(Kind.INTEGER))) {
            boolean unsure = home.has(Trait.INTEGER_LITERALS_ADAPT)
                    && operands.stream()
                            .anyMatch(operand -> operand.type().size() < 32 && !(operand instanceof Constant));
            return unsure ? null : new Call(op, operands, home.arithmetic().widened(coercions.commonType(operands)));
        }
        int scale = Coercions.widest(types, SqlType::scale);
        int whole = Coercions.widest(types, SqlType::wholeDigits);
        if (op == Op.MULTIPLY) {
            scale = scale == SqlType.ANY
                    ? scale
                    : types.get(0).scale() + types.get(1).scale();
            whole = whole == SqlType.ANY
                    ? whole
                    : types.get(0).wholeDigits() + types.get(1).wholeDigits();
        }
        SqlType type =
                SqlType.decimal(whole == SqlType.ANY ? whole : whole + scale + (op == Op.MULTIPLY ? 0 : 1), scale);
        return home.arithmetic().isExact(type) ? new Call(op, operands, type) : null;
    }

    /** The homes differ on a zero divisor, and on overflow when it is -1. */
    @Nullable
    Scalar division(Op op, Scalar dividend, Scalar divisor) {
        boolean whole = dividend.kind() == Kind.INTEGER
                && divisor.kind() == Kind.INTEGER
                && !dividend.type().unsigned();
        return whole && !(divisor instanceof Scalar.Evaluated) && arguments.test(divisor, Values::isPositive)
                ? arithmetic(op, dividend, divisor)
                : null;
    }

    static @Nullable Scalar numericQuotient(List<Scalar> operands) {
        return operands.stream().allMatch(operand -> operand.kind().isExactNumber())
                        && operands.stream().anyMatch(operand -> operand.kind() == Kind.DECIMAL)
                ? new Call(Op.NUMERIC_QUOTIENT, operands, SqlType.NUMERIC)
                : null;
    }

    @Nullable
    Scalar abs(Scalar operand) {
        return operand.kind().isExactNumber() && !operand.type().unsigned()
                ? new Call(Op.ABS, List.of(operand), home.arithmetic().widened(operand.type()))
                : null;
    }

    /** @param operands the number, and perhaps how many decimal places it keeps */
    static @Nullable Scalar rounded(Op op, List<Scalar> operands) {
        SqlType type = operands.get(0).type();
        long scale = operands.size() == 1
                ? 0
                : operands.get(1) instanceof Constant digits
                                && digits.value() instanceof Long count
                                && count <= type.scale()
                        ? count
                        : -1;
        return scale >= 0 && type.is(Kind.DECIMAL) && !type.unsigned()
                ? new Call(
                        op,
                        operands,
                        SqlType.decimal(
                                type.wholeDigits() == SqlType.ANY ? SqlType.ANY : type.wholeDigits() + 1 + (int) scale,
                                (int) scale))
                : null;
    }
}
