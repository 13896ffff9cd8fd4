/**
 * One home connection's queries and updates on each server, in a transaction that follows the home's, and is replayed
 * after a conflict.
 */
package org.fedjdbc.exec.remote;
