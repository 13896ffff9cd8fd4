package org.fedjdbc.rewrite.dialect;

import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * The widths of a home's exact numbers. {@link SqlType#ANY} stands for no bound.
 *
 * @param integerBits the least width of an integer result
 * @param count the type of a length, a position or a number of days
 * @param digits the most digits of a decimal result that is sure to be exact
 * @param scale the most of them after the point
 * @param commonDigits the most digits of the type that holds several decimals, beyond which it gives up decimal places
 */
public record Arithmetic(int integerBits, SqlType count, int digits, int scale, int commonDigits) {
    public SqlType widened(SqlType type) {
        return type.is(Kind.INTEGER) && type.size() < integerBits ? SqlType.integer(integerBits) : type;
    }

    public boolean isExact(SqlType decimal) {
        return digits == SqlType.ANY
                || (decimal.size() != SqlType.ANY && decimal.size() <= digits && decimal.scale() <= scale);
    }

    public boolean canHold(int wanted) {
        return commonDigits == SqlType.ANY || wanted <= commonDigits;
    }
}
