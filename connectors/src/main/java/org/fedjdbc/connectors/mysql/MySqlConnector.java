package org.fedjdbc.connectors.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TypeProbe;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.type.Collation;

/** MySQL and MariaDB, each through either driver. */
public final class MySqlConnector implements Connector {
    @Override
    public String name() {
        return "mysql_fdw";
    }

    @Override
    public List<String> schemes() {
        return List.of("mysql", "mariadb");
    }

    @Override
    public Remote remote(Server server) {
        return new MySqlRemote();
    }

    @Override
    public Optional<Home> home(String url, Properties properties) {
        return Optional.of(new MySqlHome(url + properties.keySet()));
    }

    @Override
    public Optional<HomeDialect> assumedHome() {
        Collation general = MySqlCollations.named("utf8mb4_general_ci");
        return Optional.of(new MySqlHomeDialect(
                true,
                "",
                Set.of(),
                true,
                false,
                true,
                general,
                general,
                4,
                Map.of("utf8mb4", general.name(), "utf8mb3", "utf8mb3_general_ci", "latin1", "latin1_swedish_ci")));
    }

    @Override
    public ImportedTypes importedTypes(HomeDialect home, Connection connection) {
        return new MySqlImportedTypes((MySqlHomeDialect) home, connection);
    }

    @Override
    public ListingStyle listingStyle(TypeProbe home) throws SQLException {
        return new MySqlListing((MySqlHomeDialect) home.dialect(), home.connection());
    }
}
