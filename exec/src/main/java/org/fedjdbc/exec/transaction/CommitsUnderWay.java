package org.fedjdbc.exec.transaction;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.fedjdbc.exec.remote.RemoteSession;
import org.fedjdbc.exec.spi.Jdbc;

/** This process's atomic commits that one database may show, and another not yet, whatever their catalogs and logins. */
final class CommitsUnderWay {
    /** @param start by {@link System#nanoTime} */
    private record Entry(long start, List<String> urls) {}

    private static final Map<String, Entry> BY_TRANSACTION = new ConcurrentHashMap<>();

    private CommitsUnderWay() {}

    static void during(String transaction, List<RemoteSession> servers, Jdbc.Action commit) throws SQLException {
        List<String> urls = servers.stream().map(server -> server.link().url()).toList();
        BY_TRANSACTION.put(transaction, new Entry(System.nanoTime(), urls));
        try {
            commit.run();
        } finally {
            BY_TRANSACTION.remove(transaction);
        }
    }

    static boolean anyBegunBy(long time, RemoteSession server) {
        for (Entry commit : BY_TRANSACTION.values()) {
            if (commit.start() - time <= 0
                    && commit.urls().contains(server.link().url())) {
                return true;
            }
        }
        return false;
    }
}
