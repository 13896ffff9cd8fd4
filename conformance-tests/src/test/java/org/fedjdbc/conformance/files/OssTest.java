package org.fedjdbc.conformance.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fedjdbc.conformance.harness.Answer.rows;
import static org.fedjdbc.conformance.harness.Answer.update;
import static org.fedjdbc.conformance.harness.Stage.failure;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.fedjdbc.conformance.files.OssRelay.Fate;
import org.fedjdbc.conformance.files.OssRelay.Request;
import org.fedjdbc.conformance.harness.Engine;
import org.fedjdbc.conformance.harness.Store;
import org.fedjdbc.connectors.files.store.Transfers;
import org.fedjdbc.exec.spi.Jdbc;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What goes over the wire to OSS, and what happens when that fails. */
class OssTest {
    private static final Store HOME = Store.create(Engine.POSTGRESQL);
    private static final String LONG_OBJECT = ("1," + "x".repeat(97) + "\n").repeat(120_000);

    private final Shelf shelf = Shelf.relayed().table("t", "id int, note text");
    private final OssRelay relay = shelf.relay;

    @AfterEach
    void clear() throws IOException {
        shelf.close();
    }

    @Test
    void rangesOfOneObjectComeSideBySideAndALimitStopsEarly() throws Exception {
        try (Connection connection = HOME.federate(shelf.put("t/a", LONG_OBJECT).catalog())) {
            assertThat(rows(connection, "SELECT id FROM t LIMIT 2")).containsExactly("1", "1");
            assertThat(relay.downloaded.get()).isLessThan(LONG_OBJECT.length() / 2);
            relay.latency = Duration.ofMillis(150);
            assertThat(rows(connection, "SELECT count(*) FROM t")).containsExactly("120000");
            assertThat(relay.mostAtOnce.get()).isGreaterThanOrEqualTo(5);
        }
    }

    @Test
    void aListingHasSeveralPages() throws Exception {
        try (Transfers transfers = new Transfers(8, () -> false)) {
            transfers.forEach(
                    IntStream.rangeClosed(1, 1010).boxed().toList(), id -> shelf.put("t/id=" + id + "/a", "n" + id));
        }
        try (Connection connection = HOME.federate(shelf.catalog())) {
            assertThat(rows(connection, "SELECT note FROM t WHERE id IN (1, 999) ORDER BY id"))
                    .containsExactly("n1", "n999");
            assertThat(relay.requests).filteredOn(Request::isDownload).hasSize(2);
        }
    }

    @Test
    void prefixAndFilepathChooseTheirObjects() throws Exception {
        shelf.declare("p", "id int", "prefix '" + shelf.root + "t/x'")
                .declare("f", "id int", "filepath '" + shelf.root + "t/x'")
                .declare("d", "id int", "dir '" + shelf.root + "t'");
        shelf.put("t/x", "1")
                .put("t/x.1", "2")
                .put("t/x.3", "3")
                .put("t/x2/y", "4")
                .put("t/y + é", "5")
                .put("tt", "6");
        try (Connection connection = HOME.federate(shelf.catalog())) {
            assertThat(rows(connection, "SELECT * FROM p")).containsExactly("1", "2", "3", "4");
            assertThat(rows(connection, "SELECT * FROM f")).containsExactly("1", "2");
            assertThat(rows(connection, "SELECT * FROM d")).containsExactly("1", "2", "3", "5");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"UNAVAILABLE", "CUT_SHORT", "UNANSWERED", "CORRUPTED"})
    void aRequestThatFailsOnceIsRepeated(Fate fate) throws Exception {
        Set<Request> failed = ConcurrentHashMap.newKeySet();
        relay.fate = request -> (fate != Fate.CORRUPTED
                                || (request.method().equals("PUT")
                                        && request.key().contains("_fedjdbc")))
                        && failed.add(request)
                ? fate
                : Fate.SERVED;
        try (Connection connection = HOME.federate(
                shelf.table("p", "id int, bin int", "partition_by 'bin'").catalog())) {
            update(connection, "INSERT INTO p VALUES (10, 1), (20, 2)");
            assertThat(rows(connection, "SELECT * FROM p")).containsExactly("10|1", "20|2");
            assertThat(shelf.keys()).hasSize(2);
        }
    }

