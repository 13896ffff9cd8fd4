/** Where a statement on foreign tables comes in, to be run, explained or described according to its kind. */
package org.fedjdbc.exec.statement;
