/** The public API: a JDBC driver for {@code jdbc:fed:} URLs, its data source, and what its connections unwrap to. */
package org.fedjdbc;
