/** The rules that the modules and packages keep. */
package org.fedjdbc.conformance.structure;
