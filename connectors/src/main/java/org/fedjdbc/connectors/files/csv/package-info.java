/** Reads and writes CSV exactly, a block at a time. */
@NullMarked
package org.fedjdbc.connectors.files.csv;

import org.jspecify.annotations.NullMarked;
