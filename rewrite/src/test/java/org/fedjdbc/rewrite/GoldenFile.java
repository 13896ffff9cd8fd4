package org.fedjdbc.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A file of statements, each followed by its plan in lines that start with {@code |}. With {@code -Dplans.renew} the
 * plans are written anew instead of being checked.
 */
public final class GoldenFile {
    private static final String PLAN = "| ";

    private GoldenFile() {}

    public static void check(String name, Function<String, List<String>> planner) throws IOException {
        Path file = Path.of("src/test/resources/plans", name);
        List<String> recorded = Files.readAllLines(file);
        List<String> current = new ArrayList<>();
        for (String line : recorded) {
            if (!line.startsWith(PLAN)) {
                current.add(line);
            }
            if (!line.startsWith(PLAN) && !line.startsWith("--") && !line.isBlank()) {
                planner.apply(line).forEach(step -> current.add(PLAN + step));
            }
        }
        if (Boolean.getBoolean("plans.renew")) {
            Files.write(file, current);
        }
        assertThat(file)
                .as("%s; bin/test --renew-plans records the new plans", name)
                .usingCharset(StandardCharsets.UTF_8)
                .hasContent(String.join("\n", current));
    }
}
