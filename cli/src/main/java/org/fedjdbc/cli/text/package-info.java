/** Values as text, where the command and the gateway write them alike. */
package org.fedjdbc.cli.text;
