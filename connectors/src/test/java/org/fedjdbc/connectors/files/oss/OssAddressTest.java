package org.fedjdbc.connectors.files.oss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.connectors.BuiltInConnectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OssAddressTest {
    private static OssAddress address(String options) {
        String server = "CREATE SERVER o FOREIGN DATA WRAPPER oss_fdw OPTIONS (bucket 'cold', " + options + ")";
        return OssAddress.of(new Catalog.Source("catalog.sql", server, Path.of(""))
                .parse(BuiltInConnectors.ALL.wrappers())
                .servers()
                .get(0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            host 'oss-cn-hangzhou.aliyuncs.com'                            | https://oss-cn-hangzhou.aliyuncs.com             | cn-hangzhou
            ossendpoint 'http://oss-ap-southeast-1-internal.aliyuncs.com/' | http://oss-ap-southeast-1-internal.aliyuncs.com  | ap-southeast-1
            host 'cn-beijing.oss.aliyuncs.com'                             | https://cn-beijing.oss.aliyuncs.com              | cn-beijing
            host 'oss-accelerate.aliyuncs.com', region 'oss-cn-shanghai'   | https://oss-accelerate.aliyuncs.com              | cn-shanghai
            """)
    void theRegionComesFromTheHostOrItsOption(String options, URI endpoint, String region) {
        assertThat(address(options)).isEqualTo(new OssAddress(endpoint, region, "cold"));
        assertThat(address(options).hasBucketInPath()).isFalse();
    }

    @Test
    void aHostThatCannotBeSignedForIsRefused() {
        assertThatThrownBy(() -> address("host 'oss-accelerate.aliyuncs.com'"))
                .hasMessageContaining("region 'cn-hangzhou'");
        assertThatThrownBy(() -> address("host 'cold.oss-cn-hangzhou.aliyuncs.com'"))
                .hasMessageContaining("without the bucket");
    }
}
