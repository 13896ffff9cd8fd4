package org.fedjdbc.connectors.files;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** Shows a {@link FileSession} as the few methods of a JDBC connection by which a remote transaction is steered. */
record FileConnection(FileSession session) implements InvocationHandler {
    private record Mark(int position, String name) implements Savepoint {
        @Override
        public int getSavepointId() {
            return position;
        }

        @Override
        public String getSavepointName() {
            return name;
        }
    }

    static Connection of(FileSession session) {
        return (Connection) Proxy.newProxyInstance(
                FileConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, new FileConnection(session));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws SQLException {
        Object last = arguments == null ? "" : arguments[arguments.length - 1];
        return switch (method.getName()) {
            case "unwrap" -> ((Class<?>) last).cast(session);
            case "isClosed" -> session.isClosed();
            case "getAutoCommit" -> !session.isInTransaction();
            case "setSavepoint" -> new Mark(session.mark(), (String) last);
            case "hashCode" -> System.identityHashCode(proxy);
            case "equals" -> proxy == last;
            case "toString" -> "a connection to files";
            default -> {
                act(method.getName(), last);
                yield null;
            }
        };
    }

    private void act(String method, Object argument) throws SQLException {
        switch (method) {
            case "setAutoCommit" -> session.setInTransaction(!(Boolean) argument);
            case "setNetworkTimeout" -> session.setNetworkTimeout((Integer) argument);
            case "commit" -> session.commit();
            case "rollback" -> {
                if (argument instanceof Mark mark) {
                    session.rollBackTo(mark.position());
                } else {
                    session.endTransaction();
                }
            }
            case "close", "abort" -> session.close();
            default ->
                throw SqlState.UNSUPPORTED.exception("A server of files has only the tables that are declared on it.");
        }
    }
}
