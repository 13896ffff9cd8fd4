/** How servers are reached, waited for, called and left. */
package org.fedjdbc.conformance.servers;
