package org.fedjdbc.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The checked options of a server, mapping, table or column. */
public record Options(Map<String, Option> byName) {
    public static final Options NONE = new Options(Map.of());

    public Options {
        byName = Map.copyOf(byName);
    }

    /** These and the stronger ones, which replace any of the same name. */
    public Options with(Map<String, Option> stronger) {
        Map<String, Option> all = new HashMap<>(byName);
        all.putAll(stronger);
        return new Options(all);
    }

    public Optional<Option> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Optional<String> text(String name) {
        return find(name).map(Option::value);
    }

    public Optional<Boolean> flag(String name) {
        return find(name).map(OptionFormat::readFlag);
    }

    public Optional<Integer> number(String name) {
        return find(name).map(OptionFormat::readNumber);
    }

    public Optional<String> choice(String name) {
        return text(name).map(OptionFormat::normalize);
    }
}
