package org.fedjdbc.exec.jmx;

/** What has been done on one server by all the JVM's connections with one catalog. */
public interface ServerCountersMXBean {
    /** Each of a batch counts. */
    long getStatements();

    long getRowsRead();

    long getRowsChanged();

    /** Statements and transactions that were run again after a conflict or a lost connection. */
    long getRetries();

    long getPlanCacheHits();
}
