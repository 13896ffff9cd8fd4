/** SQLite, as a remote. */
package org.fedjdbc.connectors.sqlite;
