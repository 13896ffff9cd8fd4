/** One schema of awkward values, and the written and the random statements that run on it. */
package org.fedjdbc.conformance.shop;
