/** Values and rows on their way between databases: reading, checking and buffering them. */
package org.fedjdbc.exec.value;
