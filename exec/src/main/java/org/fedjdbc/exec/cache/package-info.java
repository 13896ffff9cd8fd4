/** What is remembered between statements: facts about the databases, bound statements and plans. */
package org.fedjdbc.exec.cache;
