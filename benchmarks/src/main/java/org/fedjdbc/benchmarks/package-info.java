/** Times the product beside its peers, on the same data and with the answers checked. */
package org.fedjdbc.benchmarks;
