/** Tables in CSV and Parquet files, in folders and on OSS. */
package org.fedjdbc.conformance.files;
