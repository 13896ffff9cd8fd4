package org.fedjdbc.conformance.reads;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Answer;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.conformance.shop.Choices;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random statements over tables that share a name, that have the driver's own names, or that others inherit from. */
class RandomNamesTest {
    private static final int COUNT = Integer.getInteger("random.count", 150);
    private static final List<String> HOME = List.of("{home}.item", "{home}.fed_1");
    private static final List<String> FOREIGN = List.of("{far}.item", "{far}.t1", "{home}.t1", "{home}.t2");
    private static final List<String> ALIASES =
            List.of("t1", "t2", "t3", "item", "fed_1", "fed_2", "fed_t1", "fed_rows");
    private static final List<String> COLUMNS = List.of("id", "c1", "fed_c1");
    private static final String DEFINITION = " (id int PRIMARY KEY, c1 int, fed_c1 int)";

    /** @param qualifiers the ways in which a column can name it */
    private record Item(String sql, List<String> qualifiers) {}

    private record Twin(Connection connection, String home, String far) {
        Answer answer(String sql) {
            return Answer.of(connection, sql.replace("{home}", home).replace("{far}", far), List.of());
        }

        List<Answer> afterwards(String sql) throws SQLException {
            List<Answer> answers = new ArrayList<>(List.of(answer(sql)));
            if (answers.get(0).count() >= 0) {
                Stream.concat(HOME.stream(), FOREIGN.stream())
                        .forEach(table -> answers.add(answer("SELECT * FROM " + table)));
            }
            connection.rollback();
            return answers;
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, POSTGRESQL", "POSTGRESQL, MARIADB", "MARIADB, MARIADB"})
    void namesMeanWhatTheyDoOnPlainTables(Engine homeEngine, Engine remoteEngine) throws SQLException {
        Store plain = Store.create(homeEngine);
        Store home = Store.create(homeEngine);
        Store remote = Store.create(remoteEngine);
        boolean mysql = homeEngine.isMySql();
        boolean inherits = !remoteEngine.isMySql();
        String plainFar = mysql ? Store.create(homeEngine).name() : "far";
        plain.run("CREATE SCHEMA IF NOT EXISTS " + plainFar);
        StringBuilder catalog = new StringBuilder(remote.asServer("r"));
        List<String> tables = Stream.concat(HOME.stream(), FOREIGN.stream()).toList();
        for (int i = 0; i < tables.size(); i++) {
            String table = tables.get(i);
            boolean foreign = FOREIGN.contains(table);
            create(plain, table.replace("{home}.", "").replace("{far}", plainFar), i, foreign && inherits);
            create(
                    foreign ? remote : home,
                    foreign ? "t" + (i - 1) : table.replace("{home}.", ""),
                    i,
                    foreign && inherits);
            if (foreign) {
                catalog.append(
                        "CREATE FOREIGN TABLE %s (id int, c1 int, fed_c1 int) SERVER r OPTIONS (%s '%s', table_name 't%d');"
                                .formatted(
                                        table.replace("{home}.", "").replace("{far}", "far"),
                                        inherits ? "schema_name" : "dbname",
                                        inherits ? "public" : remote.name(),
                                        i - 1));
            }
        }
        try (Connection expected = plain.connect();
                Connection federated = home.federate(catalog.toString())) {
            expected.setAutoCommit(false);
            federated.setAutoCommit(false);
            compare(
                    new Twin(expected, mysql ? plain.name() : "public", plainFar),
                    new Twin(federated, mysql ? home.name() : "public", "far"),
                    mysql);
        }
    }

    private static void create(Store store, String table, int shift, boolean withChild) {
        store.run(
                "CREATE TABLE " + table + DEFINITION,
                "INSERT INTO %s VALUES (1, %d, 2), (%d, 1, 3)".formatted(table, shift, shift + 2));
        if (withChild) {
            store.run(
                    "CREATE TABLE %s_child () INHERITS (%1$s)".formatted(table),
                    "INSERT INTO %s_child VALUES (%d, 2, 1)".formatted(table, shift + 3));
        }
    }

    private static void compare(Twin plain, Twin federated, boolean mysql) throws SQLException {
        int answered = 0;
        for (long seed = RandomQueryTest.SEED; seed < RandomQueryTest.SEED + COUNT; seed++) {
            String sql = statement(new Choices(seed), mysql);
            List<Answer> wanted = plain.afterwards(sql);
            List<Answer> got = federated.afterwards(sql);
            // MySQL cannot read the table that it changes, which a stand-in can.
            boolean incomparable = wanted.get(0).message().contains("can't specify target table")
                    || (got.get(0).errorClass() != null
                            && (wanted.get(0).errorClass() != null
                                    || got.get(0).message().contains("Give ")));
            for (int i = 0; i < wanted.size() && !incomparable; i++) {
                assertThat(got.get(i).agreesWith(wanted.get(i), false, row -> row))
                        .as("seed %d: %s%n%s", seed, sql, got.get(i).differenceFrom(wanted.get(i)))
                        .isTrue();
            }
            answered += got.get(0).errorClass() == null ? 1 : 0;
        }
        assertThat(answered).as("statements that ran").isGreaterThan(COUNT / 2);
    }

    private static String statement(Choices choices, boolean mysql) {
        int verb = choices.below(4);
        Item first = item(choices, mysql, !mysql || verb != 0);
        List<Item> scope = List.of(first);
        if (verb == 0) {
            return "DELETE FROM " + first.sql() + " WHERE " + test(choices, scope, mysql);
        } else if (verb == 1) {
            return "UPDATE " + first.sql() + " SET c1 = " + column(choices, scope) + " + 10 WHERE "
                    + test(choices, scope, mysql);
        }
        List<Item> both = List.of(first, item(choices, mysql, true));
        return "SELECT %s AS a, %s AS b FROM %s %s %s ON %s = %s WHERE %s"
                .formatted(
                        column(choices, both),
                        column(choices, both),
                        first.sql(),
                        choices.of("JOIN", "LEFT JOIN"),
                        both.get(1).sql(),
                        column(choices, scope),
                        column(choices, both.subList(1, 2)),
                        test(choices, both, mysql));
    }

    private static String test(Choices choices, List<Item> outer, boolean mysql) {
        if (choices.oneIn(4)) {
            return column(choices, outer) + " > 1";
        }
        List<Item> inner = List.of(item(choices, mysql, true));
        return "%sEXISTS (SELECT 1 FROM %s WHERE %s = %s)"
                .formatted(choices.of("", "NOT "), inner.get(0).sql(), column(choices, inner), column(choices, outer));
    }

    private static Item item(Choices choices, boolean mysql, boolean mayAlias) {
        String table = choices.of(choices.oneIn(3) ? HOME : FOREIGN);
        String written =
                (!mysql && choices.oneIn(3) ? "ONLY " : "") + (choices.oneIn(2) ? table.replace("{home}.", "") : table);
        if (mayAlias && choices.oneIn(3)) {
            String alias = choices.of(ALIASES);
            return new Item(written + " " + alias, List.of(alias));
        }
        return new Item(written, List.of(table, table, table.replaceFirst(".*[.]", "")));
    }

    private static String column(Choices choices, List<Item> scope) {
        return choices.of(choices.of(scope).qualifiers()) + "." + choices.of(COLUMNS);
    }
}
