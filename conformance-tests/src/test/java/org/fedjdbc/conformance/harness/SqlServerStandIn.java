package org.fedjdbc.conformance.harness;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.fedjdbc.exec.spi.Jdbc;

/**
 * A JDBC driver that stands in for SQL Server's where there is no server. Statements run in H2's SQL Server mode. A test can see what was
 * sent, and have a statement fail with one of SQL Server's errors.
 */
public final class SqlServerStandIn {
    static final String PREFIX = "jdbc:sqlserver-stand-in:";
    private static final Map<String, SqlServerStandIn> DATABASES = new ConcurrentHashMap<>();

    /** @param aborts whether it also rolls the transaction back */
    private record Failure(String text, int code, boolean aborts) {}

    /** Each statement, followed by its binds, once {@link #record} has been called. */
    private volatile List<String> received;

    private final AtomicReference<Failure> failure = new AtomicReference<>();
    private final String url;
    private volatile int lastLevel;

    static {
        Jdbc.unchecked(() -> {
            DriverManager.registerDriver(Overrides.of(Driver.class, Object::new, method -> switch (method) {
                case "acceptsURL" -> arguments -> arguments[0].toString().startsWith(PREFIX);
                case "connect" ->
                    arguments -> arguments[0].toString().startsWith(PREFIX)
                            ? named(arguments[0].toString().substring(PREFIX.length())).new Session().connection()
                            : null;
                default -> null;
            }));
            return PREFIX;
        });
    }

    private SqlServerStandIn(String name) {
        url = "jdbc:h2:mem:" + name
                + ";MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE;DB_CLOSE_DELAY=-1;TIME ZONE=UTC;NON_KEYWORDS=VALUE,KEY";
        Jdbc.unchecked(() -> {
            try (Connection h2 = DriverManager.getConnection(url)) {
                Jdbc.execute(h2, SqlServerInH2.DICTIONARY);
                return url;
            }
        });
    }

    public static SqlServerStandIn named(String name) {
        return DATABASES.computeIfAbsent(name, SqlServerStandIn::new);
    }

    public List<String> record() {
        received = new CopyOnWriteArrayList<>();
        return received;
    }

    /** The isolation level at which the last statement ran. */
    public int lastLevel() {
        return lastLevel;
    }

    /** The next statement that contains {@code text} fails with this error. */
    public void failOnce(String text, int code, boolean aborts) {
        failure.set(new Failure(text, code, aborts));
    }

    private record Bind(String setter, Object value) {
        @Override
        public String toString() {
            return setter + " " + value;
        }
    }

    private final class Session {
        private final Connection h2 = DriverManager.getConnection(url);
        private boolean aborted;
        private int level = Connection.TRANSACTION_READ_COMMITTED;

        Session() throws SQLException {}

        Connection connection() {
            return Overrides.of(Connection.class, () -> h2, method -> switch (method) {
                case "createStatement" -> arguments -> statement(null);
                case "prepareStatement" -> arguments -> statement((String) arguments[0]);
                case "getMetaData" ->
                    arguments -> Overrides.of(
                            DatabaseMetaData.class,
                            h2::getMetaData,
                            asked -> asked.equals("getDatabaseMajorVersion") ? none -> 16 : null);
                case "setTransactionIsolation" ->
                    arguments -> {
                        level = (int) arguments[0];
                        // H2's SERIALIZABLE is a snapshot, where SQL Server's shows the newest rows.
                        h2.setTransactionIsolation(level == 4096 ? 6 : Connection.TRANSACTION_READ_COMMITTED);
                        return null;
                    };
                case "commit" ->
                    arguments -> {
                        receive("commit");
                        h2.commit();
                        return null;
                    };
                default -> null;
            });
        }

        /** H2 gets it only when it is run, since it must be told the types of the binds. */
        private PreparedStatement statement(String prepared) {
            Map<Integer, Bind> binds = new TreeMap<>();
            List<List<Bind>> batch = new ArrayList<>();
            AtomicReference<PreparedStatement> running = new AtomicReference<>();
            AtomicInteger maxRows = new AtomicInteger();
            return Overrides.of(PreparedStatement.class, running::get, method -> switch (method) {
                case "setFetchSize", "setQueryTimeout" -> arguments -> null;
                case "addBatch" -> arguments -> batch.add(List.copyOf(binds.values()));
                case "executeLargeBatch" ->
                    arguments -> {
                        long[] counts = new long[batch.size()];
                        for (int i = 0; i < counts.length; i++) {
                            counts[i] = run(prepared, batch.remove(0), 0).getUpdateCount();
                        }
                        return counts;
                    };
                case "setMaxRows" -> arguments -> maxRows.getAndSet((int) arguments[0]);
                case "getResultSet" ->
                    arguments ->
                            SqlServerInH2.describedAsSqlServer(running.get().getResultSet());
                case "execute", "executeQuery", "executeUpdate" ->
                    arguments -> {
                        PreparedStatement ran = run(
                                arguments == null ? prepared : (String) arguments[0],
                                List.copyOf(binds.values()),
                                maxRows.get());
                        running.set(ran);
                        return method.equals("executeQuery")
                                ? SqlServerInH2.describedAsSqlServer(ran.getResultSet())
                                : method.equals("execute")
                                        ? (Object) (ran.getResultSet() != null)
                                        : (Object) ran.getUpdateCount();
                    };
                case "close", "cancel" -> running.get() == null ? arguments -> null : null;
                default ->
                    method.startsWith("set")
                            ? arguments -> binds.put((int) arguments[0], new Bind(method, arguments[1]))
                            : null;
            });
        }

        private PreparedStatement run(String sql, List<Bind> binds, int maxRows) throws SQLException {
            receive(sql + (binds.isEmpty() ? "" : " " + binds));
            lastLevel = level;
            Iterator<Bind> next = binds.iterator();
            String typed = Pattern.compile("\\?")
                    .matcher(
                            sql.contains("@@TRANCOUNT")
                                    ? "SELECT %d, 1".formatted(aborted ? 0 : 1)
                                    : SqlServerInH2.translate(sql))
                    .replaceAll(marker -> {
                        Bind bind = next.next();
                        return "CAST(? AS " + SqlServerInH2.typeOf(bind.setter().equals("setNull"), bind.value()) + ")";
                    });
            aborted = false;
            try {
                PreparedStatement statement = h2.prepareStatement(typed, Statement.RETURN_GENERATED_KEYS);
                statement.setMaxRows(maxRows);
                for (int i = 0; i < binds.size(); i++) {
                    statement.setObject(
                            i + 1,
                            binds.get(i).setter().equals("setNull")
                                    ? null
                                    : binds.get(i).value());
                }
                statement.execute();
                return statement;
            } catch (SQLException e) {
                throw SqlServerInH2.asSqlServerError(e, sql);
            }
        }

        private void receive(String statement) throws SQLException {
            if (received != null) {
                received.add(statement);
            }
            Failure due = failure.get();
            if (due != null && statement.contains(due.text()) && failure.compareAndSet(due, null)) {
                aborted = due.aborts();
                if (aborted) {
                    h2.rollback();
                }
                throw new SQLException("injected", "S0001", due.code());
            }
        }
    }
}
