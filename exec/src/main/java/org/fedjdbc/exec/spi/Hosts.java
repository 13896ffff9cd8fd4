package org.fedjdbc.exec.spi;

import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.catalog.Options;

/** Writes hosts and ports into a URL. */
public final class Hosts {
    public static final String DEFAULT = "127.0.0.1";

    private Hosts() {}

    /** The items of an option that lists them with commas. An absent option has none. */
    public static List<String> list(Options options, String name) {
        return options.text(name).stream()
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .map(String::strip)
                .toList();
    }

    /** The host is checked, so that it cannot smuggle in settings. */
    public static String authority(String host, int port, Location location) {
        if (!host.matches("[\\w.:%-]+|\\[[\\w.:%]+]")) {
            throw location.error(
                    host.startsWith("/") || host.startsWith("@")
                            ? "Option \"host\" names a Unix socket, and the JDBC driver connects by TCP only. Give a host name or address."
                            : "Option \"host\" must be a host name or address. For anything else, give a \"url\".");
        }
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    }
}
