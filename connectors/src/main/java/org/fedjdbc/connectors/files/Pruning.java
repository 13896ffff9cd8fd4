package org.fedjdbc.connectors.files;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.fedjdbc.rewrite.physical.FileScan;
import org.fedjdbc.rewrite.sql.Sql;

/** Rules out objects by their partitions. DuckDB runs the query's own conditions on the folders' values. */
final class Pruning {
    @FunctionalInterface
    interface Runner {
        List<Long> numbers(Sql query) throws SQLException;
    }

    private Pruning() {}

    static List<Part> keep(FileTable table, List<Part> parts, FileScan scan, ScanFunction function, Runner runner)
            throws SQLException {
        Set<Part> ruledOut = new HashSet<>();
        for (List<Part> alike : parts.stream()
                .collect(Collectors.groupingBy(part -> part.partition().keySet()))
                .values()) {
            List<Sql> tests = scan.tests().stream()
                    .filter(test -> alike.get(0).partition().keySet().containsAll(test.columns()))
                    .map(FileScan.Test::condition)
                    .toList();
            if (!tests.isEmpty()) {
                try (ScanFunction.Source source = function.offer(table, alike.size(), () -> folders(alike))) {
                    runner.numbers(Sql.text("SELECT " + ScanFunction.NUMBER + " FROM " + source.relation(true) + " "
                                            + scan.alias())
                                    .then(Sql.format(" WHERE ({0}) IS NOT TRUE", Sql.join(" AND ", tests))))
                            .forEach(number -> ruledOut.add(alike.get(number.intValue())));
                }
            }
        }
        return parts.stream().filter(part -> !ruledOut.contains(part)).toList();
    }

    /** A numbered row for each part. */
    private static Feed folders(List<Part> parts) {
        AtomicInteger next = new AtomicInteger();
        return (sinks, numbers) -> most -> {
            int first = next.getAndAdd(most);
            int count = Math.max(0, Math.min(most, parts.size() - first));
            for (int i = 0; i < count; i++) {
                int row = i;
                numbers.put(row, (long) first + row);
                parts.get(first + row)
                        .partition()
                        .forEach((column, value) -> sinks[column].put(row, value.orElse(null)));
            }
            return count;
        };
    }
}
