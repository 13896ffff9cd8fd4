package org.fedjdbc.connectors.files.oss;

import static org.fedjdbc.catalog.OptionFormat.NUMBER;
import static org.fedjdbc.catalog.OptionFormat.TEXT;
import static org.fedjdbc.catalog.OptionRules.Level.MAPPING;
import static org.fedjdbc.catalog.OptionRules.Level.SERVER;
import static org.fedjdbc.catalog.OptionRules.Level.TABLE;

import java.sql.SQLException;
import java.util.List;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.OptionFormat;
import org.fedjdbc.catalog.OptionRules;
import org.fedjdbc.catalog.OptionRules.Level;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.UserMapping;
import org.fedjdbc.connectors.files.FileOptions;
import org.fedjdbc.connectors.files.FilesConnector;
import org.fedjdbc.connectors.files.store.ObjectStore;

/** Files in a bucket of Alibaba Cloud OSS. */
public final class OssConnector extends FilesConnector {
    @Override
    public String name() {
        return "oss_fdw";
    }

    @Override
    public OptionRules rules() {
        OptionRules rules = super.rules()
                .add(SERVER, TEXT, "host", "ossendpoint", "bucket", "region")
                .add(SERVER, OptionFormat.between(1, 3600), "oss_connect_timeout", "oss_speed_time")
                .add(TABLE, TEXT, "prefix", "filepath", "force_not_null")
                // No effect.
                .add(SERVER, NUMBER, "oss_dns_cache_timeout", "oss_speed_limit")
                .add(TABLE, OptionFormat.between(1, 128), "oss_flush_block_size")
                .add(TABLE, OptionFormat.between(1, 8), "num_parallel_worker");
        for (Level level : List.of(SERVER, MAPPING)) {
            rules.add(level, TEXT, "id", "key", "security_token");
        }
        return rules;
    }

    @Override
    public void check(Server server) {
        Options options = server.options();
        if (options.find("bucket").isEmpty()
                || options.find("host").isPresent()
                        == options.find("ossendpoint").isPresent()) {
            throw server.location()
                    .error("Server \"%s\" needs the options \"host\" and \"bucket\", once each.".formatted(server));
        }
    }

    @Override
    protected String placeOptions() {
        return "\"dir\", \"prefix\" and \"filepath\"";
    }

    @Override
    protected String key(Option place) {
        return place.value().replaceFirst("^/+", "");
    }

    @Override
    protected ObjectStore open(Server server, UserMapping mapping) throws SQLException {
        require("com.aliyun.oss.OSS", "com.aliyun.oss:aliyun-sdk-oss");
        return OssStore.open(server, mapping);
    }

    @Override
    public String location(ForeignTable table) {
        return "s3://" + table.server().options().text("bucket").orElseThrow().strip() + "/"
                + key(FileOptions.place(table));
    }
}
