package org.fedjdbc.rewrite.dialect;

/** Words that steer a home's planner past a mistake which it makes with stand-ins. A home lists those that it needs. */
public enum Workaround {
    /** Hides condition {@code {0}} from a planner that guesses far too few rows for a filter on shipped rows. */
    OPAQUE_FILTER,
    /** Ends a subquery that the planner would merge wrongly. See {@link Trees#isUnsafeToMerge}. */
    MERGE_FENCE,
    /** Keeps column {@code {0}} of a subquery under IN out of any key, since a key can cost the subquery a filter. */
    UNKEYED_COLUMN,
    /** Follows the SELECT of such a subquery, for its rows to be stored once. */
    STORED_SUBQUERY
}
