/** Runs the plans of writes, and stores their rows on the servers. */
package org.fedjdbc.exec.write;
