/**
 * Runs plans: gets one from the cache or the planner, fetches its fragments, ships their rows to the home, and plans again
 * if it does not hold.
 */
package org.fedjdbc.exec.run;
