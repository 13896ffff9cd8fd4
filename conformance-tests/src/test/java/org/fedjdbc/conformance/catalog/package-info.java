/** How foreign tables are declared, imported, checked and changed. */
package org.fedjdbc.conformance.catalog;
