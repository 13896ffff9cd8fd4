package org.fedjdbc.rewrite.bind;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.rewrite.dialect.Builtin;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.Constant;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Functions of dates and timestamps. Each method gives null where the result has no sure meaning. */
record DateFunctions(HomeDialect home) {
    /** The reason that marks an interval of whole days, which means something only as an operand here. */
    private static final String DAYS = "an interval stays at home";

    @Nullable
    Scalar part(Builtin part, Scalar operand) {
        boolean known = (part == Builtin.HOUR || part == Builtin.MINUTE)
                ? operand.kind() == Kind.TIMESTAMP
                : operand.kind().isCalendar();
        SqlType type = home.resultType(part, operand.type());
        return known && type.kind().isExactNumber() ? new Call(Op.valueOf(part.name()), List.of(operand), type) : null;
    }

    static @Nullable Scalar truncated(Scalar unit, Scalar moment) {
        String name = unit instanceof Constant constant
                ? String.valueOf(constant.value()).toUpperCase(Locale.ROOT)
                : "";
        return moment.kind() == Kind.TIMESTAMP && name.matches("YEAR|MONTH|DAY|HOUR")
                ? new Call(Op.valueOf("START_OF_" + name), List.of(moment), SqlType.TIMESTAMP)
                : null;
    }

    static @Nullable Scalar toDate(Scalar operand) {
        return operand.kind().isCalendar() && !operand.isValue()
                ? new Call(Op.TO_DATE, List.of(operand), SqlType.DATE)
                : null;
    }

    @Nullable
    Scalar daysBetween(Scalar left, Scalar right) {
        return left.kind() == Kind.DATE && right.kind() == Kind.DATE
                ? new Call(
                        Op.DAYS_BETWEEN, List.of(left, right), home.arithmetic().count())
                : null;
    }

    /** @param amount a literal interval of days or, where a date may have one added, a number of them */
    static @Nullable Scalar addDays(Op op, Scalar date, Scalar amount, int sign) {
        boolean keepsType = op == Op.ADD_DAYS_OR_NULL;
        boolean interval = amount instanceof HomeOnly odd && odd.reason().equals(DAYS);
        Scalar count = interval ? amount.parts().get(0) : amount;
        if (!(count instanceof Constant constant && constant.value() instanceof Long days)
                || Math.abs(days) > 100_000
                || !date.kind().isCalendar()
                || date.isValue()
                || (!interval && (keepsType || date.kind() != Kind.DATE))) {
            return null;
        }
        List<Scalar> operands = List.of(date, new Constant(sign * days, SqlType.INTEGER));
        return new Call(op, operands, keepsType ? date.type() : interval ? SqlType.TIMESTAMP : SqlType.DATE);
    }

    static @Nullable Scalar days(Scalar amount, String unit) {
        Matcher days = Pattern.compile("(\\d{1,5})" + unit)
                .matcher(amount instanceof Constant constant ? String.valueOf(constant.value()) : "");
        return days.matches()
                ? new HomeOnly(
                        DAYS, Volatility.STABLE, List.of(new Constant(Long.valueOf(days.group(1)), SqlType.INTEGER)))
                : null;
    }
}
