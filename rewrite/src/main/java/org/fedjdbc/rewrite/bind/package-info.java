/**
 * Syntax to a logical plan: finds a statement's foreign tables, resolves its names, and gives each expression the type
 * and meaning that it has on the home. An expression with no sure meaning is left for the home to compute.
 */
package org.fedjdbc.rewrite.bind;
