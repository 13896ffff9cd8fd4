/** Lists the foreign tables in {@link java.sql.DatabaseMetaData}, as the home's driver would list plain ones. */
package org.fedjdbc.exec.metadata;
