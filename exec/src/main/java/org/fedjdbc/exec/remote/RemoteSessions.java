package org.fedjdbc.exec.remote;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.home.HomeSession;
import org.fedjdbc.exec.recovery.Coordinator;
import org.jspecify.annotations.Nullable;

/** One home connection's sessions on the servers. While it has any need of them, recovery keeps watch. */
public final class RemoteSessions {
    private final HomeSession session;
    private final Map<Server, RemoteSession> remotes = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Coordinator> joined = new AtomicReference<>();

    public RemoteSessions(HomeSession session) {
        this.session = session;
    }

    public Collection<RemoteSession> all() {
        return remotes.values();
    }

    public RemoteSession of(Server server) throws SQLException {
        RemoteSession remote = remotes.get(server);
        if (remote == null) {
            remote = new RemoteSession(server, session);
            remotes.put(server, remote);
            if (!session.coordinator().isAtHome()) {
                // An embedded home's decisions are on a server, which is left alone until the catalog is used.
                join(session.coordinator(), null);
            }
        }
        return remote;
    }

    public void join(Coordinator coordinator, @Nullable Connection atHome) throws SQLException {
        if (joined.get() != coordinator) {
            coordinator.join(atHome, session.isPooled());
            leave();
            joined.set(coordinator);
        }
    }

    public void leave() {
        Optional.ofNullable(joined.getAndSet(null)).ifPresent(Coordinator::leave);
    }

    /** A result that is still being read is fetched to its end first. */
    public void retire() {
        for (RemoteSession remote : remotes.values()) {
            remote.setStreamAside();
            remote.close();
        }
        remotes.clear();
    }

    /** Cuts the connections, from any thread. */
    public void abort() {
        remotes.values().stream().map(RemoteSession::link).forEach(link -> {
            link.drop();
            link.close();
        });
        leave();
    }

    public void close() {
        remotes.values().forEach(RemoteSession::close);
        remotes.clear();
        leave();
    }
}
