package org.fedjdbc.catalog;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The options that one wrapper knows, and where each belongs. */
public final class OptionRules {
    public enum Level {
        SERVER("server"),
        MAPPING("user mapping"),
        TABLE("foreign table"),
        COLUMN("column"),
        IMPORT("import");

        private final String noun;

        Level(String noun) {
            this.noun = noun;
        }
    }

    private final Map<Level, Map<String, OptionFormat>> formats = new EnumMap<>(Level.class);

    public OptionRules add(Level level, OptionFormat format, String... names) {
        for (String name : names) {
            formats.computeIfAbsent(level, absent -> new HashMap<>()).put(name, format);
        }
        return this;
    }

    public boolean knows(Level level, String name) {
        return at(level).containsKey(name);
    }

    public Options check(Level level, List<Option> options) {
        Map<String, Option> checked = new HashMap<>();
        for (Option option : options) {
            OptionFormat format = at(level).get(option.name());
            if (format == null) {
                throw unknown(level, option);
            }
            if (checked.put(option.name(), option) != null) {
                throw option.location().error("Option \"%s\" is given twice.".formatted(option.name()));
            }
            // A login or address may refer to a secret that only some machines have.
            if (!option.hasReferences()
                    || (format != OptionFormat.TEXT
                            && format != OptionFormat.JDBC_URL
                            && !option.name().equals("port"))) {
                format.check(option);
            }
        }
        return new Options(checked);
    }

    private CatalogException unknown(Level level, Option option) {
        String hint = Stream.of(Level.values())
                .filter(other -> knows(other, option.name()))
                .findFirst()
                .map(other -> " It belongs to the " + other.noun + ".")
                .orElseGet(() -> Spelling.hint(option.name(), at(level).keySet()));
        return option.location().error("Unknown %s option \"%s\".%s".formatted(level.noun, option.name(), hint));
    }

    private Map<String, OptionFormat> at(Level level) {
        return formats.getOrDefault(level, Map.of());
    }
}
