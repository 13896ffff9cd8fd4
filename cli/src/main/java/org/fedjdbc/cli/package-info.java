/** The {@code fed} command and its subcommands. */
package org.fedjdbc.cli;
