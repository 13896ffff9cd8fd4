package org.fedjdbc.exec.run;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.KeyFilter;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The keys that one run of a plan gathers, from the home and from its own fragments, and the conditions that they become. */
final class KeyFilters {
    /** Runs a query on the home. */
    @FunctionalInterface
    interface Prober {
        int read(Sql probe, Keys into) throws SQLException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(KeyFilters.class);

    /** The most rows that are read at home in search of a few distinct keys. */
    private static final int PROBE_ROWS = 2000;

    private final IdentityHashMap<KeyFilter, Keys> keys = new IdentityHashMap<>(2);
    private final Bindings bindings;

    KeyFilters(Bindings bindings) {
        this.bindings = bindings;
    }

    void add(KeyFilter filter) {
        keys.put(filter, new Keys(filter));
    }

    boolean isEmpty() {
        return keys.isEmpty();
    }

    /** Lets all who wait for keys go on without them. */
    void giveUp() {
        keys.values().forEach(Keys::giveUp);
    }

    /** The keys that a fragment's rows supply, each with its column. */
    Map<Keys, Integer> suppliedBy(Fragment fragment) {
        Map<Keys, Integer> takers = new HashMap<>();
        keys.forEach((filter, wanted) -> {
            if (filter.source() instanceof KeyFilter.Fetched source && source.fragment() == fragment.number()) {
                takers.put(wanted, source.column());
            }
        });
        return takers;
    }

    void probe(HomeDialect dialect, Prober home) throws SQLException {
        for (Keys wanted : keys.values()) {
            if (wanted.filter().source() instanceof KeyFilter.Probe probe) {
                int limit = wanted.filter().limit();
                int sample = Math.min(limit, PROBE_ROWS) + 1;
                // DISTINCT may read a whole table, so it is tried only once a sample shows that keys repeat or are few
                // enough.
                boolean complete = home.read(probe.query(dialect, false, sample), wanted) < sample
                        || (wanted.size() <= sample / 2
                                        ? home.read(probe.query(dialect, true, limit + 1), wanted)
                                        : home.read(probe.query(dialect, false, limit + 1), wanted))
                                <= limit;
                if (complete) {
                    wanted.complete();
                }
                wanted.giveUp();
            }
        }
    }

    /** @param guards receives a query that has a row if the home has gained a key since */
    Sql condition(KeyFilter filter, HomeDialect home, List<Sql> guards) {
        List<Object> found = requireNonNull(keys.get(filter)).await().orElse(null);
        Sql condition = found == null ? null : filter.spelling().apply(found).orElse(null);
        if (found == null || condition == null) {
            LOG.debug("Keys were not sent for {}", filter.subject());
            return Sql.text("1 = 1");
        }
        if (filter.source() instanceof KeyFilter.Probe probe
                && probe.rest().slots().stream().noneMatch(WritePlan.Scratch.class::isInstance)) {
            List<Slot> sent = found.stream()
                    .<Slot>map(key -> new Bound(key, filter.type()))
                    .toList();
            guards.add(bindings.fill(probe.missed(home, sent, filter.type())));
        }
        return condition;
    }
}
