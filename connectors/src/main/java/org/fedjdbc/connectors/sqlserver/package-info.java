/** SQL Server, as a remote. */
package org.fedjdbc.connectors.sqlserver;
