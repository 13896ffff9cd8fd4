/** INSERT, UPDATE and DELETE, against plain tables in the home. */
package org.fedjdbc.conformance.writes;
