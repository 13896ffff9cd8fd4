package org.fedjdbc.benchmarks;

/** What can hold the benchmark's tables. */
enum Product {
    POSTGRESQL("generate_series(1, %d::bigint) numbers (n)", "timestamp '2024-01-01' + n * interval '1 second'"),
    MARIADB(
            "(SELECT CAST(seq AS SIGNED) AS n FROM seq_1_to_%d) numbers",
            "timestamp '2024-01-01 00:00:00' + INTERVAL n SECOND"),
    EMBEDDED("generate_series(1, %d) numbers (n)", "timestamp '2024-01-01' + to_seconds(n)");

    private final String numbers;
    private final String clock;

    Product(String numbers, String clock) {
        this.numbers = numbers;
        this.clock = clock;
    }

    /** A relation whose column {@code n} counts from 1. */
    String numbers(long count) {
        return numbers.formatted(count);
    }

    /** A time that is {@code n} seconds into 2024. */
    String clock() {
        return clock;
    }
}