    @Test
    void retriesAreBoundedAndARefusalIsNotRepeated() throws Exception {
        try (Connection connection = HOME.federate(shelf.put("t/a", "1,a").catalog())) {
            relay.fate =
                    request -> request.isDownload() ? Fate.UNAVAILABLE : request.changes() ? Fate.DENIED : Fate.SERVED;
            relay.requests.clear();
            assertThat(failure(connection, "SELECT * FROM t").getMessage())
                    .contains("t/a in 5 attempts", "ServiceUnavailable");
            assertThat(failure(connection, "INSERT INTO t VALUES (2, 'b')").getMessage())
                    .contains("AccessDenied");
            assertThat(relay.requests)
                    .filteredOn(request -> request.method().equals("PUT"))
                    .hasSize(1);
            relay.fate = request -> Fate.SERVED;
            assertThat(rows(connection, "SELECT * FROM t")).containsExactly("1|a");
        }
    }

    @Test
    void aFailedUploadKeepsTheHomesRows() throws Exception {
        Store home = Store.create(Engine.MARIADB)
                .run("CREATE TABLE hot (id int, note text)", "INSERT INTO hot VALUES (1, 'a')");
        try (Connection connection = home.federate(shelf.catalog())) {
            relay.fate = request -> request.key().contains("staged") ? Fate.DENIED : Fate.SERVED;
            connection.setAutoCommit(false);
            update(connection, "INSERT INTO t SELECT * FROM hot");
            update(connection, "DELETE FROM hot");
            assertThatThrownBy(connection::commit).hasMessageContaining("AccessDenied");
            connection.commit();
            assertThat(rows(connection, "SELECT (SELECT count(*) FROM hot), count(*) FROM t"))
                    .containsExactly("1|0");
        }
    }

    @Test
    void anAggregateStartsOverWhenItsObjectChanges() throws Exception {
        AtomicInteger downloads = new AtomicInteger();
        shelf.table("one", "id int, note text", "parallelism '1'").put("one/a", LONG_OBJECT);
        relay.afterEffect = request -> {
            if (request.isDownload() && downloads.incrementAndGet() == 2) {
                Jdbc.attempt(
                        "replace",
                        () -> org.junit.jupiter.api.Assertions.assertDoesNotThrow(
                                () -> shelf.put("one/a", LONG_OBJECT.replace("1,", "2,"))));
            }
        };
        try (Connection connection = HOME.federate(shelf.catalog())) {
            assertThat(rows(connection, "SELECT id, count(*) FROM one GROUP BY id"))
                    .containsExactly("2|120000");
        }
    }

    @Test
    void aTimeoutEndsASlowDownload() throws Exception {
        try (Connection connection = HOME.federate(shelf.put("t/a", LONG_OBJECT).catalog());
                Statement statement = connection.createStatement()) {
            relay.bytesPerSecond = 30_000;
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.executeQuery("SELECT count(*) FROM t"))
                    .hasMessageContaining("cancelled by its timeout");
            relay.bytesPerSecond = 0;
            assertThat(rows(connection, "SELECT count(*) FROM t")).containsExactly("120000");
        }
    }

    @Test
    void aTokenIsReadAnewAndNeverShown(@TempDir Path folder) throws Exception {
        Path token = Files.writeString(folder.resolve("token"), "first-token\n");
        shelf.put("t/a", "1,a");
        relay.token = "first-token";
        try (Connection connection = HOME.federate(shelf.catalog("security_token '${file:" + token + "}'"))) {
            assertThat(rows(connection, "SELECT id FROM t")).containsExactly("1");
            relay.token = "second-token";
            StringWriter trace = new StringWriter();
            failure(connection, "SELECT id FROM t").printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString())
                    .contains("SignatureDoesNotMatch")
                    .doesNotContain("first-token", OssRelay.ID, OssRelay.KEY);
            Files.writeString(token, "second-token");
            assertThat(rows(connection, "SELECT id FROM t")).containsExactly("1");
        }
    }
}
