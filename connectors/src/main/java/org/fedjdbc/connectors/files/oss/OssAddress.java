package org.fedjdbc.connectors.files.oss;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;

/** Where a bucket is. */
record OssAddress(URI endpoint, String region, String bucket) {
    private static final Pattern REGIONAL = Pattern.compile(
            "(?:oss-(?!accelerate)([a-z0-9-]+?)(?:-internal)?|([a-z0-9-]+?)(?:-internal)?\\.oss)\\.aliyuncs\\.com");

    static OssAddress of(Server server) {
        Options options = server.options();
        Option host = options.find("host").or(() -> options.find("ossendpoint")).orElseThrow();
        Option bucket = options.find("bucket").orElseThrow();
        String name = bucket.value().strip();
        if (!name.matches("[a-z0-9][a-z0-9-]{1,61}[a-z0-9]")) {
            throw bucket.location()
                    .error(
                            "Option \"bucket\" must be a bucket's bare name: 3 to 63 lower-case letters, digits and hyphens.");
        }
        Matcher parts = Pattern.compile("(https?://)?([a-z0-9](?:[a-z0-9.-]*[a-z0-9])?)(:\\d{1,5})?/?")
                .matcher(host.value().strip().toLowerCase(Locale.ROOT));
        if (!parts.matches() || parts.group(2).startsWith(name + ".oss-")) {
            throw host.location()
                    .error(
                            "Option \"%s\" must be an endpoint such as oss-cn-hangzhou.aliyuncs.com, without the bucket or a path."
                                    .formatted(host.name()));
        }
        Matcher regional = REGIONAL.matcher(parts.group(2));
        String region = options.choice("region")
                .map(given -> given.replaceFirst("^oss-", ""))
                .or(() -> regional.matches()
                        ? Optional.of(requireNonNullElse(regional.group(1), regional.group(2)))
                        : Optional.empty())
                .orElseThrow(
                        () -> host.location()
                                .error(
                                        "This host does not show its region, which a signature needs. Add an option such as region 'cn-hangzhou'."));
        return new OssAddress(
                URI.create(requireNonNullElse(parts.group(1), "https://")
                        + parts.group(2)
                        + requireNonNullElse(parts.group(3), "")),
                region,
                name);
    }

    /** OSS itself wants the bucket in the host's name, which an IP address or localhost has no room for. */
    boolean hasBucketInPath() {
        return String.valueOf(endpoint.getHost()).matches("localhost|[\\d.]+");
    }
}
