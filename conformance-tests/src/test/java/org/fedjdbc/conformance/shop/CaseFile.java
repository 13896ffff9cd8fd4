package org.fedjdbc.conformance.shop;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fedjdbc.conformance.harness.Engine;

/**
 * A file of cases. Each starts with {@code --! NAME: FLAGS} and has statements that end with a semicolon at the end
 * of a line. A line {@code --! with VALUES} gives the statement before it its parameters.
 *
 * <p>The flags are {@code ordered}; {@code fails}; the families of the
 * homes that the case is for, less {@code not-on-mysql} or {@code not-on-mariadb}; and {@code fetches=N}, the most rows that may come from servers that take whole queries, but for any
 * that {@code not-from-FAMILY} excepts.
 */
public final class CaseFile {
    public record Step(String sql, List<Object> parameters) {}

    public record Case(String name, Set<String> flags, List<Step> steps) {
        public boolean isFor(Engine home) {
            if (home.isMySql() && flags.contains(Engine.serverIsMariaDb() ? "not-on-mariadb" : "not-on-mysql")) {
                return false;
            }
            return isForFamilyOf(home);
        }

        public boolean isForFamilyOf(Engine home) {
            return flags.contains(home.family())
                    || Engine.homes().map(Engine::family).noneMatch(flags::contains);
        }

        public OptionalInt fetchLimit() {
            return flags.stream()
                    .filter(flag -> flag.startsWith("fetches="))
                    .mapToInt(flag -> Integer.parseInt(flag.substring("fetches=".length())))
                    .findFirst();
        }
    }

    private CaseFile() {}

    public static List<Case> readAll(String folder) throws Exception {
        try (Stream<Path> files =
                Files.list(Path.of(CaseFile.class.getResource("/" + folder).toURI()))) {
            List<Case> cases = new ArrayList<>();
            for (Path file : files.sorted().toList()) {
                read(Files.readAllLines(file), cases);
            }
            return cases;
        }
    }

    private static void read(List<String> lines, List<Case> cases) {
        StringJoiner sql = new StringJoiner("\n");
        for (String line : lines) {
            List<Step> steps =
                    cases.isEmpty() ? null : cases.get(cases.size() - 1).steps();
            if (line.startsWith("--! with ")) {
                Stream.of(line.substring("--! with ".length()).split(", "))
                        .forEach(value ->
                                steps.get(steps.size() - 1).parameters().add(parameter(value)));
            } else if (line.startsWith("--! ")) {
                String[] parts = (line.substring(4) + ":").split(":", -1);
                cases.add(new Case(parts[0], Set.copyOf(List.of(parts[1].strip().split(" "))), new ArrayList<>()));
            } else if (line.endsWith(";")) {
                steps.add(new Step(
                        sql.add(line.substring(0, line.length() - 1)).toString().strip(), new ArrayList<>()));
                sql = new StringJoiner("\n");
            } else {
                sql.add(line);
            }
        }
    }

    private static Object parameter(String value) {
        if (value.startsWith("'")) {
            return value.substring(1, value.length() - 1);
        } else if (value.startsWith("{")) {
            return Pattern.compile("\\d+")
                    .matcher(value)
                    .results()
                    .mapToInt(number -> Integer.parseInt(number.group()))
                    .toArray();
        } else if (value.contains(":")) {
            return value.contains("T") ? LocalDateTime.parse(value) : Timestamp.valueOf(value);
        } else if (value.matches("\\d+-.*")) {
            return LocalDate.parse(value);
        } else if (value.matches("true|false")) {
            return Boolean.valueOf(value);
        }
        return value.equals("null")
                ? null
                : value.contains(".") ? new BigDecimal(value) : (Object) Integer.valueOf(value);
    }
}
