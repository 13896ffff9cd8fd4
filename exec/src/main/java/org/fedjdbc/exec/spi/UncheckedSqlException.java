package org.fedjdbc.exec.spi;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;

/** Carries a database's error through the planner, which knows nothing of connections. */
public final class UncheckedSqlException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UncheckedSqlException(SQLException cause) {
        super(cause);
    }

    public SQLException unwrap() {
        return (SQLException) requireNonNull(getCause());
    }
}
