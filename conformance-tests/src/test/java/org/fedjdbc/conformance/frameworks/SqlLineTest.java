package org.fedjdbc.conformance.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sqlline.SqlLine;

/** SQLLine stands for the tools that know a database only through JDBC. */
class SqlLineTest {
    @ParameterizedTest
    @MethodSource("org.fedjdbc.conformance.frameworks.Crm#all")
    void browseDescribeAndQuery(Crm crm, @TempDir Path folder) throws IOException {
        crm.refill();
        Path script = Files.writeString(folder.resolve("script.sql"), """
                !tables
                !describe product
                !primarykeys stock
                !indexes customer
                SELECT c.name, p.quantity FROM customer c JOIN purchase p ON p.customer_id = c.id WHERE p.id = 3;
                """);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        SqlLine tool = new SqlLine();
        tool.setOutputStream(output);
        tool.setErrorStream(output);
        SqlLine.Status status = tool.begin(
                new String[] {
                    "-u",
                    crm.url,
                    "-n",
                    crm.url.replaceFirst(".*[?&]user=([^&]*).*", "$1"),
                    "-p",
                    crm.url.replaceFirst(".*[?&]password=([^&]*).*", "$1"),
                    "--outputformat=csv",
                    "--silent=true",
                    "--historyfile=" + folder.resolve("history"),
                    "--run=" + script
                },
                InputStream.nullInputStream(),
                false);

        String shown = output.toString(UTF_8);
        assertThat(status).as(shown).isEqualTo(SqlLine.Status.OK);
        assertThat(shown)
                .doesNotContain("Exception")
                .containsSubsequence(
                        "'customer','TABLE'",
                        "'purchase','TABLE'",
                        "'stock','TABLE'",
                        "'product','price'",
                        "'stock','site','2'",
                        "'email'",
                        "'Bob','5'");
    }
}
