package org.fedjdbc.rewrite.dialect;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** An obstacle is the reason why something cannot be sent to a server, in words for EXPLAIN. */
public final class Obstacles {
    private Obstacles() {}

    public static Optional<String> unless(boolean shippable, String reason) {
        return shippable ? Optional.empty() : Optional.of(reason);
    }

    /** Later parts are not looked at. */
    public static <T> Optional<String> first(List<T> parts, Function<T, Optional<String>> obstacle) {
        for (T part : parts) {
            Optional<String> found = obstacle.apply(part);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }
}
