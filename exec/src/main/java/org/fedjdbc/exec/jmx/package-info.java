/** What the driver shows on JMX, which reads only interfaces that are exported to all. */
package org.fedjdbc.exec.jmx;
