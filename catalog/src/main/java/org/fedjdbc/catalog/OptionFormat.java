package org.fedjdbc.catalog;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Checks an option's value. */
@FunctionalInterface
public interface OptionFormat {

    Set<String> OFF = Set.of("false", "off", "no", "f", "n", "0");
    Set<String> ON = Set.of("true", "on", "yes", "t", "y", "1");

    OptionFormat TEXT = option -> {};
    OptionFormat FLAG = OptionFormat::readFlag;
    OptionFormat NUMBER = OptionFormat::readNumber;
    OptionFormat PORT = between(1, 65535);
    OptionFormat JDBC_URL = option -> {
        if (!option.value().strip().startsWith("jdbc:")
                || option.value().strip().startsWith("jdbc:fed:")) {
            throw option.location().error("Option \"url\" must be the server's own JDBC URL, starting with \"jdbc:\".");
        }
    };

    void check(Option option);

    static OptionFormat oneOf(String... choices) {
        List<String> known = List.of(choices);
        return option -> {
            String value = normalize(option.value());
            if (!known.contains(value)) {
                throw option.location()
                        .error("Option \"%s\" must be one of: %s.%s"
                                .formatted(option.name(), String.join(", ", known), Spelling.hint(value, known)));
            }
        };
    }

    static OptionFormat flagOr(String choice) {
        return option -> {
            String value = normalize(option.value());
            if (!ON.contains(value) && !OFF.contains(value)) {
                oneOf("true", "false", choice).check(option);
            }
        };
    }

    static OptionFormat between(int least, int most) {
        return option -> {
            int number = readNumber(option);
            if (number < least || number > most) {
                throw option.location()
                        .error("Option \"%s\" must be between %s and %s.".formatted(option.name(), least, most));
            }
        };
    }

    static OptionFormat refused(String wayOut) {
        return option -> {
            throw option.location().error("Option \"%s\" cannot be honoured. %s".formatted(option.name(), wayOut));
        };
    }

    /** @param honoured the values that ask for nothing impossible */
    static OptionFormat refusedUnless(Set<String> honoured, String wayOut) {
        return option -> {
            if (!honoured.contains(normalize(option.value()))) {
                refused(wayOut).check(option);
            }
        };
    }

    /** Items with commas between them. An empty one stands for the default. */
    static OptionFormat listOf(OptionFormat format) {
        return option -> Stream.of(option.value().split(",", -1))
                .filter(item -> !item.isBlank())
                .forEach(item ->
                        format.check(new Option(option.name(), item, option.location(), option.folder(), true)));
    }

    static boolean readFlag(Option option) {
        String value = normalize(option.value());
        if (!ON.contains(value) && !OFF.contains(value)) {
            throw option.location().error("Option \"%s\" must be 'true' or 'false'.".formatted(option.name()));
        }
        return ON.contains(value);
    }

    static int readNumber(Option option) {
        String digits = option.value().strip();
        if (!digits.matches("\\d{1,10}") || Long.parseLong(digits) > Integer.MAX_VALUE) {
            throw option.location().error("Option \"%s\" must be a whole number.".formatted(option.name()));
        }
        return Integer.parseInt(digits);
    }

    static String normalize(String value) {
        return value.strip().toLowerCase(Locale.ROOT);
    }
}
