package org.fedjdbc.conformance.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.exec.spi.Jdbc;

/** An account {@code h} at home and one {@code t} on a server, each of 100, and ways to break a transfer between them. */
public record Ledger(Store home, Store remote) {
    public static final String ACCOUNT = "id int PRIMARY KEY, v int";

    public static Ledger open(Engine home, Engine remote) {
        return open(Store.create(home), Store.create(remote));
    }

    public static Ledger open(Store home, Store remote) {
        home.run("CREATE TABLE h (" + ACCOUNT + ")", "INSERT INTO h VALUES (1, 100)");
        remote.run("CREATE TABLE t (" + ACCOUNT + ")", "INSERT INTO t VALUES (1, 100)");
        return new Ledger(home, remote);
    }

    /** Each server home with a remote of the other kind. */
    public static Stream<Ledger> crossed() {
        return Stream.of(open(Engine.POSTGRESQL, Engine.MARIADB), open(Engine.MARIADB, Engine.POSTGRESQL));
    }

    public String catalog(String... options) {
        return remote.asServer("r", options) + "CREATE FOREIGN TABLE t (id int, v int) SERVER r;\n";
    }

    public Connection connect(String... settings) throws SQLException {
        return home.federate(catalog(), settings);
    }

    public Ledger through(Relay toRemote) {
        return new Ledger(home, remote.through(toRemote));
    }

    /** Moves 10 to the server, and leaves the commit to the caller. */
    public static void transfer(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        update(connection, "UPDATE h SET v = v - 10 WHERE id = 1");
        update(connection, "UPDATE t SET v = v + 10 WHERE id = 1");
    }

    public void transfer() throws SQLException {
        try (Connection connection = connect()) {
            transfer(connection);
            connection.commit();
        }
    }

    /** Leaves a transfer's branch prepared, by an instance that never reaches either database again. */
    public void strand(boolean decided) throws Exception {
        try (Relay toHome = new Relay(home);
                Relay toRemote = new Relay(remote);
                Connection connection = new Ledger(home.through(toHome), remote.through(toRemote)).connect()) {
            transfer(connection);
            Runnable die = () -> Stream.of(toHome, toRemote).forEach(Relay::shut);
            if (decided) {
                toRemote.on(serverCommit(), false, die);
            } else {
                toHome.on("COMMIT", false, die);
            }
            assertThat(Jdbc.attempt("commit", connection::commit)).isEqualTo(decided);
        }
    }

    /** For a server that has no snapshot at this level, and locks what it reads. */
    public void checkThatLockedReadsStayInStep(Connection writer, Connection reader, int level) throws SQLException {
        String audit = "SELECT h.v + t.v FROM h, t WHERE h.id = %1$d AND t.id = %1$d";
        home.run("INSERT INTO h VALUES (2, 1), (3, 1)");
        remote.run("INSERT INTO t VALUES (2, 1), (3, 1)");
        transfer(writer);
        writer.commit();
        reader.setTransactionIsolation(level);
        reader.setAutoCommit(false);
        assertThat(rows(reader, audit.formatted(2))).containsExactly("2");
        assertThat(rows(reader, audit.formatted(3))).containsExactly("2");
        transfer(writer);
        writer.commit();
        assertThat(Stage.failure(reader, audit.formatted(1)).getSQLState()).isEqualTo("40001");
        reader.rollback();
        assertThat(rows(reader, audit.formatted(1))).containsExactly("200");
        reader.rollback();
    }

    /** The command with which the server is told to commit its branch. */
    public String serverCommit() {
        return remote.engine().isMySql() ? "XA COMMIT" : "COMMIT PREPARED";
    }

    public Cli recover() {
        return Cli.run(home, catalog(), "recover");
    }

    /** Home and server, as {@code 90 110}. */
    public String balances() throws SQLException {
        return home.rows("SELECT v FROM h WHERE id = 1").get(0) + " "
                + remote.rows("SELECT v FROM t WHERE id = 1").get(0);
    }

    public List<String> branches() throws SQLException {
        return branches(remote, home);
    }

    /** What is prepared on a server for the owners in a decision table. MariaDB lists other tests' branches too. */
    public static List<String> branches(Store server, Store keeper) throws SQLException {
        if (!server.engine().isMySql()) {
            return server.rows("SELECT gid FROM pg_prepared_xacts WHERE database = current_database()");
        }
        List<String> owners = keeper.rows(
                "SELECT substr(id, 7, 16) FROM fedjdbc_decision WHERE id LIKE 'lease%' OR id LIKE 'owner%'");
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            return Jdbc.rows(statement.executeQuery("XA RECOVER"), row -> row.getString("data")).stream()
                    .filter(branch -> owners.stream().anyMatch(branch::contains))
                    .toList();
        }
    }

    @Override
    public String toString() {
        return home.engine() + " over " + remote.engine();
    }
}
