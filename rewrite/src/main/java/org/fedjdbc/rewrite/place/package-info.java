/** Puts the fetches of a plan in order, chooses the keys that travel between them, and makes each a fragment. */
package org.fedjdbc.rewrite.place;
