package org.fedjdbc.connectors.postgresql;

import static org.fedjdbc.catalog.OptionFormat.FLAG;
import static org.fedjdbc.catalog.OptionFormat.NUMBER;
import static org.fedjdbc.catalog.OptionFormat.OFF;
import static org.fedjdbc.catalog.OptionFormat.TEXT;
import static org.fedjdbc.catalog.OptionFormat.oneOf;
import static org.fedjdbc.catalog.OptionFormat.refused;
import static org.fedjdbc.catalog.OptionFormat.refusedUnless;
import static org.fedjdbc.catalog.OptionRules.Level.IMPORT;
import static org.fedjdbc.catalog.OptionRules.Level.MAPPING;
import static org.fedjdbc.catalog.OptionRules.Level.SERVER;
import static org.fedjdbc.catalog.OptionRules.Level.TABLE;

import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.OptionFormat;
import org.fedjdbc.catalog.OptionRules;
import org.fedjdbc.catalog.OptionRules.Level;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.CommonOptions;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Home;
import org.fedjdbc.exec.spi.ImportedTypes;
import org.fedjdbc.exec.spi.JdbcDriver;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TypeProbe;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.type.Collation;

/** PostgreSQL. */
public final class PostgresConnector implements Connector {
    static final JdbcDriver DRIVER = new JdbcDriver(
            "postgresql",
            "org.postgresql.Driver",
            "org.postgresql:postgresql",
            url -> url.matches("jdbc:postgresql:(//[^/?@]*/|/)?[^/?]*(\\?.*)?"));

    @Override
    public String name() {
        return "postgres_fdw";
    }

    @Override
    public List<JdbcDriver> drivers() {
        return List.of(DRIVER);
    }

    @Override
    public OptionRules rules() {
        OptionRules rules = CommonOptions.database()
                .add(SERVER, TEXT, "host", "hostaddr", "dbname", "service", "passfile", "options", "application_name")
                .add(SERVER, OptionFormat.listOf(OptionFormat.PORT), "port")
                .add(SERVER, NUMBER, "connect_timeout", "keepalives_idle", "keepalives_interval", "keepalives_count")
                .add(SERVER, FLAG, "keepalives", "sslsni")
                .add(
                        SERVER,
                        oneOf("any", "read-write", "read-only", "primary", "standby", "prefer-standby"),
                        "target_session_attrs")
                .add(SERVER, oneOf("disable", "random"), "load_balance_hosts")
                .add(SERVER, TEXT, "sslrootcert", "require_auth", "krbsrvname")
                .add(SERVER, oneOf("disable", "allow", "prefer", "require", "verify-ca", "verify-full"), "sslmode")
                .add(SERVER, oneOf("postgres", "direct"), "sslnegotiation")
                .add(SERVER, oneOf("disable", "prefer", "require"), "channel_binding", "gssencmode")
                .add(
                        SERVER,
                        oneOf("tlsv1", "tlsv1.1", "tlsv1.2", "tlsv1.3"),
                        "ssl_min_protocol_version",
                        "ssl_max_protocol_version")
                .add(SERVER, oneOf("gssapi", "sspi"), "gsslib")
                .add(MAPPING, TEXT, "sslpassword")
                .add(TABLE, TEXT, "schema_name")
                .add(IMPORT, FLAG, "import_collate", "import_generated")
                .add(
                        SERVER,
                        refusedUnless(
                                Set.of("allow", "disable"),
                                "The JDBC driver cannot tell whether the server asked for a certificate."),
                        "sslcertmode")
                .add(SERVER, refusedUnless(OFF, "Java's TLS has no compression."), "sslcompression")
                .add(
                        SERVER,
                        refusedUnless(
                                Set.of("0"),
                                "Java has no such socket setting. Use \"keepalives_idle\" to notice a dead server."),
                        "tcp_user_timeout")
                .add(
                        SERVER,
                        refused("The JDBC driver reads no TLS revocation lists from files."),
                        "sslcrl",
                        "sslcrldir")
                .add(
                        SERVER,
                        refused("It is for Unix sockets, and the JDBC driver connects by TCP only."),
                        "requirepeer")
                .add(SERVER, refused("The JDBC driver always uses UTF-8."), "client_encoding")
                .add(SERVER, refused("Give \"application_name\"."), "fallback_application_name")
                // No effect: these tune a planner and a connection cache that are not used here.
                .add(SERVER, TEXT, "fdw_startup_cost", "fdw_tuple_cost", "extensions")
                .add(SERVER, FLAG, "keep_connections", "parallel_commit", "parallel_abort")
                .add(MAPPING, FLAG, "password_required");
        for (Level level : List.of(SERVER, MAPPING)) {
            rules.add(level, TEXT, "sslcert", "sslkey")
                    .add(
                            level,
                            refusedUnless(
                                    OFF, "The home's credentials are not passed on. Give the user mapping a login."),
                            "gssdelegation",
                            "use_scram_passthrough");
        }
        for (Level level : List.of(SERVER, TABLE)) {
            // No effect.
            rules.add(level, TEXT, "analyze_sampling")
                    .add(level, FLAG, "use_remote_estimate", "async_capable")
                    .add(level, NUMBER, "batch_size");
        }
        return rules;
    }

    @Override
    public void check(Server server) {
        CommonOptions.refuseBesideUrl(server, "host", "hostaddr", "port", "dbname", "service", "passfile");
    }

    @Override
    public List<String> sessionOptions() {
        return List.of("options", "service");
    }

    @Override
    public boolean keepsDecisions() {
        return true;
    }

    @Override
    public Remote remote(Server server) {
        return new PostgresRemote();
    }

    @Override
    public Optional<Home> home(String url, Properties properties) {
        return Optional.of(new PostgresHome(url + properties.keySet()));
    }

    @Override
    public Optional<HomeDialect> assumedHome() {
        return Optional.of(new PostgresHomeDialect(
                15,
                List.of("public"),
                true,
                true,
                Set.of(),
                Map.of(),
                Map.of("default", Collation.CODE_POINTS, "C", Collation.CODE_POINTS),
                Set.of()));
    }

    @Override
    public ImportedTypes importedTypes(HomeDialect home, Connection connection) {
        return new PostgresImportedTypes((PostgresHomeDialect) home, connection);
    }

    @Override
    public ListingStyle listingStyle(TypeProbe home) {
        return new PostgresListing(home);
    }

    @Override
    public HomeDialect assuming(HomeDialect home, Catalog catalog) {
        return ((PostgresHomeDialect) home).assuming(catalog);
    }
}
