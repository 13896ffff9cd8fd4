package org.fedjdbc.catalog;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a login of the home database logs in to a server.
 *
 * @param login null for PUBLIC
 */
public record UserMapping(@Nullable Name login, String server, Options options) {
    public Optional<String> user() {
        return options.text("user").or(() -> options.text("username"));
    }

    /** Its options over weaker ones, with the login's name always under {@code user}. */
    public Options over(Options weaker) {
        return weaker.with(options.byName())
                .with(options.find("username").map(user -> Map.of("user", user)).orElse(Map.of()));
    }
}
