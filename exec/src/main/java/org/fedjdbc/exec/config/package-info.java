/** The {@code fed.*} settings of a connection. */
package org.fedjdbc.exec.config;
