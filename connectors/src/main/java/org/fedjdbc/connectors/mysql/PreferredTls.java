package org.fedjdbc.connectors.mysql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.fedjdbc.exec.spi.Drivers;

/** Logs in over TLS if the server offers it, as MySQL's clients do. MariaDB's driver has no such mode. */
record PreferredTls(String url, Properties properties) implements Drivers.Opener {
    private static final int SECURE_TRANSPORT_REQUIRED = 3159;

    /** Asking costs a connection that ends before its login, and a server blocks a host after a hundred of those in a row. */
    private static final Cache<String, Boolean> WITHOUT_TLS = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofHours(1))
            .maximumSize(1000)
            .build();

    @Override
    public Connection open() throws SQLException {
        if (WITHOUT_TLS.getIfPresent(url) == null) {
            Properties encrypted = (Properties) properties.clone();
            encrypted.setProperty("sslMode", "trust");
            try {
                return new MySqlConnector().connect(url, encrypted);
            } catch (SQLException e) {
                if (causes(e)
                        .anyMatch(cause ->
                                String.valueOf(cause.getMessage()).contains("ssl not enabled in the server"))) {
                    WITHOUT_TLS.put(url, true);
                } else if (causes(e).noneMatch(SSLHandshakeException.class::isInstance)) {
                    // A failed handshake is passed over, since an old server may offer only versions that Java has
                    // dropped.
                    throw e;
                }
            }
        }
        try {
            return new MySqlConnector().connect(url, properties);
        } catch (SQLException e) {
            // Unless it turned the login itself down, the server may have been given TLS since.
            if (e.getErrorCode() <= 0 || e.getErrorCode() == SECURE_TRANSPORT_REQUIRED) {
                WITHOUT_TLS.invalidate(url);
            }
            throw e;
        }
    }

    private static Stream<Throwable> causes(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(8);
    }

    @Override
    public String toString() {
        return "TLS if offered";
    }
}
