/** The thin JDBC driver that reaches a gateway. */
package org.fedjdbc.client;
