/** The driver's threads, and the timeouts, cancels and pauses of the work that runs on them. */
package org.fedjdbc.exec.concurrent;
