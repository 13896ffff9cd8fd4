package org.fedjdbc.connectors.oracle;

import static org.fedjdbc.catalog.OptionFormat.FLAG;
import static org.fedjdbc.catalog.OptionFormat.TEXT;
import static org.fedjdbc.catalog.OptionFormat.oneOf;
import static org.fedjdbc.catalog.OptionRules.Level.IMPORT;
import static org.fedjdbc.catalog.OptionRules.Level.SERVER;
import static org.fedjdbc.catalog.OptionRules.Level.TABLE;

import java.util.List;
import java.util.Map;
import org.fedjdbc.catalog.OptionFormat;
import org.fedjdbc.catalog.OptionRules;
import org.fedjdbc.catalog.OptionRules.Level;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.CommonOptions;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.JdbcDriver;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.RemoteRelation;
import org.fedjdbc.rewrite.syntax.Refusal;

/** Oracle, as a remote only. */
public final class OracleConnector implements Connector {

    @Override
    public String name() {
        return "oracle_fdw";
    }

    @Override
    public List<JdbcDriver> drivers() {
        return List.of(new JdbcDriver("oracle", "oracle.jdbc.OracleDriver", "com.oracle.database.jdbc:ojdbc11"));
    }

    @Override
    public OptionRules rules() {
        OptionRules rules = CommonOptions.database()
                .add(SERVER, TEXT, "dbserver")
                .add(SERVER, FLAG, "two_phase_commit")
                .add(TABLE, TEXT, "table", "schema")
                .add(IMPORT, oneOf("keep", "lower", "smart"), "case")
                .add(IMPORT, FLAG, "readonly", "skip_tables", "skip_views", "skip_matviews")
                // No effect.
                .add(SERVER, TEXT, "nls_lang")
                .add(SERVER, FLAG, "set_timezone", "nchar")
                .add(IMPORT, TEXT, "collation")
                .add(IMPORT, FLAG, "set_timezone", "nchar");
        for (Level level : List.of(TABLE, IMPORT)) {
            rules.add(level, TEXT, "dblink")
                    .add(level, OptionFormat.between(0, 10240), "prefetch")
                    // No effect.
                    .add(level, OptionFormat.between(0, 536870912), "lob_prefetch")
                    .add(level, OptionFormat.between(1, 1073741823), "max_long")
                    .add(level, TEXT, "sample_percent");
        }
        return rules;
    }

    @Override
    public void check(Server server) {
        Options options = server.options();
        CommonOptions.refuseBesideUrl(server, "dbserver");
        if (options.find("url").isEmpty() && options.find("dbserver").isEmpty()) {
            throw CommonOptions.missing(server, "dbserver");
        }
        if (options.flag("two_phase_commit").orElse(false)
                && !options.choice("isolation_level").orElse("").equals("read_committed")) {
            throw options.find("two_phase_commit")
                    .orElseThrow()
                    .location()
                    .error(
                            "Option \"two_phase_commit\" needs isolation_level 'read_committed', since Oracle's DBMS_XA starts no serializable branch.");
        }
    }

    @Override
    public boolean matchesColumnsByPosition() {
        return true;
    }

    @Override
    public Map<String, String> tableOptions(Server server, RemoteRelation table, Options ofImport) {
        if (table.name().strip().startsWith("(")) {
            throw Refusal.unsupported(
                    "A table on server \"%s\" has a name that starts with \"(\", which would be run as a query. Leave it out with EXCEPT."
                            .formatted(server));
        }
        return table.namedBy(
                "schema",
                "table",
                ofImport,
                "dblink",
                "readonly",
                "max_long",
                "sample_percent",
                "prefetch",
                "lob_prefetch");
    }

    @Override
    public Remote remote(Server server) {
        return new OracleRemote(server);
    }
}
