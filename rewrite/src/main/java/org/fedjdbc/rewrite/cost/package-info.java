/** How many rows the parts of a plan have. Estimates steer choices, and never change an answer. */
package org.fedjdbc.rewrite.cost;
