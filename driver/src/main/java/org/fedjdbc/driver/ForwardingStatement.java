package org.fedjdbc.driver;

import java.sql.SQLException;
import java.sql.Statement;

/** Leaves a statement's settings to the home's driver, which checks and keeps them. */
abstract class ForwardingStatement implements Statement {
    /** Replaced when a table that a prepared statement names becomes foreign, or stops being so. */
    volatile Statement home;

    ForwardingStatement(Statement home) {
        this.home = home;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return type.isInstance(this) ? type.cast(this) : home.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this) || home.isWrapperFor(type);
    }

    @Override
    public void clearWarnings() throws SQLException {
        home.clearWarnings();
    }

    @Override
    public void closeOnCompletion() throws SQLException {
        home.closeOnCompletion();
    }

    @Override
    public String enquoteIdentifier(String identifier, boolean always) throws SQLException {
        return home.enquoteIdentifier(identifier, always);
    }

    @Override
    public String enquoteLiteral(String value) throws SQLException {
        return home.enquoteLiteral(value);
    }

    @Override
    public String enquoteNCharLiteral(String value) throws SQLException {
        return home.enquoteNCharLiteral(value);
    }

    @Override
    public int getFetchDirection() throws SQLException {
        return home.getFetchDirection();
    }

    @Override
    public int getFetchSize() throws SQLException {
        return home.getFetchSize();
    }

    @Override
    public long getLargeMaxRows() throws SQLException {
        return home.getLargeMaxRows();
    }

    @Override
    public int getMaxFieldSize() throws SQLException {
        return home.getMaxFieldSize();
    }

    @Override
    public int getMaxRows() throws SQLException {
        return home.getMaxRows();
    }

    @Override
    public int getQueryTimeout() throws SQLException {
        return home.getQueryTimeout();
    }

    @Override
    public int getResultSetConcurrency() throws SQLException {
        return home.getResultSetConcurrency();
    }

    @Override
    public int getResultSetHoldability() throws SQLException {
        return home.getResultSetHoldability();
    }

    @Override
    public int getResultSetType() throws SQLException {
        return home.getResultSetType();
    }

    @Override
    public boolean isCloseOnCompletion() throws SQLException {
        return home.isCloseOnCompletion();
    }

    @Override
    public boolean isClosed() throws SQLException {
        return home.isClosed();
    }

    @Override
    public boolean isPoolable() throws SQLException {
        return home.isPoolable();
    }

    @Override
    public boolean isSimpleIdentifier(String value) throws SQLException {
        return home.isSimpleIdentifier(value);
    }

    @Override
    public void setCursorName(String value) throws SQLException {
        home.setCursorName(value);
    }

    @Override
    public void setEscapeProcessing(boolean value) throws SQLException {
        home.setEscapeProcessing(value);
    }

    @Override
    public void setFetchDirection(int value) throws SQLException {
        home.setFetchDirection(value);
    }

    @Override
    public void setFetchSize(int rows) throws SQLException {
        home.setFetchSize(rows);
    }

    @Override
    public void setLargeMaxRows(long rows) throws SQLException {
        home.setLargeMaxRows(rows);
    }

    @Override
    public void setMaxFieldSize(int value) throws SQLException {
        home.setMaxFieldSize(value);
    }

    @Override
    public void setMaxRows(int rows) throws SQLException {
        home.setMaxRows(rows);
    }

    @Override
    public void setPoolable(boolean value) throws SQLException {
        home.setPoolable(value);
    }

    @Override
    public void setQueryTimeout(int seconds) throws SQLException {
        home.setQueryTimeout(seconds);
    }

    /** Goes on with another statement of the home's, which takes over the settings. */
    final void replaceHome(Statement next) throws SQLException {
        Statement previous = home;

        next.setQueryTimeout(previous.getQueryTimeout());
        next.setMaxRows(previous.getMaxRows());
        next.setMaxFieldSize(previous.getMaxFieldSize());
        next.setFetchSize(previous.getFetchSize());
        home = next;
        previous.close();
    }
}
