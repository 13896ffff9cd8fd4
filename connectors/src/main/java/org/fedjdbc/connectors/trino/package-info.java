/** Trino, as a remote and as a cluster that reads other servers' tables. */
package org.fedjdbc.connectors.trino;
