package org.fedjdbc.benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** What the JVM and the servers hold at one moment. */
record Footprint(long heapMegabytes, long threads, long connections, long temporaryTables) {
    static final String HEADING = """
            | Second | Completed | Heap MB | Threads | Connections | Temporary tables |
            |--:|--:|--:|--:|--:|--:|""";

    /** Waits for a server that is being restarted. */
    static Footprint of(Estate estate) throws InterruptedException, SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                return measure(estate);
            } catch (SQLException e) {
                if (attempt == 60) {
                    throw e;
                }
                Thread.sleep(1000);
            }
        }
    }

    private static Footprint measure(Estate estate) throws SQLException {
        Database home = estate.direct(Estate.Place.HOME);
        ManagementFactory.getMemoryMXBean().gc();
        return new Footprint(
                ManagementFactory.getMemoryPoolMXBeans().stream()
                                .filter(pool -> pool.getType() == MemoryType.HEAP)
                                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                                .sum()
                        >> 20,
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> !thread.getName().equals("wire"))
                        .count(),
                home.number("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'")
                        + estate.direct(Estate.Place.CRM).number("SELECT count(*) FROM information_schema.processlist"),
                home.number("SELECT count(*) FROM pg_class WHERE relpersistence = 't' AND relkind = 'r'"));
    }

    String row(int second, long completed) {
        return "| %d | %d | %d | %d | %d | %d |"
                .formatted(second, completed, heapMegabytes, threads, connections, temporaryTables);
    }

    /** At rest, nothing may exceed what was needed under load early on, and no temporary table may be left. */
    List<String> leaksSince(List<Footprint> early) {
        Map<String, ToLongFunction<Footprint>> measures = Map.of(
                "heap", Footprint::heapMegabytes, "threads", Footprint::threads, "connections", Footprint::connections);
        List<String> leaks = new ArrayList<>();
        measures.forEach((name, measure) -> {
            long peak = early.stream().mapToLong(measure).max().orElseThrow();
            if (measure.applyAsLong(this) > peak * 1.1) {
                leaks.add("Growth in %s, from %d to %d.".formatted(name, peak, measure.applyAsLong(this)));
            }
        });
        if (temporaryTables > 0) {
            leaks.add(temporaryTables + " temporary tables are left.");
        }
        return leaks;
    }
}
