/** The connection to the home, with its settings and the state of its transaction. Nothing here reaches a server. */
package org.fedjdbc.exec.home;
