/** Parses and edits the catalog file. What options a server may have is up to its {@link org.fedjdbc.catalog.Wrapper}. */
package org.fedjdbc.catalog;
