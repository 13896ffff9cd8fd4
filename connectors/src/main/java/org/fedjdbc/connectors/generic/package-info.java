/** Any database with a JDBC driver, as a remote that is sent only what all of them read alike. */
package org.fedjdbc.connectors.generic;
