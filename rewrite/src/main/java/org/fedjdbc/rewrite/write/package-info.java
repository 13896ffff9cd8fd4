/**
 * Plans writes. Each is bound to a Modify node, which goes to its server whole where it can. Otherwise the home runs the
 * user's statement on a copy of the rows, so that every conversion and clause means what it always does.
 */
package org.fedjdbc.rewrite.write;
