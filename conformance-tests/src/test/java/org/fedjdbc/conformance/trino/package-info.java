/** Trino as a remote, and as the way to other remotes. */
package org.fedjdbc.conformance.trino;
