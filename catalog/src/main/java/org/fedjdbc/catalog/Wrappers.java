package org.fedjdbc.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The names by which a catalog may call a wrapper: its own, and those that CREATE FOREIGN DATA WRAPPER gives it. */
final class Wrappers {
    private final List<Wrapper> known;
    private final Map<String, Wrapper> aliases = new HashMap<>();

    Wrappers(List<Wrapper> known) {
        this.known = known;
    }

    Optional<Wrapper> builtIn(String name) {
        return known.stream()
                .filter(wrapper -> wrapper.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The names of those that the option {@code via} can lead to. */
    String clusters() {
        return known.stream().filter(Wrapper::isCluster).map(Wrapper::name).collect(Collectors.joining(" or "));
    }

    Optional<Wrapper> find(Word name) {
        return Optional.ofNullable(aliases.get(name.asName().folded())).or(() -> builtIn(name.text()));
    }

    Wrapper get(Word name) {
        return find(name).orElseThrow(() -> {
            List<String> names = known.stream().map(Wrapper::name).toList();
            return name.location()
                    .error("Unknown wrapper \"%s\"; the wrappers are %s.%s"
                            .formatted(name.text(), String.join(", ", names), Spelling.hint(name.text(), names)));
        });
    }

    /** Reads the rest of CREATE or ALTER FOREIGN DATA WRAPPER. An unknown wrapper is a mistake only once a server uses it. */
    void declare(Words words) {
        Word name = words.nameWord("a wrapper name");
        while (!words.atEnd()) {
            if (words.accept("HANDLER")) {
                builtIn(words.unqualifiedName("a function").text().replaceFirst("(?i)_handler$", ""))
                        .ifPresent(wrapper -> aliases.put(name.asName().folded(), wrapper));
            } else if (words.accept("VALIDATOR") || words.accept("OWNER", "TO")) {
                words.unqualifiedName("a name");
            } else if (words.accept("OPTIONS", "(")) {
                skipOptions(words, find(name).isPresent());
            } else if (!words.accept("NO", "HANDLER") && !words.accept("NO", "VALIDATOR")) {
                throw words.expected("HANDLER", "VALIDATOR", "OPTIONS", ";");
            }
        }
    }

    /** The only option of a wrapper itself is oracle_fdw's nls_lang, which the JDBC driver has no use for. */
    private static void skipOptions(Words words, boolean check) {
        do {
            words.acceptAny("ADD", "SET", "DROP");
            Word option = words.nameWord("an option name");
            if (check && !option.text().equalsIgnoreCase("nls_lang")) {
                throw option.location().error("Unknown wrapper option \"%s\".".formatted(option.text()));
            }
            words.skipItem();
        } while (words.accept(","));
        words.expect(")");
    }
}
