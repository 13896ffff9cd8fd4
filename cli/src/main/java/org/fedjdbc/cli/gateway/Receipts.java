package org.fedjdbc.cli.gateway;

import java.lang.ref.SoftReference;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.fedjdbc.exec.spi.Jdbc;
import org.jspecify.annotations.Nullable;

/**
 * Runs each of a connection's requests at most once. When a socket drops before the reply, Avatica's driver sends the
 * same bytes again, as it also does when the application runs a statement twice. But its HTTP client keeps cookies.
 * So each reply carries a numbered receipt as a cookie, and a request that does not return the last one was sent
 * without that reply having been seen.
 *
 * <p>Each statement has its own cookie, since threads that share a connection take their replies in any order.
 */
final class Receipts {
    /** In place of a statement's id, for commit and rollback. */
    static final int CONNECTION = 0;

    /** What to do when a client that keeps no cookies makes the same request twice running. */
    enum InDoubt {
        RUN,
        REPLAY,
        REFUSE
    }

    /** @param returned the receipt that the request came with */
    private record Answered(String digest, @Nullable String returned, long receipt) {}

    private final String prefix;
    private final Map<String, Answered> answered = new HashMap<>();
    private long lastReceipt;

    /** Soft, because a page may be large and its connection idle. Without it a repeat is refused. */
    private SoftReference<@Nullable Supplier<Object>> lastReply = new SoftReference<>(null);

    Receipts(String connectionId) {
        // Some clients have one store of cookies for all their connections.
        this.prefix = "fed%x-".formatted(connectionId.hashCode());
    }

    /** Gives the first receipt, by which a client that keeps no cookies is known. */
    void open(Delivery delivery) {
        delivery.setCookie(prefix + CONNECTION, "0");
    }

    <T> T once(Delivery delivery, int statement, InDoubt inDoubt, Class<T> reply, Jdbc.Work<T> work)
            throws SQLException {
        String cookie = prefix + statement;
        String returned = delivery.cookies().get(cookie);
        Answered last = answered.get(cookie);
        if (last != null && !Long.toString(last.receipt()).equals(returned)) {
            boolean same = last.digest().equals(delivery.digest());
            boolean repeatsLatest = same && last.receipt() == lastReceipt;
            if (!delivery.cookies().containsKey(prefix + CONNECTION)) {
                if (repeatsLatest && inDoubt == InDoubt.REPLAY) {
                    return reply.cast(replay(true));
                } else if (repeatsLatest && inDoubt == InDoubt.REFUSE) {
                    throw new SQLException(
                            "This request is the same as the last, and so it is not run. To tell a repeated statement from a resent one, the gateway needs its HTTP cookies returned. Or use a new statement.",
                            "08007");
                }
            } else if (same || !Objects.equals(returned, last.returned())) {
                delivery.setCookie(cookie, Long.toString(last.receipt()));
                return reply.cast(replay(repeatsLatest));
            }
        }
        answered.put(cookie, new Answered(delivery.digest(), returned, ++lastReceipt));
        delivery.setCookie(cookie, Long.toString(lastReceipt));
        lastReply.clear();
        try {
            T answer = work.run();
            lastReply = new SoftReference<>(() -> answer);
            return answer;
        } catch (SQLException | RuntimeException | Error e) {
            ClientError error = ClientError.of(e);
            lastReply = new SoftReference<>(() -> {
                throw error;
            });
            throw error;
        }
    }

    /** An older reply may no longer be true: a rollback may have undone what it reports. */
    private Object replay(boolean latest) throws SQLException {
        Supplier<Object> reply = latest ? lastReply.get() : null;
        if (reply == null) {
            throw new SQLException(
                    "This request has run before, but its reply was lost. It is not run again. Check its effect before you repeat it.",
                    "08007");
        }
        return reply.get();
    }

    /** Forgets the receipts of closed statements, and has the client forget them. */
    void retain(Delivery delivery, Set<Integer> statements) {
        answered.keySet().removeIf(cookie -> isOfClosed(cookie, statements));
        delivery.cookies().keySet().stream()
                .filter(cookie -> isOfClosed(cookie, statements))
                .forEach(delivery::expireCookie);
    }

    private boolean isOfClosed(String cookie, Set<Integer> statements) {
        if (!cookie.startsWith(prefix)) {
            return false;
        }
        int statement = Integer.parseInt(cookie.substring(prefix.length()));
        return statement != CONNECTION && !statements.contains(statement);
    }
}
