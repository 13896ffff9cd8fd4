package org.fedjdbc.connectors.postgresql;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Location;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.OptionRules;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.Server;

/** Reads a service from libpq's pg_service.conf. The JDBC driver's own reader would drop TLS settings that it lacks. */
final class PostgresServiceFile {
    private PostgresServiceFile() {}

    /** A server's options, over those of the service that it names. The file is read anew on each call. */
    static Options under(Server server) {
        Options options = Options.NONE;
        Option service = server.options().find("service").orElse(null);
        if (service != null) {
            OptionRules rules = server.wrapper().rules();
            for (Option option : read(service)) {
                OptionRules.Level level = rules.knows(OptionRules.Level.MAPPING, option.name())
                        ? OptionRules.Level.MAPPING
                        : OptionRules.Level.SERVER;
                options = options.with(rules.check(level, List.of(option)).byName());
            }
        }
        return options.with(server.options().byName());
    }

    private static List<Option> read(Option service) {
        for (Path file : files()) {
            List<String> lines = Files.exists(file)
                    ? service.read(file).lines().map(String::strip).toList()
                    : List.of();
            int header = lines.indexOf("[" + service.value().strip() + "]");
            if (header >= 0) {
                return entries(file, lines, header + 1);
            }
        }
        throw service.location().error("Option \"service\" names no service in %s.".formatted(files()));
    }

    private static List<Path> files() {
        Path own = Optional.ofNullable(
                        System.getProperty("org.postgresql.pgservicefile", System.getenv("PGSERVICEFILE")))
                .map(Path::of)
                .orElse(Path.of(System.getProperty("user.home"), ".pg_service.conf"));
        String shared = System.getenv("PGSYSCONFDIR");
        return shared == null ? List.of(own) : List.of(own, Path.of(shared, "pg_service.conf"));
    }

    private static List<Option> entries(Path file, List<String> lines, int first) {
        List<Option> options = new ArrayList<>();
        for (int i = first; i < lines.size() && !lines.get(i).startsWith("["); i++) {
            String line = lines.get(i);
            Location location = new Location(file.toString(), i + 1, 1);
            if (line.matches("[a-z_]+=.*")) {
                String[] parts = line.split("=", 2);
                options.add(new Option(parts[0], parts[1], location, Catalog.folderOf(file), true));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw location.error("Expected a line such as host=db, with no spaces around the sign.");
            }
        }
        return options;
    }
}
