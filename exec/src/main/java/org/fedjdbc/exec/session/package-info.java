/** Puts the parts of one connection together, and finds the tables that its statements name. */
package org.fedjdbc.exec.session;
