package org.fedjdbc.exec.config;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Spelling;
import org.fedjdbc.rewrite.syntax.SqlState;

/** A connection's checked {@link Setting}s. */
public record Settings(Map<Setting, String> values) {
    public static Settings of(Map<String, String> given) throws SQLException {
        List<String> keys = Stream.of(Setting.values()).map(Setting::key).toList();
        for (String key : given.keySet()) {
            if (!keys.contains(key)) {
                throw SqlState.BAD_CONFIGURATION.exception(
                        "Unknown setting \"%s\".%s".formatted(key, Spelling.hint(key, keys)));
            }
        }
        Map<Setting, String> values = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            String value =
                    given.getOrDefault(setting.key(), setting.byDefault()).strip();
            values.put(setting, setting == Setting.CATALOG ? value : check(setting, value.toLowerCase(Locale.ROOT)));
        }
        return new Settings(Map.copyOf(values));
    }

    private static String check(Setting setting, String value) throws SQLException {
        if (setting.choices().isEmpty()
                ? !value.matches("\\d{1,9}")
                : !setting.choices().contains(value)) {
            throw SqlState.BAD_CONFIGURATION.exception("Setting %s must be %s."
                    .formatted(
                            setting.key(),
                            setting.choices().isEmpty() ? "a whole number" : String.join(" or ", setting.choices())));
        }
        return value;
    }

    public String text(Setting setting) {
        return requireNonNull(values.get(setting));
    }

    public int number(Setting setting) {
        return Integer.parseInt(text(setting));
    }

    /** Of a setting in milliseconds. */
    public Duration duration(Setting setting) {
        return Duration.ofMillis(number(setting));
    }

    public boolean is(Setting setting, String choice) {
        return text(setting).equals(choice);
    }

    public String catalogLocation() throws SQLException {
        if (text(Setting.CATALOG).isEmpty()) {
            throw SqlState.BAD_CONFIGURATION.exception(
                    "No catalog file is given. Add fed.catalog=FILE to the URL or the properties, or set FED_CATALOG.");
        }
        return text(Setting.CATALOG);
    }
}
