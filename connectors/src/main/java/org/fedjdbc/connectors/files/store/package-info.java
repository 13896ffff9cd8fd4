/** Object stores, and the transactions and parallel transfers that are built on them. */
@NullMarked
package org.fedjdbc.connectors.files.store;

import org.jspecify.annotations.NullMarked;
