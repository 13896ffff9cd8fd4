/** The JDBC surface, against the home's own driver. */
package org.fedjdbc.conformance.jdbc;
