/** Ends the work at home and on the servers together: statements, savepoints, rollback, and commit in one phase or two. */
package org.fedjdbc.exec.transaction;
