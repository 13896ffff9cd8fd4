package org.fedjdbc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.exec.spi.Jdbc;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Types into the shell through a terminal, with the embedded home over an H2 server. */
@Timeout(60)
class ShellTest {
    private static final String CTRL_C = "\u0003";

    @TempDir
    Path folder;

    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private Connection remote;
    private Connection connection;
    private LineDisciplineTerminal terminal;
    private FutureTask<Integer> shell;

    @BeforeEach
    void connect() throws Exception {
        String url = "jdbc:h2:mem:" + UUID.randomUUID();
        remote = DriverManager.getConnection(url);
        Jdbc.execute(remote, """
                CREATE TABLE customer (id int PRIMARY KEY, surname varchar(40)) AS VALUES (1, 'Lovelace');
                CREATE VIEW slow AS SELECT max(x / 7) AS n FROM system_range(1, 1000000000000);
                CREATE VIEW many AS SELECT x AS n FROM system_range(1, 3000)""");
        Path catalog = Files.writeString(folder.resolve("catalog.sql"), """
                CREATE SERVER r FOREIGN DATA WRAPPER jdbc_fdw OPTIONS (url '%s');
                CREATE USER MAPPING FOR PUBLIC SERVER r;
                CREATE FOREIGN TABLE customer (id int NOT NULL OPTIONS (key 'true'), surname varchar(40)) SERVER r;
                CREATE FOREIGN TABLE slow (n bigint) SERVER r;
                CREATE FOREIGN TABLE many (n bigint) SERVER r;
                """.formatted(url));
        connection = DriverManager.getConnection("jdbc:fed:?fed.catalog=" + catalog);
        Files.writeString(history(), "");
        open();
    }

    private Path history() {
        return folder.resolve("history");
    }

    private void open() throws Exception {
        screen.reset();
        terminal = new LineDisciplineTerminal("test", "xterm", screen, UTF_8);
        terminal.setSize(Size.of(200, 50));
        shell = new FutureTask<>(
                new Shell(terminal, connection, Script.grammar("jdbc:duckdb:"), Format.TABLE, false, history())::run);
        new Thread(shell).start();
        await("fed> ");
    }

    @AfterEach
    void close() throws Exception {
        shell.cancel(true);
        terminal.close();
        connection.close();
        remote.close();
    }

    private void type(String keys) throws IOException {
        screen.reset();
        terminal.processInputBytes(keys.getBytes(UTF_8));
    }

    /** Waits until the screen shows these, in this order, and returns it without its escape sequences. */
    private String await(String... texts) throws InterruptedException {
        Pattern wanted = Pattern.compile(Stream.of(texts).map(Pattern::quote).collect(joining(".*")), Pattern.DOTALL);
        for (int waited = 0; ; waited++) {
            String shown = screen.toString(UTF_8).replaceAll("\u001b(\\[[?\\d;]*\\w|[=>])|\r", "");
            if (wanted.matcher(shown).find()) {
                return shown;
            }
            assertThat(waited)
                    .as("%s on the screen:%n%s", List.of(texts), shown)
                    .isLessThan(1000);
            Thread.sleep(20);
        }
    }

    private String enter(String line, String expected) throws Exception {
        type(line + "\r");
        return await(expected, "\nfed", "> ");
    }

    private int quit() throws Exception {
        type("\u0004");
        return shell.get();
    }

    @Test
    void aStatementEndsAtItsSemicolon() throws Exception {
        assertThat(enter("SELECT surname || ';\r!!\\d' || $$;\r$$ /*;\r*/ AS s\rFROM customer; -- done", "(1 row)"))
                .contains("Lovelace;\\n!!\\d;\\n")
                .containsPattern("Time: \\d+\\.\\d ms");
        enter("\\timing", "Timing is off.");
        assertThat(enter("SELECT 1; SELECT 6 * 7;", "42")).doesNotContain("Time:");
        assertThat(quit()).isZero();
    }

    @Test
    void anErrorIsShortAndTheShellGoesOn() throws Exception {
        assertThat(enter("SELECT surnam FROM customer;", "Candidate"))
                .contains("surname")
                .doesNotContain("LINE 1");
        assertThat(enter("BEGIN; DELETE FROM customer;", "(1 row changed)")).contains("fed*> ");
        enter("\\x", "There is no command \\x.");
        assertThat(quit()).isEqualTo(1);
        await("rolled back");
    }

    @Test
    void describesAndCompletesHomeAndForeignTables() throws Exception {
        enter("CREATE TABLE \"Order Line\" (total decimal(10,2));", "Time");
        assertThat(enter("\\d", "(4 rows)")).contains("Order Line", "customer");
        assertThat(enter("\\d cus\t", "(2 rows)")).containsPattern("id +\\| INTEGER +\\| not null +\\| +\\| primary");
        enter("\\d main.\"Order Line\"", "DECIMAL(10,2)");
        enter("\\d custmer", "Did you mean \"customer\"");
        enter("FROM cu\tAS c WHERE c.su\t> '';", "Lovelace");
        enter("FROM \"Or\tWHERE to\t> 0;", "(0 rows)");
        enter("FROM ord\t;", "(0 rows)");
    }

    @Test
    void ctrlCCancelsTheQueryOnTheServer() throws Exception {
        String busy =
                "SELECT 1 FROM information_schema.sessions WHERE executing_statement LIKE '%SLOW%' AND session_id <> session_id()";
        enter("SELECT max(n + range) FROM many, range(1);", "3000");
        type("FROM slow; SELECT 6 * 7;\r");
        await("0 rows fetched, 1 s");
        assertThat(Jdbc.query(remote, busy, row -> 1)).hasSize(1);
        type(CTRL_C);
        assertThat(await("The statement was cancelled.", "fed> ")).doesNotContain("42");
        assertThat(Jdbc.query(remote, busy, row -> 1)).isEmpty();

        type("SELECT max(hash(n + range)) FROM many, range(1000000000);\r");
        await("3,000 rows fetched");
        type(CTRL_C);
        await("The statement was cancelled.", "fed> ");

        type("FROM range(3000000);\r");
        await("1234");
        type(CTRL_C);
        await("The statement was cancelled.", "fed> ");

        type("DELETE FROM customer");
        await("customer");
        type(CTRL_C);
        await("fed> ");
        enter("FROM customer;", "Lovelace");
    }

    @Test
    void theHistoryIsPrivateAndKeepsNoSecret() throws Exception {
        enter("SELECT 6 * 7;", "42");
        enter("CREATE USER MAPPING FOR app\rSERVER r OPTIONS (pasword 'hunter2');", "fed.ddl");
        enter("ALTER SERVER r OPTIONS (SET url 'u/hunter2@host');", "fed.ddl");
        enter("SELECT 'mysql://app:hunter2@host';", "(1 row)");
        enter("CREATE USER app IDENTIFIED BY 'hunter2';", "Error");
        quit();
        assertThat(history()).content().contains("6 * 7").doesNotContain("hunter2");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history())))
                .isEqualTo("rw-------");

        open();
        enter("\u001bOA", "42");
    }
}
