package org.fedjdbc.conformance.oracle;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.OracleStandIn;
import org.fedjdbc.conformance.harness.Store;

/** A PostgreSQL home and the server {@code ora}, which is an {@link OracleStandIn} that records what it is sent. */
final class OracleStage {
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final Store POSTGRESQL =
            Store.create(Engine.POSTGRESQL).run("CREATE TABLE ledger (id int PRIMARY KEY)");

    final Store remote = Store.standIn("stage" + COUNT.incrementAndGet());
    final OracleStandIn.Instance oracle = OracleStandIn.instance(remote.name());
    Store home = POSTGRESQL;
    private final StringBuilder tables = new StringBuilder();

    /** @param columns as Oracle has them, and then as they are declared */
    OracleStage table(String name, String columns, String declared, String... rows) {
        remote.run("CREATE TABLE %s (%s)".formatted(name, columns));
        Stream.of(rows).forEach(row -> remote.run("INSERT INTO " + name + " VALUES " + row));
        return declare(name, declared, "table '" + name.toUpperCase(Locale.ROOT) + "'");
    }

    OracleStage declare(String name, String declared, String options) {
        tables.append("CREATE FOREIGN TABLE %s (%s) SERVER ora OPTIONS (%s);\n".formatted(name, declared, options));
        return this;
    }

    Connection connect(String... serverOptions) throws SQLException {
        oracle.recording = true;
        return home.federate(remote.asServer("ora", serverOptions) + tables);
    }

    /** What has been sent since the last call, apart from looks at the dictionary. */
    List<String> sent() {
        List<String> sent = List.copyOf(oracle.received).stream()
                .filter(
                        sql -> !sql.matches(
                                "(?s)ALTER SESSION.*|SELECT (dummy|value|\\*|column_name|num_rows|k\\.constraint_name|gtrid)\\b?.*"))
                .toList();
        oracle.received.clear();
        return sent;
    }
}
