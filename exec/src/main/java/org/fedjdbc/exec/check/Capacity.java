package org.fedjdbc.exec.check;

import java.math.BigInteger;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Whether one type holds every value of another. */
final class Capacity {
    private static final int REAL_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;

    private Capacity() {}

    /** True also where nothing is known of one of the types. */
    static boolean holds(SqlType declared, SqlType actual) {
        Kind kind = actual.kind();
        if (kind == Kind.OTHER || kind == Kind.ENUM) {
            return true;
        }
        return switch (declared.kind()) {
            case TEXT, CHAR -> !kind.isText() || isWithin(actual.size(), declared.size());
            case BYTES -> kind != Kind.BYTES || isWithin(actual.size(), declared.size());
            // A flag is kept in the narrowest number that a database has.
            case BOOLEAN ->
                kind == Kind.BOOLEAN
                        || (kind.isText() && actual.size() == 1)
                        || (kind == Kind.DECIMAL && actual.size() == 1 && actual.scale() == 0)
                        || actual.toString().startsWith("tinyint(1)");
            case INTEGER, DECIMAL ->
                kind == Kind.BOOLEAN
                        || (kind.isExactNumber()
                                && isWithin(actual.scale(), declared.scale())
                                && holdsRange(declared, actual));
            case REAL, DOUBLE ->
                kind == Kind.REAL
                        || kind == declared.kind()
                        || (kind.isExactNumber()
                                && actual.wholeDigits() != SqlType.ANY
                                && actual.wholeDigits() + actual.scale()
                                        <= (declared.is(Kind.REAL) ? REAL_DIGITS : DOUBLE_DIGITS));
            case DATE -> kind == Kind.DATE;
            case TIME -> kind == Kind.TIME && isWithin(Math.min(6, actual.scale()), declared.scale());
            case TIMESTAMP, INSTANT ->
                kind == Kind.DATE
                        || ((kind == Kind.TIMESTAMP || kind == Kind.INSTANT)
                                && isWithin(actual.scale(), declared.scale()));
            default -> true;
        };
    }

    private static boolean isWithin(int needed, int limit) {
        return limit == SqlType.ANY || (needed != SqlType.ANY && needed <= limit);
    }

    private static boolean holdsRange(SqlType declared, SqlType actual) {
        return declared.wholeDigits() == SqlType.ANY
                || (actual.wholeDigits() != SqlType.ANY
                        && (actual.unsigned() || !declared.unsigned())
                        && bound(actual).compareTo(bound(declared)) <= 0);
    }

    /** The least number that is too large for the type. */
    private static BigInteger bound(SqlType type) {
        if (type.is(Kind.INTEGER)) {
            return BigInteger.TWO.pow(type.unsigned() ? type.size() : type.size() - 1);
        }
        boolean unsignedLong = type.unsigned() && type.size() == 20 && type.scale() == 0;
        return unsignedLong ? BigInteger.TWO.pow(64) : BigInteger.TEN.pow(Math.max(0, type.wholeDigits()));
    }
}
