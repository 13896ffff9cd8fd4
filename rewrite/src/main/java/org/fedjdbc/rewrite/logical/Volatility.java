package org.fedjdbc.rewrite.logical;

/** What can be relied on about an expression that only the home understands, from most to least. */
public enum Volatility {
    /** One value for each row, the same each time within a statement. */
    STABLE,
    /** One value for each row, but perhaps another each time. */
    VOLATILE,
    /** It may aggregate, return a set, or refer to things that are not known. */
    UNKNOWN
}
