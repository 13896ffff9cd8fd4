package org.fedjdbc.connectors;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.connectors.duckdb.DuckDbHomeDialect;
import org.fedjdbc.connectors.mysql.MySqlCollations;
import org.fedjdbc.connectors.mysql.MySqlHomeDialect;
import org.fedjdbc.connectors.mysql.MySqlRemoteDialect;
import org.fedjdbc.connectors.postgresql.PostgresHomeDialect;
import org.fedjdbc.connectors.postgresql.PostgresRemoteDialect;
import org.fedjdbc.rewrite.FakeFacts;
import org.fedjdbc.rewrite.GoldenFile;
import org.fedjdbc.rewrite.Schemas;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.type.Collation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole plans, against golden files. */
public class PlansTest {
    private static final Collation GENERAL = MySqlCollations.named("utf8mb4_general_ci");

    public static final Map<String, HomeDialect> HOMES = Map.of(
            "postgresql",
                    new PostgresHomeDialect(
                            15,
                            List.of("public"),
                            true,
                            true,
                            Set.of(),
                            Map.of(),
                            Map.of("default", Collation.CODE_POINTS),
                            Set.of()),
            "mariadb",
                    new MySqlHomeDialect(
                            true,
                            "shop",
                            Set.of("STRICT_TRANS_TABLES"),
                            true,
                            false,
                            true,
                            GENERAL,
                            GENERAL,
                            4,
                            Map.of("utf8mb4", GENERAL.name())),
            "mysql",
                    new MySqlHomeDialect(
                            false,
                            "shop",
                            Set.of("STRICT_TRANS_TABLES", "ONLY_FULL_GROUP_BY"),
                            true,
                            false,
                            true,
                            GENERAL,
                            GENERAL,
                            4,
                            Map.of("utf8mb4", GENERAL.name())),
            "duckdb", new DuckDbHomeDialect(List.of("main"), true));

    static RemoteDialect dialect(Server server) {
        return server.name().equals("a")
                ? new PostgresRemoteDialect(true, Collation.CODE_POINTS)
                : new MySqlRemoteDialect(true, 101100, Set.of("utf8mb4_nopad_bin", GENERAL.name()), false);
    }

    @ParameterizedTest
    @CsvSource({
        "reads.sql, postgresql",
        "writes.sql, postgresql",
        "mariadb-home.sql, mariadb",
        "mysql-home.sql, mysql",
        "duckdb-home.sql, duckdb"
    })
    void shop(String file, String home) throws IOException {
        GoldenFile.check(
                file, new FakeFacts(Schemas.shop(), Schemas.SHOP_SIZES, HOMES.get(home), PlansTest::dialect)::explain);
    }

    @ParameterizedTest
    @CsvSource({"tpch-big-at-home.txt, home, a", "tpch-big-on-remote.txt, a, home", "tpch-all-on-remote.txt, a, a"})
    void tpch(String file, String big, String small) throws IOException {
        String catalog = Schemas.tpch(table -> table.matches("lineitem|orders") ? big : small);
        FakeFacts facts = new FakeFacts(catalog, Schemas.TPCH_SIZES, HOMES.get("postgresql"), PlansTest::dialect);
        GoldenFile.check(file, facts::explainTpch);
    }
}
