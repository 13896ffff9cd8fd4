/** Chooses the tables of an IMPORT FOREIGN SCHEMA, and declares them for the home. */
package org.fedjdbc.exec.schema;
