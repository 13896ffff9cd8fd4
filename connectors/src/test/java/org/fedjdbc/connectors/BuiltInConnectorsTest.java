package org.fedjdbc.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Connector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltInConnectorsTest {
    @ParameterizedTest
    @CsvSource({
        "postgresql, PostgresRemote, false",
        "mariadb, MySqlRemote, true",
        "mysql, MySqlRemote, true",
        "oracle, OracleRemote, false",
        "duckdb, DuckDbRemote, false",
        "sqlite, SqliteRemote, false",
        "sqlserver, SqlServerRemote, false",
        "p6spy:sqlite, SqliteRemote, false",
        "p6spy:postgresql, GenericRemote, false",
        "trino, GenericRemote, false",
        "db2, GenericRemote, false"
    })
    void theGeneralWrapperGoesByTheUrl(String scheme, String remote, boolean keepsCapitals) {
        String catalog = "CREATE SERVER s FOREIGN DATA WRAPPER jdbc_fdw OPTIONS (url 'jdbc:%s:x')".formatted(scheme);
        Server server = new Catalog.Source("catalog.sql", catalog, Path.of(""))
                .parse(BuiltInConnectors.ALL.wrappers())
                .servers()
                .get(0);

        assertThat(Connector.remoteOf(server).getClass().getSimpleName()).isEqualTo(remote);
        assertThat(server.wrapper().keepsCapitals(server)).isEqualTo(keepsCapitals);
    }
}
