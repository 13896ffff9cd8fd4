package org.fedjdbc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "start-up",
        description = "Times a new JVM until it has the first row of a join, with and without FedJDBC.",
        showDefaultValues = true)
final class StartUp implements Callable<Integer> {
    /** DriverManager loads every driver that it finds, so the peers' are left out. */
    private static final Pattern APPLICATION = Pattern.compile("fed-|classes|postgresql|mariadb|caffeine|slf4j");

    @Option(names = "--rounds")
    int rounds = 11;

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        try (Estate estate = Estate.load(Product.POSTGRESQL, 0.1)) {
            String federated = estate.federatedUrl(estate.definitions());
            double[] bare = new double[rounds];
            double[] fed = new double[rounds];
            for (int round = 0; round < rounds; round++) {
                bare[round] = millis(
                        false,
                        estate.direct(Estate.Place.HOME).fullUrl(),
                        estate.direct(Estate.Place.CRM).fullUrl());
                fed[round] = millis(true, federated);
            }
            System.out.printf(
                    "From JVM start to the first row: bare drivers %.0f ms, FedJDBC %.0f ms.%n",
                    Heat.median(DoubleStream.of(bare)), Heat.median(DoubleStream.of(fed)));
        }
        return 0;
    }

    private static double millis(boolean federated, String... urls) throws IOException, InterruptedException {
        String classpath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> APPLICATION
                        .matcher(Path.of(entry).getFileName().toString())
                        .lookingAt())
                .filter(entry -> federated || !entry.contains("driver"))
                .collect(joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classpath,
                FirstRow.class.getName()));
        command.addAll(List.of(urls));
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String row = process.inputReader(UTF_8).readLine();
        long nanos = System.nanoTime() - start;
        if (process.waitFor() != 0 || !"Customer 7920".equals(row)) {
            throw new IllegalStateException("The first order's customer came out as " + row);
        }
        return nanos / 1e6;
    }

    /** Prints the customer of the first order, given one federated URL or those of the two databases. */
    static final class FirstRow {
        private FirstRow() {}

        public static void main(String[] urls) throws SQLException {
            System.out.println(
                    urls.length == 1
                            ? value(
                                    urls[0],
                                    "SELECT c.name FROM orders o JOIN customer c ON c.id = o.customer_id WHERE o.id = ?",
                                    1)
                            : value(
                                    urls[1],
                                    "SELECT name FROM customer WHERE id = ?",
                                    value(urls[0], "SELECT customer_id FROM orders WHERE id = ?", 1)));
        }

        private static Object value(String url, String query, Object parameter) throws SQLException {
            try (Connection connection = DriverManager.getConnection(url);
                    PreparedStatement statement = connection.prepareStatement(query)) {
                statement.setObject(1, parameter);
                try (ResultSet row = statement.executeQuery()) {
                    row.next();
                    return row.getObject(1);
                }
            }
        }
    }
}
