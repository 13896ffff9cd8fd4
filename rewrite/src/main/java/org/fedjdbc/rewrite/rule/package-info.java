/**
 * Rewrites of the plan, one in each file. They move work into {@link org.fedjdbc.rewrite.logical.Fetch} nodes, and
 * touch no text. {@link org.fedjdbc.rewrite.rule.Optimizer} lists them in the order in which they are tried.
 */
package org.fedjdbc.rewrite.rule;
