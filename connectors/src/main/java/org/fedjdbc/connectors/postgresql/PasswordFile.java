package org.fedjdbc.connectors.postgresql;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.fedjdbc.catalog.Option;

/** libpq's password file, with lines of {@code host:port:database:user:password}. */
final class PasswordFile {
    private static final String FIELD = "((?:\\\\.|[^:\\\\])*+)";
    private static final Pattern LINE = Pattern.compile((FIELD + ":").repeat(4) + FIELD);

    private PasswordFile() {}

    /** The driver takes one password for all hosts, so it is that of the first host that has one. */
    static Optional<String> find(Option file, List<PostgresAddress.Host> hosts, String database, String user) {
        List<String> lines = file.read(file.path())
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
        for (PostgresAddress.Host host : hosts) {
            List<String> wanted = List.of(host.name(), Integer.toString(host.port()), database, user);
            for (String line : lines) {
                Matcher fields = LINE.matcher(line);
                if (fields.lookingAt()
                        && IntStream.range(0, wanted.size())
                                .allMatch(i -> matches(fields.group(i + 1), wanted.get(i)))) {
                    return Optional.of(unescape(fields.group(5)));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean matches(String field, String wanted) {
        return field.equals("*") || unescape(field).equals(wanted);
    }

    private static String unescape(String field) {
        return field.replaceAll("\\\\(.)", "$1");
    }
}
