package org.fedjdbc.exec.transaction;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.spi.Jdbc;

/** This process's atomic commits that one database may show, and another not yet, whatever their catalogs and logins. */
final class CommitsUnderWay {
    /**
     * One server's part in a commit.
     *
     * @param start by {@link System#nanoTime}
     */
    private record Part(String transaction, String url, long start) {}

    private static final Map<Part, Boolean> IS_LEFT = new ConcurrentHashMap<>();

    private CommitsUnderWay() {}

    /** @param left whether it has left something to recovery. It then counts until {@link #unfinished} no longer finds it. */
    static void during(String transaction, List<RemoteSession> servers, Jdbc.Action commit, BooleanSupplier left)
            throws SQLException {
        long now = System.nanoTime();
        List<Part> parts = servers.stream()
                .map(server -> new Part(transaction, server.link().url(), now))
                .toList();
        parts.forEach(part -> IS_LEFT.put(part, false));
        try {
            commit.run();
        } finally {
            parts.forEach(left.getAsBoolean() ? part -> IS_LEFT.put(part, true) : IS_LEFT::remove);
        }
    }

    /**
     * The server's transactions that had begun to commit by then, and are still prepared.
     *
     * @param prepared is asked only if there might be one
     */
    static Set<String> unfinished(RemoteSession server, long begunBy, Jdbc.Work<List<String>> prepared)
            throws SQLException {
        Map<Part, Boolean> candidates = new HashMap<>();
        IS_LEFT.forEach((part, left) -> {
            if (part.start() - begunBy <= 0 && part.url().equals(server.link().url())) {
                candidates.put(part, left);
            }
        });
        Set<String> unfinished = new HashSet<>();
        List<String> listed = candidates.isEmpty() ? List.of() : prepared.run();
        candidates.forEach((part, left) -> {
            if (listed.contains(part.transaction())) {
                unfinished.add(part.transaction());
            } else if (left) {
                IS_LEFT.remove(part);
            }
        });
        return unfinished;
    }
}
