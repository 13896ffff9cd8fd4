/** Queries, against plain tables in the home. */
package org.fedjdbc.conformance.reads;
