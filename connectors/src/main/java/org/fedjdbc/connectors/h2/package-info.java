/** H2, as a remote. */
package org.fedjdbc.connectors.h2;
