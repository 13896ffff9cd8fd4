package org.fedjdbc.rewrite.place;

import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * Keys that a fetch is sent, for one of its columns.
 *
 * @param share the part of the rows that is guessed to pass
 */
record KeyFlow(Scalar.ColumnRef column, KeyFilter.KeySource source, SqlType type, int limit, double share) {
    static final int MAX_KEYS = 20_000;
}
