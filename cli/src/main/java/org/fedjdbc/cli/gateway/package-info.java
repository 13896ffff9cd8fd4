/** Serves thin clients over Avatica's protocol, each with a connection of its own. */
package org.fedjdbc.cli.gateway;
