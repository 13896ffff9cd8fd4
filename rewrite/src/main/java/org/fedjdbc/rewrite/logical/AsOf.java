package org.fedjdbc.rewrite.logical;

import org.fedjdbc.rewrite.sql.Sql;

/**
 * The past state of a table that a flashback query reads.
 *
 * @param scn whether {@code moment} is a system change number, and not a time
 * @param moment in the server's own SQL
 */
public record AsOf(boolean scn, Sql moment) {}
