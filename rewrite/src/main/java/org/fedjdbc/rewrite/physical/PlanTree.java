package org.fedjdbc.rewrite.physical;

import org.fedjdbc.rewrite.logical.Node;
import org.fedjdbc.rewrite.logical.SourceMap;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a plan was made from, for EXPLAIN.
 *
 * @param wording where their expressions are written; null if they have none
 */
public record PlanTree(Node root, @Nullable SourceMap wording) {}
