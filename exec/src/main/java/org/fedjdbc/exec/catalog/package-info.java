/** The live catalog: the versions of the file, and what all connections share that use one version. */
package org.fedjdbc.exec.catalog;
