/**
 * Decides what a server can be sent, and then prints it.
 *
 * <p>{@link org.fedjdbc.rewrite.remote.Shippability} and its relatives walk a plan and return the first obstacle, if there is one. They build no
 * SQL. The writers print what was admitted, and check nothing. Neither makes a choice of its own: both take a query's shape
 * from {@code Select}, what is written around an expression from {@code Operands} and {@code OwnComparisons}, and each
 * operation's {@link org.fedjdbc.rewrite.dialect.Spelling} from the dialect.
 */
package org.fedjdbc.rewrite.remote;
