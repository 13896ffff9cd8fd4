/** Chooses whether a table is read from its own server or through that server's cluster. */
package org.fedjdbc.rewrite.route;
