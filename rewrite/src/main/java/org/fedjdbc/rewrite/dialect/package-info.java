/**
 * What the planner asks of a database. A home says what an operation means, and a remote says whether and how it can
 * spell that meaning. Connectors give the answers.
 */
package org.fedjdbc.rewrite.dialect;
