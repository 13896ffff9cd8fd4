/** Tables of files as a remote server, with embedded DuckDB as its query engine. */
@NullMarked
package org.fedjdbc.connectors.files;

import org.jspecify.annotations.NullMarked;
