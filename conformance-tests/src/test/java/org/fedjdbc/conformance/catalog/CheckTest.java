package org.fedjdbc.conformance.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Cli;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Relay;
import org.fedjdbc.conformance.harness.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CheckTest {
    static Stream<Stage> stages() {
        return Stream.concat(Stage.crossed(), Stream.of(new Stage(Engine.DUCKDB, Engine.H2)));
    }

    @ParameterizedTest
    @MethodSource("stages")
    void reportsEachFaultWithItsFix(Stage stage) {
        stage.table(
                "good",
                "id int PRIMARY KEY, name varchar(9) NOT NULL DEFAULT 'x', price numeric(5,2) DEFAULT 1.5, seen timestamp");
        Cli clean = Cli.run(stage.home, stage.catalog(stage.remote), "check");
        assertThat(clean.out())
                .isEqualToIgnoringNewLines("Servers: 1, foreign tables: 1, imports: 0. Faults: 0, notes: 0.");
        assertThat(clean.status()).isZero();

        stage.remote.run(
                "CREATE TABLE bad (id int NOT NULL, part int NOT NULL, big bigint, price numeric(9,4), dept int DEFAULT 20, free int, PRIMARY KEY (id, part))");
        stage.home.run("CREATE TABLE good (id int)");
        stage.declare("absent", "id int", "")
                .declare(
                        "bad",
                        "id int OPTIONS (key 'true'), part int, big int, price numeric(9,2), dept int DEFAULT 10, free int NOT NULL, prise int",
                        "");
        Cli faulty = Cli.run(stage.home, stage.catalog(stage.remote), "check");
        assertThat(faulty.out())
                .contains(
                        "no table for foreign table \"absent\"",
                        "Column \"prise\" of foreign table \"bad\" is not in",
                        "Fix: Declare it bigint.",
                        "is declared numeric(9,2), which cannot hold",
                        "\"free\" of foreign table \"bad\" is declared NOT NULL",
                        "note: Column \"part\"",
                        "the key (id) of foreign table \"bad\"",
                        "\"good\" hides the home's own table",
                        "Faults: 8, notes: 1.")
                .containsPattern("has the default 10, but the server has '?20");
        assertThat(faulty.status()).isEqualTo(1);
    }

    @Test
    void offlineNeedsNoServerAndOnlineReportsOneThatIsDown() throws Exception {
        Stage stage = new Stage(Engine.DUCKDB, Engine.POSTGRESQL).declare("t", "id int", "");
        Relay relay = new Relay(stage.remote);
        String catalog = stage.catalog(stage.remote.through(relay));
        relay.close();
        assertThat(Cli.run(stage.home, catalog, "check", "--offline").status()).isZero();
        assertThat(Cli.run(stage.home, catalog.replace("id int", "id integr"), "check", "--offline")
                        .err())
                .contains(":3:", "integer");
        assertThat(Cli.run(stage.home, catalog, "check").out())
                .contains("Cannot connect to server \"r\"", "Faults: 1")
                .doesNotContain("password");
    }

    @Test
    void aForeignTableOfTheHomeThatIsReplacedIsOnlyANote() {
        Stage stage = new Stage(Engine.POSTGRESQL, Engine.H2);
        stage.table("moved", "id int PRIMARY KEY");
        stage.home.run(
                "CREATE FOREIGN DATA WRAPPER old",
                "CREATE SERVER old FOREIGN DATA WRAPPER old",
                "CREATE FOREIGN TABLE moved (id int) SERVER old");
        Cli checked = Cli.run(stage.home, stage.catalog(stage.remote), "check");
        assertThat(checked.out()).contains("note: Foreign table \"moved\" hides", "Faults: 0");
        assertThat(checked.status()).isZero();
    }
}
