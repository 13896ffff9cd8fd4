/** Logins to the servers, and the pools that lend those connections to home connections and to background work. */
package org.fedjdbc.exec.pool;
