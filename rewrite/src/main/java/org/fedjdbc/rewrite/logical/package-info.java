/**
 * The relational plan: {@link org.fedjdbc.rewrite.logical.Node}s, the typed {@link org.fedjdbc.rewrite.logical.Scalar}s
 * in them, and what can be told about both without asking a database.
 */
package org.fedjdbc.rewrite.logical;
