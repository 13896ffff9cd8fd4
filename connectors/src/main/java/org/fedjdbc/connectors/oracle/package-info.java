/** Oracle, as a remote. */
package org.fedjdbc.connectors.oracle;
