package org.fedjdbc.rewrite.logical;

import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result.
 *
 * @param name folded by the home; null if the home makes one up
 */
public record Field(@Nullable String name, Scalar value) {}
