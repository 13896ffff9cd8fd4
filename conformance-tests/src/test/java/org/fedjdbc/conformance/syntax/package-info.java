/** How SQL is read and printed, against an independent parser. */
package org.fedjdbc.conformance.syntax;
