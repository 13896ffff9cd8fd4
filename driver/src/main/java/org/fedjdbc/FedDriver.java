package org.fedjdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:fed:} URLs: that prefix, then the home database's own URL without {@code jdbc:}. With no
 * home in the URL, an embedded DuckDB serves as one.
 */
public final class FedDriver implements Driver {
    static {
        try {
            DriverManager.registerDriver(new FedDriver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        FedUrl parsed = FedUrl.parse(url, properties);
        return new RetryingConnection(Session.open(
                BuiltInConnectors.ALL, parsed.homeUrl(), parsed.homeProperties(), Settings.of(parsed.settings())));
    }

    @Override
    public boolean acceptsURL(@Nullable String url) {
        return url != null && url.startsWith(FedUrl.PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) throws SQLException {
        Map<String, String> given =
                acceptsURL(url) ? FedUrl.parse(url, properties).settings() : Map.of();
        Stream<DriverPropertyInfo> own = Stream.of(Setting.values()).map(setting -> {
            DriverPropertyInfo info =
                    new DriverPropertyInfo(setting.key(), given.getOrDefault(setting.key(), setting.byDefault()));
            info.description = setting.description();
            info.choices =
                    setting.choices().isEmpty() ? null : setting.choices().toArray(String[]::new);
            info.required = info.value.isEmpty();
            return info;
        });
        return Stream.concat(own, acceptsURL(url) ? homeProperties(FedUrl.parse(url, properties)) : Stream.empty())
                .toArray(DriverPropertyInfo[]::new);
    }

    /** None while the home's driver is missing, since tools ask before the URL is complete. */
    private static Stream<DriverPropertyInfo> homeProperties(FedUrl url) throws SQLException {
        for (Driver driver : Collections.list(DriverManager.getDrivers())) {
            if (driver.acceptsURL(url.homeUrl())) {
                return Stream.of(driver.getPropertyInfo(url.homeUrl(), url.homeProperties()));
            }
        }
        return Stream.empty();
    }

    @Override
    public int getMajorVersion() {
        return 0;
    }

    @Override
    public int getMinorVersion() {
        return 1;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("FedJDBC logs through SLF4J.");
    }
}
