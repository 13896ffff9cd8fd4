package org.fedjdbc.connectors.trino;

import static org.fedjdbc.catalog.OptionFormat.FLAG;
import static org.fedjdbc.catalog.OptionFormat.JDBC_URL;
import static org.fedjdbc.catalog.OptionFormat.NUMBER;
import static org.fedjdbc.catalog.OptionFormat.PORT;
import static org.fedjdbc.catalog.OptionFormat.TEXT;
import static org.fedjdbc.catalog.OptionRules.Level.COLUMN;
import static org.fedjdbc.catalog.OptionRules.Level.IMPORT;
import static org.fedjdbc.catalog.OptionRules.Level.MAPPING;
import static org.fedjdbc.catalog.OptionRules.Level.SERVER;
import static org.fedjdbc.catalog.OptionRules.Level.TABLE;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.OptionRules;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.CommonOptions;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.JdbcDriver;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.RemoteRelation;

/** A Trino cluster, which has tables of its own and can also read other servers'. */
public final class TrinoConnector implements Connector {

    @Override
    public String name() {
        return "trino_fdw";
    }

    @Override
    public List<JdbcDriver> drivers() {
        return List.of(new JdbcDriver("trino", "io.trino.jdbc.TrinoDriver", "io.trino:trino-jdbc"));
    }

    @Override
    public OptionRules rules() {
        return new OptionRules()
                .add(SERVER, JDBC_URL, "url")
                .add(SERVER, TEXT, "host", "catalog", "pushdown_config")
                .add(SERVER, PORT, "port")
                .add(SERVER, FLAG, "ssl")
                .add(SERVER, NUMBER, "via_min_rows")
                .add(MAPPING, TEXT, "user", "username", "password")
                .add(TABLE, TEXT, "catalog", "schema_name", "table_name")
                .add(IMPORT, TEXT, "catalog")
                .add(IMPORT, FLAG, "import_not_null", "import_as_text")
                .add(COLUMN, CommonOptions.COMPARISONS, "comparisons")
                .add(COLUMN, TEXT, "column_name")
                .add(COLUMN, FLAG, "key", "strip_zeros", "nonzero_as_true");
    }

    @Override
    public void check(Server server) {
        CommonOptions.refuseBesideUrl(server, "host", "port");
    }

    @Override
    public boolean isCluster() {
        return true;
    }

    @Override
    public Optional<String> whyReadOnly(ForeignTable table) {
        return Optional.of(
                "is on Trino, and can only be read. To write it, declare it on its own server, and give that the option via.");
    }

    @Override
    public Map<String, String> tableOptions(Server server, RemoteRelation table, Options ofImport) {
        return table.namedBy("schema_name", "table_name", ofImport, "catalog");
    }

    @Override
    public Remote remote(Server server) {
        return new TrinoRemote();
    }
}
