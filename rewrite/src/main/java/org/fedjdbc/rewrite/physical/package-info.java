/** What a plan leaves to be run: fragments of SQL for the servers, text for the home, and the gaps in both that each run fills. */
package org.fedjdbc.rewrite.physical;
