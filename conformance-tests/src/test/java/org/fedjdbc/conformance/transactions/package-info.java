/** Transactions over several databases: isolation, atomic commit and recovery. */
package org.fedjdbc.conformance.transactions;
