/** PostgreSQL, as a remote and as the home. */
package org.fedjdbc.connectors.postgresql;
