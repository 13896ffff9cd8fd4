package org.fedjdbc.exec.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.exec.vendor.Drivers;
import org.fedjdbc.exec.vendor.Fault;
import org.fedjdbc.exec.vendor.Jdbc;
import org.fedjdbc.exec.vendor.Remote;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** The connection to one remote server. It is opened on first use, and again after it is lost. */
final class Link {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final int CLOSE_TIMEOUT_MS = 2000;
    private static final Pattern URL_SECRET =
            Pattern.compile("(?i)(?:password|pwd|secret|token|credential)\\w*=([^&;]+)|[:/]([^:/@]+)@");

    private final Server server;
    private final Remote remote;
    private final UserMapping mapping;
    private final Duration lockTimeout;
    private volatile @Nullable Connection connection;
    private final Duration idleTimeout;
    private int isolation;
    private boolean resting;
    private long restingSince;
    private @Nullable Future<?> idleCheck;
    private Duration networkTimeout = Duration.ZERO;

    Link(Server server, Federation federation, String login) throws SQLException {
        this.server = server;
        this.remote = Vendors.remote(server);
        this.lockTimeout = Duration.ofMillis(federation.settings().number(Setting.LOCK_TIMEOUT));
        this.idleTimeout = Duration.ofMillis(federation.settings().number(Setting.IDLE_TIMEOUT));
        this.mapping = federation
                .catalog()
                .mapping(server, login)
                .orElseThrow(() -> SqlState.BAD_CONFIGURATION.exception(
                        "Server \"%s\" has no user mapping for %s. Add CREATE USER MAPPING FOR PUBLIC SERVER %1$s to the catalog file."
                                .formatted(
                                        server, login.isEmpty() ? "PUBLIC" : "login \"" + login + "\" or for PUBLIC")));
    }

    Remote remote() {
        return remote;
    }

    /** Tells this server from others in the decision table, without showing its address. */
    String fingerprint() {
        return UUID.nameUUIDFromBytes(
                        remote.address(server, mapping, CONNECT_TIMEOUT).url().getBytes(UTF_8))
                .toString()
                .substring(0, 8);
    }

    boolean isOpen() {
        return connection != null;
    }

    /** @param timeout how long the server may stay silent; zero for ever */
    Connection connection(Duration timeout) throws SQLException {
        return connection(timeout, () -> false);
    }

    Connection connection(Duration patience, BooleanSupplier unwanted) throws SQLException {
        Duration timeout = Execution.shorter(patience, remote.longestSilence());
        Connection open = wake();
        if (open == null) {
            open = connectUnless(unwanted);
            networkTimeout = Duration.ofMillis(-1);
            isolation = -1;
            connection = open;
        }
        if (!timeout.equals(networkTimeout)) {
            Connection target = open;
            // A little longer than the statement's timeout, so that a server that answers is cancelled rather than cut
            // off.
            Jdbc.attempt(
                    "set a network timeout",
                    () -> target.setNetworkTimeout(
                            Runnable::run,
                            timeout.isZero() ? 0 : (int) Math.min(Integer.MAX_VALUE, timeout.toMillis() + 500)));
            networkTimeout = timeout;
        }
        return open;
    }

    /** Says that nothing would be lost with the connection, which is closed if that lasts. */
    synchronized void rest() {
        if (!resting) {
            resting = true;
            restingSince = System.nanoTime();
        }
        if (idleCheck == null && connection != null && !idleTimeout.isZero()) {
            idleCheck = Background.after(idleTimeout, this::closeIfIdle);
        }
    }

    private synchronized @Nullable Connection wake() {
        resting = false;
        return connection;
    }

    private synchronized void closeIfIdle() {
        Duration left = idleTimeout.minusNanos(System.nanoTime() - restingSince);
        idleCheck =
                resting && connection != null && !left.isNegative() ? Background.after(left, this::closeIfIdle) : null;
        if (resting && left.isNegative()) {
            Optional.ofNullable(take()).ifPresent(open -> Background.workers().execute(() -> close(open)));
        }
    }

    private synchronized @Nullable Connection take() {
        Connection open = connection;
        connection = null;
        Optional.ofNullable(idleCheck).ifPresent(check -> check.cancel(false));
        idleCheck = null;
        return open;
    }

