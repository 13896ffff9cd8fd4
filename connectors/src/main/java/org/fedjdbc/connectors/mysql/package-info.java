/** MySQL and MariaDB, as remotes and as the home. */
package org.fedjdbc.connectors.mysql;
