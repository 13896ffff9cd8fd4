package org.fedjdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.driver.Standalone;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** A data source bean. It does not pool: put a pool in front of it, or give the pool the URL. */
public final class FedDataSource extends Standalone implements DataSource {
    private String url = FedUrl.PREFIX;
    private @Nullable String user;
    private @Nullable String password;
    private @Nullable String catalogFile;
    private @Nullable PrintWriter logWriter;
    private int loginTimeout;

    public String getUrl() {
        return url;
    }

    /** A {@code jdbc:fed:} URL. By default, the one of the embedded home. */
    public void setUrl(String url) {
        this.url = url;
    }

    public @Nullable String getUser() {
        return user;
    }

    public void setUser(@Nullable String user) {
        this.user = user;
    }

    public void setPassword(@Nullable String password) {
        this.password = password;
    }

    public @Nullable String getCatalogFile() {
        return catalogFile;
    }

    /** The same as the setting {@code fed.catalog}. */
    public void setCatalogFile(@Nullable String catalogFile) {
        this.catalogFile = catalogFile;
    }

    @Override
    public Connection getConnection() throws SQLException {
        return getConnection(user, password);
    }

    @Override
    public Connection getConnection(@Nullable String login, @Nullable String secret) throws SQLException {
        Properties properties = new Properties();
        Optional.ofNullable(login).ifPresent(value -> properties.setProperty("user", value));
        Optional.ofNullable(secret).ifPresent(value -> properties.setProperty("password", value));
        Optional.ofNullable(catalogFile).ifPresent(value -> properties.setProperty(Setting.CATALOG.key(), value));
        Connection connection = new FedDriver().connect(url, properties);
        if (connection == null) {
            throw SqlState.BAD_CONFIGURATION.exception("The URL must start with " + FedUrl.PREFIX);
        }
        return connection;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    /** Kept for the pools that set it. The home's driver takes its timeout from the URL. */
    @Override
    public void setLoginTimeout(int seconds) {
        this.loginTimeout = seconds;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return new FedDriver().getParentLogger();
    }

    // Declared here, since other modules cannot see the class that has them.
    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return super.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return super.isWrapperFor(type);
    }
}
