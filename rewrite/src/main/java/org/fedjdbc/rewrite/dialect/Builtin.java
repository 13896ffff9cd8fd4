package org.fedjdbc.rewrite.dialect;

/** A meaning that a home can give to an operator, a function or a cast. The binder knows these and no others. */
public enum Builtin {
    AND(1, Builtin.MANY),
    OR(1, Builtin.MANY),
    NOT(1),
    EQUAL(2),
    NOT_EQUAL(2),
    LESS(2),
    LESS_OR_EQUAL(2),
    GREATER(2),
    GREATER_OR_EQUAL(2),
    NOT_DISTINCT(2),
    BETWEEN(3),
    IN(2, Builtin.MANY),
    LIKE(2, 3),
    ILIKE(2, 3),
    IS_NULL(1),
    IS_UNKNOWN(1),
    IS_TRUE(1),
    IS_FALSE(1),

    /** WHEN and THEN by turns, and perhaps ELSE. */
    CASE(2, Builtin.MANY),
    /** The same after a subject. */
    CASE_OF(3, Builtin.MANY),
    IF(3),
    COALESCE(2, Builtin.MANY),
    NULLIF(2),
    /** It skips NULL. */
    GREATEST(2),
    LEAST(2),
    /** NULL if an operand is. */
    GREATEST_OR_NULL(2),
    LEAST_OR_NULL(2),

    NEGATE(1),
    ADD(2),
    SUBTRACT(2),
    MULTIPLY(2),
    /** Of integers, without the fraction. */
    QUOTIENT(2),
    /** Of decimals, with as many digits as the values call for. */
    NUMERIC_QUOTIENT(2),
    REMAINDER(2),
    ABS(1),
    CEILING(1),
    FLOOR(1),
    ROUND(1, 2),

    CONCAT(2, Builtin.MANY),
    CONCAT_SKIPPING_NULLS(2, Builtin.MANY),
    SUBSTRING(2, 3),
    LEFT(2),
    RIGHT(2),
    /** Of spaces, and no other blanks. */
    TRIM(1),
    LTRIM(1),
    RTRIM(1),
    UPPER(1),
    LOWER(1),
    REPLACE(3),
    /** In characters. */
    LENGTH(1),
    /** The part, and then the text. */
    POSITION(2),
    /** The text, and then the part. */
    INDEX_OF(2),

    YEAR(1),
    QUARTER(1),
    MONTH(1),
    DAY(1),
    HOUR(1),
    MINUTE(1),
    TO_DATE(1),
    DATE_TRUNC(2),
    DAYS_BETWEEN(2),
    /** Of text such as {@code '3 days'}. */
    INTERVAL(1),
    INTERVAL_OF_DAYS(1),
    /** A date and a number give a date. With an interval, the result is a timestamp. */
    ADD_DAYS(2),
    SUBTRACT_DAYS(2),
    /** The result keeps its type, and is NULL outside the type's range. */
    ADD_INTERVAL_OR_NULL(2),
    SUBTRACT_INTERVAL_OR_NULL(2),

    CAST_TO_DATE(1),
    CAST_TO_TIMESTAMP(1),
    CAST_TO_UUID(1),
    CAST_TO_BIGINT(1),
    /** To a decimal of any size. */
    CAST_TO_NUMERIC(1),
    CAST_TO_TEXT(1),

    COUNT(0, 1),
    SUM(1),
    MIN(1),
    MAX(1),
    AVG(1),
    ROW_NUMBER(0),
    RANK(0),
    DENSE_RANK(0),
    LAG(1, 2),
    LEAD(1, 2),
    FIRST_VALUE(1),
    LAST_VALUE(1),

    /** An array of a subquery's rows, which only the home computes. */
    ARRAY(1),
    /** The columns whose names match a pattern, which only the home computes. */
    COLUMNS(1);

    private static final int MANY = Integer.MAX_VALUE;

    private final int fewest;
    private final int most;

    Builtin(int operands) {
        this(operands, operands);
    }

    Builtin(int fewest, int most) {
        this.fewest = fewest;
        this.most = most;
    }

    public boolean takes(int operands) {
        return fewest <= operands && operands <= most;
    }

    public boolean isAggregate() {
        return this == COUNT || this == SUM || this == MIN || this == MAX || this == AVG;
    }

    /** Whether it may look like a function, and yet not be in the home's dictionary of them. */
    public boolean isSyntax() {
        return switch (this) {
            case COALESCE, NULLIF, GREATEST, LEAST, TRIM, ARRAY -> true;
            default -> false;
        };
    }
}
