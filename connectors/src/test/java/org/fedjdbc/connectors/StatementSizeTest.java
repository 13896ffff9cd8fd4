package org.fedjdbc.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import org.fedjdbc.connectors.oracle.OracleRemoteDialect;
import org.fedjdbc.connectors.trino.TrinoRemoteDialect;
import org.fedjdbc.rewrite.FakeFacts;
import org.fedjdbc.rewrite.Schemas;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.junit.jupiter.api.Test;

/** A server's limits on a statement hold for what is written, which may repeat an operand. */
class StatementSizeTest {
    private static final RemoteDialect ORACLE = new OracleRemoteDialect(19, true, true, 0);
    private static final RemoteDialect TRINO = new TrinoRemoteDialect();

    @Test
    void nestingThatDoublesTheTextStaysAtHome() {
        assertThat(plan(ORACLE, nestedTests(4))).contains("CASE WHEN").doesNotContain("too deeply");
        assertThat(plan(ORACLE, nestedTests(40)))
                .contains("it is nested too deeply for Oracle")
                .doesNotContain("CASE WHEN");
    }

    @Test
    void aValueCountsEachTimeThatItIsWritten() {
        assertThat(plan(TRINO, replacements(300))).contains("IF(").doesNotContain("too many values");
        assertThat(plan(TRINO, replacements(600))).contains("it has too many values for one remote statement");
    }

    @Test
    void filtersThatAreTooLargeTogetherAreSharedWithTheHome() {
        String values = " IN (" + String.join(", ", Collections.nCopies(1500, "?")) + ")";
        assertThat(plan(TRINO, "n" + values + " AND ref" + values + " AND big" + values))
                .contains("WHERE TRUE AND TRUE AND big IN");
    }

    private static String nestedTests(int depth) {
        return "(".repeat(depth) + "n > 0" + ") = (ref > 0)".repeat(depth);
    }

    /** Each has two values, which Trino is sent twice. */
    private static String replacements(int count) {
        return "name IN (" + String.join(", ", Collections.nCopies(count, "replace(name, 'a', 'b')")) + ")";
    }

    private static String plan(RemoteDialect dialect, String condition) {
        FakeFacts facts =
                new FakeFacts(Schemas.shop(), Schemas.SHOP_SIZES, PlansTest.HOMES.get("postgresql"), server -> dialect);
        return String.join("\n", facts.explain("SELECT id, random() FROM a1 WHERE " + condition));
    }
}
