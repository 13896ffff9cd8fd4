package org.fedjdbc.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.file.Path;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.fedjdbc.connectors.files.csv.CsvFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileOptionsTest {
    private static final String SERVERS = """
            CREATE SERVER o FOREIGN DATA WRAPPER oss_fdw OPTIONS (host 'oss-cn-hangzhou.aliyuncs.com', id '${env:UNSET}', key 'k', bucket 'b',
              oss_connect_timeout '10', oss_dns_cache_timeout '60', oss_speed_limit '1024', oss_speed_time '15');
            CREATE SERVER f FOREIGN DATA WRAPPER file_fdw;
            """;

    private static Catalog parse(String text) {
        return new Catalog.Source("catalog.sql", SERVERS + text, Path.of("")).parse(BuiltInConnectors.ALL.wrappers());
    }

    @Test
    void aDefinitionForOssFdwLoadsAndNeedsNoMapping() {
        Catalog catalog = parse("""
                CREATE FOREIGN TABLE t (id int, "Note" text) SERVER o OPTIONS (dir 'a/', format 'csv', encoding 'WIN1252', delimiter '\\t', quote '''', escape '\\',
                  null 'NULL', force_not_null 'note, id', parse_errors '100', compressiontype 'gzip', compressionlevel '9',
                  oss_flush_block_size '32', oss_file_max_size '1024', num_parallel_worker '3');""");
        ForeignTable table = catalog.tables().get(0);
        assertThat(CsvFormat.of(table.options()))
                .isEqualTo(new CsvFormat(
                        Charset.forName("windows-1252"), '\t', '\'', '\\', "NULL", CsvFormat.Header.UNSTATED));
        assertThat(FileOptions.columns(table, "force_not_null")).containsExactly(1, 0);
        assertThat(catalog.mapping(table.server(), "anyone")).isPresent();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            o OPTIONS (format 'csv')                             | exactly one of the options "dir", "prefix" and "filepath"
            f OPTIONS (dir 'a', filename 'b')                    | exactly one of the options "dir" and "filename"
            f OPTIONS (program 'ls')                             | No programs are run
            f OPTIONS (dir 'a', format 'text')                   | csv, parquet
            f OPTIONS (dir 'a', format 'parquet', header 'true') | is for CSV
            f OPTIONS (dir 'a', delimiter ', ')                  | one ASCII character
            f OPTIONS (dir 'a', delimiter '"')                   | must differ
            f OPTIONS (dir 'a', null 'a,b')                      | cannot hold the delimiter
            f OPTIONS (dir 'a', encoding 'klingon')              | character set
            f OPTIONS (dir 'a', partition_by 'yaer')             | year
            f OPTIONS (dir 'a', partition_by 'id, year')         | leave a column
            """)
    void mistakesAreFoundOnLoading(String rest, String message) {
        assertThatThrownBy(() -> parse("CREATE FOREIGN TABLE t (id int, year int) SERVER " + rest))
                .hasMessageContainingAll("catalog.sql:4:", message);
    }

    @Test
    void filesHaveNoSchemaToImport() {
        assertThatThrownBy(() -> parse("IMPORT FOREIGN SCHEMA s FROM SERVER f INTO s"))
                .hasMessageContaining("no schema to import");
    }
}
