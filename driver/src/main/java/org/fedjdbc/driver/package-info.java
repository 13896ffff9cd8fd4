/** The JDBC objects that the application holds. What names no foreign table is forwarded to those of the home. */
package org.fedjdbc.driver;
