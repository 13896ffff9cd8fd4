/** Oracle as a remote. */
package org.fedjdbc.conformance.oracle;
