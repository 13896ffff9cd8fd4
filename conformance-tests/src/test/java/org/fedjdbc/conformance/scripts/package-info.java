/** Cases that bring their own tables. */
package org.fedjdbc.conformance.scripts;
