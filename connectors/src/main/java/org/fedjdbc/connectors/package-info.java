/**
 * All that is particular to one database, in one package for each.
 *
 * <p>A package's way in is its {@link org.fedjdbc.exec.spi.Connector}. Its {@code RemoteDialect} and {@code HomeDialect}
 * tell the planner what SQL means there, and its {@code Remote} and {@code Home} do the work on a connection.
 */
package org.fedjdbc.connectors;
