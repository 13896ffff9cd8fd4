package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.fedjdbc.exec.spi.Fault;
import org.jspecify.annotations.Nullable;

/** The exception classes of each driver for MySQL. An application may have either, in any release. */
enum MySqlExceptions {
    MARIADB {
        @Override
        SQLException own(Fault fault, String message, String state, int code, @Nullable Throwable cause)
                throws ReflectiveOperationException {
            // The driver chooses the class, but gives no way to add a cause.
            return MariaDbStatements.exceptionClass(state, code)
                    .getConstructor(String.class, String.class, int.class, Throwable.class)
                    .newInstance(message, state, code, cause);
        }
    },

    /** It is no dependency of ours, not even to compile against. */
    CONNECTOR_J {
        @Override
        SQLException own(Fault fault, String message, String state, int code, @Nullable Throwable cause)
                throws ReflectiveOperationException {
            // The driver replaces the server's HY000 with a state of its own.
            String shown = code == MySqlCode.of(Fault.LOCK_UNAVAILABLE).number() ? "40001" : state;
            String name = fault == Fault.TIMED_OUT
                    ? "MySQLTimeoutException"
                    : fault == Fault.CANCELLED
                            ? "MySQLStatementCancelledException"
                            : CLASSES.get(shown.substring(0, 2));
            if (name == null) {
                return Fault.exception(message, shown, code, cause);
            }
            Class<? extends SQLException> type =
                    Class.forName("com.mysql.cj.jdbc.exceptions." + name).asSubclass(SQLException.class);
            SQLException error = shown.startsWith("22")
                    ? type.getConstructor(
                                    String.class,
                                    int.class,
                                    boolean.class,
                                    boolean.class,
                                    int.class,
                                    int.class,
                                    int.class)
                            .newInstance(message, 0, true, false, 0, 0, code)
                    : type.getConstructor(String.class, String.class, int.class).newInstance(message, shown, code);
            error.initCause(cause);
            return error;
        }
    };

    private static final Map<String, String> CLASSES =
            Map.of("22", "MysqlDataTruncation", "40", "MySQLTransactionRollbackException");

    static MySqlExceptions of(Connection connection) {
        return connection.getClass().getName().startsWith("com.mysql.") ? CONNECTOR_J : MARIADB;
    }

    abstract SQLException own(Fault fault, String message, String state, int code, @Nullable Throwable cause)
            throws ReflectiveOperationException;

    SQLException create(Fault fault, String message, String state, int code, @Nullable Throwable cause) {
        try {
            // MariaDB's driver would take class HV, which it does not know, for trouble with the home's connection.
            return state.startsWith("HV")
                    ? new SQLException(message, state, code, cause)
                    : own(fault, message, state, code, cause);
        } catch (ReflectiveOperationException | LinkageError notInThisRelease) {
            return Fault.exception(message, state, code, cause);
        }
    }
}
