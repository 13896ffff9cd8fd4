package org.fedjdbc.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import org.fedjdbc.driver.FedUrl;
import org.fedjdbc.exec.spi.Jdbc;

/** A gateway on loopback with the embedded home, over an H2 server that has the table item. */
final class Served implements AutoCloseable {
    static final Limits USUAL = new Limits(10, Duration.ofMinutes(1), Duration.ZERO);

    final Connection remote;
    final Path catalog;
    final Gateway gateway;

    Served(Path folder, Limits limits, SSLContext tls) throws Exception {
        String url = "jdbc:h2:mem:" + UUID.randomUUID();
        remote = DriverManager.getConnection(url, "owner", "remote-secret");
        Jdbc.execute(remote, "CREATE TABLE item (id int PRIMARY KEY, name varchar(40), seen timestamp(6))");
        catalog = Files.writeString(folder.resolve("catalog.sql"), """
                CREATE SERVER r FOREIGN DATA WRAPPER jdbc_fdw OPTIONS (url '%s', links 'true');
                CREATE USER MAPPING FOR PUBLIC SERVER r OPTIONS (username 'owner', password 'remote-secret');
                CREATE FOREIGN TABLE item (id int, name varchar(40), seen timestamp) SERVER r;
                """.formatted(url));
        Path logins = Files.writeString(folder.resolve("logins"), "\uFEFF# staff\r\nada: pä:ss \r\n\r\nbob:other\r\n");
        gateway = Gateway.start(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                tls,
                Logins.read(logins),
                new ConfinedHome(FedUrl.parse("jdbc:fed:?fed.catalog=" + catalog, null), false),
                limits);
    }

    Connection connect(String... more) throws SQLException {
        return connectAs("ada", "pä:ss", more);
    }

    Connection connectAs(String name, String password, String... more) throws SQLException {
        return DriverManager.getConnection(gateway.url() + ";avatica_user=" + name + ";avatica_password=" + password
                + ";" + String.join(";", more));
    }

    /** @param driver avatica or fed-gateway */
    String url(String driver) {
        return gateway.url().replace("avatica:remote", driver.equals("avatica") ? "avatica:remote" : driver)
                + ";avatica_user=bob;avatica_password=other";
    }

    static List<String> column(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return Jdbc.rows(statement.executeQuery(sql), row -> row.getString(1));
        }
    }

    static SQLException failure(Connection connection, String sql) {
        SQLException error = catchThrowableOfType(SQLException.class, () -> Jdbc.execute(connection, sql));
        assertThat((Throwable) error).as("the error of %s", sql).isNotNull();
        return error;
    }

    @Override
    public void close() throws SQLException {
        gateway.close();
        remote.close();
    }
}
