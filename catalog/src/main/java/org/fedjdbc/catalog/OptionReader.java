package org.fedjdbc.catalog;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.OptionRules.Level;

/** Turns written options into checked ones. */
final class OptionReader {
    private static final Pattern REFERENCE_SOURCE = Pattern.compile("\\$\\{(\\w+):[^}]*}");

    private final Map<Wrapper, OptionRules> rules = new HashMap<>();
    private final Path folder;
    private final boolean literal;

    /** @param literal whether the text came from a remote, so that nothing in it is a reference */
    OptionReader(Path folder, boolean literal) {
        this.folder = folder;
        this.literal = literal;
    }

    Options read(Wrapper wrapper, Level level, List<OptionClause.Entry> entries) {
        if (entries.isEmpty()) {
            return Options.NONE;
        }
        List<Option> options = new ArrayList<>();
        for (OptionClause.Entry entry : entries) {
            Option option =
                    new Option(entry.name(), entry.value().text(), entry.key().location(), folder, literal);
            if (!literal && option.written().contains("${")) {
                checkReferences(option);
            }
            options.add(option);
        }
        return rules.computeIfAbsent(wrapper, Wrapper::rules).check(level, options);
    }

    private static void checkReferences(Option option) {
        REFERENCE_SOURCE.matcher(option.written()).results().forEach(reference -> {
            String source = reference.group(1);
            Spelling.nearest(source, List.of("env", "file"))
                    .filter(meant -> !meant.equalsIgnoreCase(source))
                    .ifPresent(meant -> {
                        throw option.location()
                                .error("Option \"%s\" has an unknown reference. Did you mean ${%s:...}?"
                                        .formatted(option.name(), meant));
                    });
        });
    }
}
