/** Types, collations and values, in terms that belong to no product. */
package org.fedjdbc.rewrite.type;
