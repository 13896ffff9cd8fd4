/**
 * Text to syntax: the lexer, the parsers, and the scans of tokens that work on any statement.
 *
 * <p>One parser serves every home, led by its {@link org.fedjdbc.rewrite.syntax.Grammar}. What the parser does not know
 * is opaque and stays at home, so reporting mistakes is left to the home.
 */
package org.fedjdbc.rewrite.syntax;
