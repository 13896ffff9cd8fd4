/** Writes the files by which a Trino cluster reads the catalog's servers. */
package org.fedjdbc.cli.trino;
