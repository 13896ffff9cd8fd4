/** Compares a catalog with its servers and its home, for {@code fed check}. */
package org.fedjdbc.exec.check;
