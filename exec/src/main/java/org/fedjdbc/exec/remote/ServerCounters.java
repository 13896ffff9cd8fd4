package org.fedjdbc.exec.remote;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Background;
import org.fedjdbc.exec.jmx.ServerCountersMXBean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's counters, which are on JMX for as long as a connection uses the server. It also logs each statement. */
public final class ServerCounters implements ServerCountersMXBean {
    private static final Logger LOG = LoggerFactory.getLogger(ServerCounters.class);
    private static final Map<List<String>, ServerCounters> ALL = new ConcurrentHashMap<>();

    private final String catalog;
    private final String server;
    private final LongAdder statements = new LongAdder();
    private final LongAdder rowsRead = new LongAdder();
    private final LongAdder rowsChanged = new LongAdder();
    private final LongAdder retries = new LongAdder();
    private final LongAdder planCacheHits = new LongAdder();
    private final AtomicInteger users = new AtomicInteger();

    private ServerCounters(String catalog, String server) {
        this.catalog = catalog;
        this.server = server;
    }

    static ServerCounters acquire(String catalog, Server server) {
        ServerCounters counters =
                ALL.computeIfAbsent(List.of(catalog, server.name()), key -> new ServerCounters(catalog, server.name()));
        // Starting JMX takes longer than a first query does.
        if (counters.users.getAndIncrement() == 0) {
            Background.workers().execute(counters::publish);
        }
        return counters;
    }

    /** A bean that stayed would keep the application's classes loaded. */
    void release() {
        if (users.decrementAndGet() == 0) {
            Background.workers().execute(this::publish);
        }
    }

    private synchronized void publish() {
        try {
            MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
            ObjectName name = new ObjectName("org.fedjdbc:type=Server,catalog=%s,name=%s"
                    .formatted(ObjectName.quote(catalog), ObjectName.quote(server)));
            boolean wanted = users.get() > 0;
            if (wanted && !beans.isRegistered(name)) {
                beans.registerMBean(this, name);
            } else if (!wanted && beans.isRegistered(name)) {
                beans.unregisterMBean(name);
            }
        } catch (JMException e) {
            LOG.debug("The counters of server {} are not on JMX: {}", server, e.toString());
        }
    }

    /** @param sql with markers for its values, which are never logged */
    void read(Object sql, long rows, long startNanos) {
        rowsRead.add(rows);
        ran(sql, 1, rows, startNanos);
    }

    public void changed(Object sql, int times, long rows, long startNanos) {
        rowsChanged.add(rows);
        ran(sql, times, rows, startNanos);
    }

    private void ran(Object sql, int times, long rows, long startNanos) {
        statements.add(times);
        if (LOG.isDebugEnabled()) {
            LOG.debug(
                    "Server {}: {} rows in {} ms{}: {}",
                    server,
                    rows,
                    Math.round((System.nanoTime() - startNanos) / 1e4) / 100.0,
                    times == 1 ? "" : ", " + times + " times",
                    sql);
        }
    }

    void retried() {
        retries.increment();
    }

    public void planReused() {
        planCacheHits.increment();
    }

    @Override
    public long getStatements() {
        return statements.sum();
    }

    @Override
    public long getRowsRead() {
        return rowsRead.sum();
    }

    @Override
    public long getRowsChanged() {
        return rowsChanged.sum();
    }

    @Override
    public long getRetries() {
        return retries.sum();
    }

    @Override
    public long getPlanCacheHits() {
        return planCacheHits.sum();
    }
}
