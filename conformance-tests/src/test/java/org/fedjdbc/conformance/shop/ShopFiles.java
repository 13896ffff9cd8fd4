package org.fedjdbc.conformance.shop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.fedjdbc.connectors.files.store.Scratch;

/** The shop's tables of server {@code a} as files that DuckDB writes: one in CSV, one in Parquet, and one in partitions. */
final class ShopFiles {
    private static final Path FOLDER = newFolder();

    private ShopFiles() {}

    private static Path newFolder() {
        try {
            Path folder = Files.createTempDirectory("shop");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Scratch.remove(folder)));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String export(String table) {
        return "COPY %s TO '%s' (%s)"
                .formatted(
                        table,
                        FOLDER.resolve(table),
                        switch (table) {
                            case "a1" -> "FORMAT csv, HEADER";
                            case "a2" -> "FORMAT parquet";
                            default -> "FORMAT csv, HEADER, PARTITION_BY (tiny, flag)";
                        });
    }

    static String options(String table) {
        return switch (table) {
            case "a1" -> " OPTIONS (filename '%s', header 'match')".formatted(FOLDER.resolve(table));
            case "a2" -> " OPTIONS (filename '%s', format 'parquet')".formatted(FOLDER.resolve(table));
            case "a3" -> " OPTIONS (dir '%s', header 'match')".formatted(FOLDER.resolve(table));
            default -> "";
        };
    }
}
