package org.fedjdbc.cli.trino;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Cluster;

/** The environment variables that stand for secrets on the cluster. No reference is ever resolved here. */
final class Variables {
    private static final Pattern USABLE = Pattern.compile("\\$\\{(?i:env):\\s*([a-zA-Z][\\w-]*)\\s*}");

    private final Map<String, String> meanings = new LinkedHashMap<>();

    /** The option's value, with its references in Trino's form. */
    String plain(Server server, Option option) {
        return USABLE.matcher(option.written()).replaceAll("").contains("${")
                ? standIn(server, option.name())
                : USABLE.matcher(option.written())
                        .replaceAll(found ->
                                Matcher.quoteReplacement(reference(found.group(1), "what it is for the application")));
    }

    String secret(Server server, Option option) {
        return USABLE.matcher(option.written()).matches() ? plain(server, option) : standIn(server, option.name());
    }

    /** A new variable for something of the server's. */
    String standIn(Server server, String what) {
        String stem = ("FED_" + Cluster.nameOf(server) + "_" + what)
                .toUpperCase(Locale.ROOT)
                .replaceAll("\\W", "_");
        String meaning = "the %s of server %s".formatted(what, server);
        String name = stem;
        for (int number = 2; !meanings.getOrDefault(name, meaning).equals(meaning); number++) {
            name = stem + "_" + number;
        }
        return reference(name, meaning);
    }

    String reference(String name, String meaning) {
        meanings.putIfAbsent(name, meaning);
        return "${ENV:" + name + "}";
    }

    Stream<String> instructions() {
        return meanings.entrySet().stream()
                .map(variable -> "On every node, set %s to %s.".formatted(variable.getKey(), variable.getValue()));
    }
}
