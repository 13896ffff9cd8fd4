/** What a connector implements for the rest of {@code exec}, and the few tools that connectors share. */
package org.fedjdbc.exec.spi;
