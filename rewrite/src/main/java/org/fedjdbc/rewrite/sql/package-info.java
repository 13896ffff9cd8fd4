/** SQL under construction: text with slots for values, and edits to the user's own text. */
package org.fedjdbc.rewrite.sql;
