package org.fedjdbc.exec.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.concurrent.Execution;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Fragment;

/**
 * Notices that a table has been altered on its server, and then has all plans and facts forgotten. A look costs a round
 * trip, so it is taken only for statements whose meaning rests on the facts, and after an error.
 */
public final class Alterations {
    /** A look that is this fresh serves other statements too, which bounds the cost under load. */
    private static final long FRESH = TimeUnit.MILLISECONDS.toNanos(1);

    /** @param name quoted for the server */
    private record Key(Server server, String login, String name) {}

    private record Look(List<String> definition, long startedAt) {}

    private final Cache<Key, Look> looks =
            Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();
    private final Cache<List<Fragment.Output>, int[]> fetched =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
    private final Set<Table> doubted = Collections.newSetFromMap(Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .<Table, Boolean>build()
            .asMap());

    /**
     * Whether the table is as it was when last looked at.
     *
     * @param forget is run if it is not, before any other statement can rely on this look
     */
    public boolean holds(Table table, String login, String name, Jdbc.Work<List<String>> look, Jdbc.Action forget)
            throws SQLException {
        Key key = new Key(table.server(), login, name);
        Look last = looks.getIfPresent(key);
        long now = System.nanoTime();
        boolean inDoubt = doubted.remove(table);
        if (last != null && now - last.startedAt() < FRESH && !inDoubt) {
            return true;
        }

        List<String> definition = look.run();
        boolean same = last == null || last.definition().equals(definition);
        if (!same) {
            forget.run();
        }
        looks.put(key, new Look(definition, now));
        return same;
    }

    /** A query's result shows for nothing whether a fetched column has another type than on the plan's first run. */
    public void compare(Server server, List<Fragment.Output> outputs, ResultSetMetaData result, Execution execution)
            throws SQLException {
        int[] types = new int[outputs.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = outputs.get(i).options() == null ? 0 : result.getColumnType(i + 1);
        }
        int[] before = fetched.get(outputs, first -> types);
        if (!Arrays.equals(before, types) && !execution.hasLooked()) {
            fetched.put(outputs, types);
            throw new Outdated(server);
        }
    }

    /** After an error, which an ALTER may have caused. */
    public void doubt(List<Table> tables) {
        doubted.addAll(tables);
    }

    public List<Table> inDoubt(List<Table> tables) {
        return doubted.isEmpty()
                ? List.of()
                : tables.stream().filter(doubted::contains).toList();
    }
}
