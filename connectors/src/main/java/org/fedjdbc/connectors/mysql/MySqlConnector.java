package org.fedjdbc.connectors.mysql;

import static org.fedjdbc.catalog.OptionFormat.FLAG;
import static org.fedjdbc.catalog.OptionFormat.NUMBER;
import static org.fedjdbc.catalog.OptionFormat.PORT;
import static org.fedjdbc.catalog.OptionFormat.TEXT;
import static org.fedjdbc.catalog.OptionFormat.oneOf;
import static org.fedjdbc.catalog.OptionRules.Level.IMPORT;
import static org.fedjdbc.catalog.OptionRules.Level.SERVER;
import static org.fedjdbc.catalog.OptionRules.Level.TABLE;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.fedjdbc.catalog.OptionRules;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.CommonOptions;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.JdbcDriver;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.exec.spi.TypeProbe;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.type.Collation;

/** MySQL and MariaDB, each through either driver. */
public final class MySqlConnector implements Connector {
    static final JdbcDriver MARIADB = new JdbcDriver(
            "mariadb",
            "org.mariadb.jdbc.Driver",
            "org.mariadb.jdbc:mariadb-java-client",
            url -> !url.matches("[^?]*@.*"));
    static final JdbcDriver CONNECTOR_J =
            new JdbcDriver("mysql", "com.mysql.cj.jdbc.Driver", "com.mysql:mysql-connector-j");

    @Override
    public String name() {
        return "mysql_fdw";
    }

    @Override
    public List<JdbcDriver> drivers() {
        return List.of(MARIADB, CONNECTOR_J);
    }

    @Override
    public OptionRules rules() {
        return CommonOptions.database()
                .add(SERVER, TEXT, "host", "init_command", "mysql_default_file")
                .add(SERVER, TEXT, "ssl_ca", "ssl_capath", "ssl_cert", "ssl_key", "ssl_cipher")
                .add(SERVER, PORT, "port")
                .add(SERVER, NUMBER, "connect_timeout")
                .add(TABLE, TEXT, "dbname")
                .add(IMPORT, FLAG, "import_enum_as_text", "import_generated")
                .add(IMPORT, oneOf("keep", "lower", "smart"), "case")
                // No effect: the driver chooses these itself.
                .add(SERVER, TEXT, "sql_mode", "character_set")
                .add(SERVER, FLAG, "secure_auth", "reconnect", "use_remote_estimate")
                .add(TABLE, NUMBER, "max_blob_size");
    }

    @Override
    public void check(Server server) {
        CommonOptions.refuseBesideUrl(server, "host", "port", "mysql_default_file");
    }

    @Override
    public List<String> sessionOptions() {
        return List.of("init_command", "mysql_default_file");
    }

    @Override
    public Map<String, String> tableOptions(Server server, RemoteRelation table, Options ofImport) {
        return table.namedBy("dbname", "table_name", ofImport);
    }

    @Override
    public boolean keepsCapitals(Server server) {
        return true;
    }

    @Override
    public boolean keepsDecisions() {
        return true;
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