    /** A login cannot be cancelled, so it runs on another thread, which is left to finish alone if need be. */
    private Connection connectUnless(BooleanSupplier unwanted) throws SQLException {
        Future<Connection> login = Background.workers().submit(this::connect);
        try {
            while (!unwanted.getAsBoolean()) {
                try {
                    return login.get(50, TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillWaiting) {
                    // Look again whether it is still wanted.
                }
            }
        } catch (ExecutionException e) {
            throw Background.rethrown(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Future<?> unused = Background.workers().submit(() -> {
            login.get().close();
            return true;
        });
        throw new RemoteFailure(
                Fault.CANCELLED, "Connecting to server \"%s\" was cancelled.".formatted(server), null, false);
    }

    private Connection connect() throws SQLException {
        Duration timeout = server.options()
                .number("connect_timeout")
                .filter(seconds -> seconds > 0)
                .map(Duration::ofSeconds)
                .orElse(CONNECT_TIMEOUT);
        Remote.Address address = remote.address(server, mapping, timeout);
        Connection opened = null;
        try {
            opened = Drivers.connect(address.url(), address.properties());
            remote.initialize(opened, server, lockTimeout);
            return opened;
        } catch (SQLException | RuntimeException e) {
            if (opened != null) {
                Jdbc.attempt("close a connection", opened::close);
            }
            Throwable cause = withoutSecrets(e, secrets(address), 0);
            throw new RemoteFailure(
                    Fault.CONNECTION_LOST,
                    "Cannot connect to server \"%s\": %s".formatted(server, cause.getMessage()),
                    cause,
                    false);
        }
    }

    private List<String> secrets(Remote.Address address) {
        List<String> secrets = new ArrayList<>(List.of(address.url()));
        Stream.of("password", "sslpassword")
                .map(address.properties()::getProperty)
                .filter(Objects::nonNull)
                .forEach(secrets::add);
        URL_SECRET
                .matcher(address.url())
                .results()
                .forEach(found -> secrets.add(requireNonNullElse(found.group(1), found.group(2))));
        Stream.of("url", "init_command")
                .flatMap(name -> server.options().find(name).stream())
                .forEach(option -> secrets.addAll(option.referencedValues()));
        return secrets.stream()
                .filter(secret -> !secret.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** Drivers quote the URL, or pieces of it, when they cannot use it. */
    private static Throwable withoutSecrets(Throwable error, List<String> secrets, int depth) {
        Throwable cause =
                error.getCause() == null || depth > 8 ? null : withoutSecrets(error.getCause(), secrets, depth + 1);
        String message = String.valueOf(error.getMessage());
        String masked = secrets.stream().reduce(message, (text, secret) -> text.replace(secret, "***"));
        if (masked.equals(message) && Objects.equals(cause, error.getCause())) {
            return error;
        }
        return error instanceof SQLException sql
                ? new SQLException(masked, sql.getSQLState(), sql.getErrorCode(), cause)
                : new SQLException(masked, cause);
    }

    void isolate(Connection open, int level) throws SQLException {
        if (level != isolation) {
            remote.isolate(open, level);
            isolation = level;
        }
    }

    /** Gives the connection up without waiting for a server that may never answer. */
    void drop() {
        Connection open = take();
        if (open != null) {
            Background.workers().execute(() -> {
                Jdbc.attempt("abort a connection", () -> open.abort(Runnable::run));
                close(open);
            });
        }
    }

    void close() {
        Connection open = take();
        if (open != null) {
            close(open);
        }
    }

    /** Oracle's driver commits what a connection holds when it is closed. */
    private static void close(Connection open) {
        if (!Jdbc.attempt("roll back", () -> rollBackIfOpen(open))) {
            Jdbc.attempt("abort a connection", () -> open.abort(Runnable::run));
        }
        Jdbc.attempt("close a connection", open::close);
    }

    private static void rollBackIfOpen(Connection open) throws SQLException {
        if (!open.isClosed() && !open.getAutoCommit()) {
            Jdbc.attempt("set a network timeout", () -> open.setNetworkTimeout(Runnable::run, CLOSE_TIMEOUT_MS));
            open.rollback();
        }
    }
}
