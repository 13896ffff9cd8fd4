/**
 * Turns a statement's text, the catalog and facts about servers into a plan. It opens no connection, and knows no product.
 * Each stage makes a value for the next:
 *
 * <ol>
 *   <li>{@code syntax} scans the text for tables, and parses it;
 *   <li>{@code bind} gives every column an id and every operation a meaning, in the nodes of {@code logical};
 *   <li>{@code rule} moves work to the servers, as far as {@code remote} says that they keep its meaning;
 *   <li>{@code place} orders the fetches, chooses the keys that travel, and has {@code remote} print each;
 *   <li>{@code splice} edits the user's text into the home's statement.
 * </ol>
 *
 * {@code query} runs the last three, for {@link org.fedjdbc.rewrite.Planner} and for {@code write}. The result is in {@code physical}.
 */
package org.fedjdbc.rewrite;
