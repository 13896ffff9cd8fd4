/** Fresh databases, the ways to reach and to break them, and the comparison of their answers. */
package org.fedjdbc.conformance.harness;
