/** Takes a bound query through the later stages: rules, placement and splicing. */
package org.fedjdbc.rewrite.query;
