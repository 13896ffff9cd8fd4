package org.fedjdbc.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.CatalogException;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlOptionFileTest {
    @TempDir
    Path folder;

    private Options read(String text) throws IOException {
        Files.writeString(folder.resolve("my.cnf"), text);
        Catalog catalog = new Catalog.Source("catalog.sql", """
                CREATE SERVER s FOREIGN DATA WRAPPER mysql_fdw OPTIONS (host 'stated', port '1', mysql_default_file 'my.cnf');
                CREATE USER MAPPING FOR PUBLIC SERVER s OPTIONS (username 'stated')""", folder).parse(BuiltInConnectors.ALL.wrappers());
        return MySqlOptionFile.over(
                catalog.mappings().get(0).over(catalog.servers().get(0).options()));
    }

    @Test
    void theFileWinsWhereItSpeaks() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("conf.d")).resolve("a.cnf"), "[client]\nuser=included");
        Options options = read(
                "\uFEFF; note\r\n[mysqld]\r\nport=2\r\nskip-grant-tables\r\n[ Client ] # ours\r\nhost=first\r\n"
                        + "\tHOST\u00A0= db \r\nloose-other\r\ndefault-character-set=utf8\r\nskip-ssl\r\n!includedir conf.d");
        assertThat(options.text("host")).contains("db");
        assertThat(options.text("user")).contains("included");
        assertThat(options.number("port")).contains(1);
        assertThat(options.flag("ssl")).contains(false);
    }

    /** The values are those that MariaDB's my_print_defaults gives. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            x # c            | x
            "x # y" # c      | x # y
            'it's'           | it's
            a\\\\c\\sd\\qe   | a\\c d\\qe
            "a\\"b"          | a"b
            a#b              | a
            a"b#c"d          | a"b#c"d
            1;2=3            | 1;2=3
            ""               | ~~
            ${env:PATH}      | ${env:PATH}
            """)
    void aValueIsReadAsMySqlReadsIt(String written, String value) throws IOException {
        assertThat(read("[client]\npassword = " + written).text("password")).contains(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            password=hunter2                         | my.cnf:1:1: Expected a group
            [client^password=hunter2                 | Expected a group
            [mysql]^password=hunter2                 | no [client] group
            [client]^password: hunter2               | my.cnf:2:1: Expected a line
            [client]^pasword=hunter2                 | Did you mean "password"?
            [client]^password=^hunter2               | my.cnf:3:1: Unknown option
            [client]^password="hunter2               | no closing quote
            [client]^password=“hunter2”              | typographic
            [client]^password                        | needs a value
            [client]^ssl-crl=hunter2                 | cannot be honoured
            [client]^loose-ssl-other=hunter2         | Unknown option
            [client]^host=localhost^socket=/tmp/s    | TCP only
            !include my.cnf                          | includes itself
            !include other.cnf                       | There is no file
            """)
    void aMistakeIsNamedWithoutThePassword(String text, String reason) {
        assertThatThrownBy(() -> read(text.replace('^', '\n')))
                .isInstanceOf(CatalogException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("hunter2");
    }
}
