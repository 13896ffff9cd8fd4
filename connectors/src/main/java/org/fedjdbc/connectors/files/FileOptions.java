package org.fedjdbc.connectors.files;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Spelling;
import org.fedjdbc.connectors.files.csv.CsvFormat;

/** The rules that span several options of a table of files, or of its server. */
public final class FileOptions {
    private static final List<String> PLACES = List.of("dir", "prefix", "filepath", "filename");
    private static final List<String> CSV_ONLY =
            List.of("encoding", "delimiter", "quote", "escape", "null", "header", "force_not_null", "parse_errors");

    private FileOptions() {}

    /** The one option that says where the table's files are. */
    public static Option place(ForeignTable table) {
        List<Option> given = PLACES.stream()
                .flatMap(name -> table.options().find(name).stream())
                .toList();
        if (given.size() != 1) {

            throw table.location()
                    .error("Foreign table \"%s\" needs exactly one of the options %s."
                            .formatted(table, FilesConnector.of(table).placeOptions()));
        }
        return given.get(0);
    }

    public static boolean isParquet(ForeignTable table) {
        return table.options().choice("format").filter("parquet"::equals).isPresent();
    }

    /** The positions of the columns that an option lists, with commas between them. */
    public static List<Integer> columns(ForeignTable table, String option) {
        List<String> declared =
                table.columns().stream().map(column -> column.name().text()).toList();
        Option list = table.options().find(option).orElse(null);
        if (list == null) {
            return List.of();
        }
        return Stream.of(list.value().split(",", -1))
                .map(String::strip)
                .map(name -> IntStream.range(0, declared.size())
                        .filter(i -> declared.contains(name)
                                ? declared.get(i).equals(name)
                                : declared.get(i).equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> list.location()
                                .error("Option \"%s\" names \"%s\", which is not a column.%s"
                                        .formatted(option, name, Spelling.hint(name, declared)))))
                .distinct()
                .toList();
    }

    static void check(ForeignTable table) {
        Option place = place(table);
        if (isParquet(table)) {
            CSV_ONLY.stream()
                    .flatMap(name -> table.options().find(name).stream())
                    .findFirst()
                    .ifPresent(option -> {
                        throw option.location()
                                .error("Option \"%s\" is for CSV, not for Parquet.".formatted(option.name()));
                    });
        }
        CsvFormat.of(table.options());
        columns(table, "force_not_null");
        table.options().find("partition_by").ifPresent(option -> {
            if (!place.name().equals("dir")
                    || columns(table, option.name()).size() == table.columns().size()) {
                throw option.location()
                        .error("Option \"partition_by\" needs \"dir\", and must leave a column for the files.");
            }
        });
    }
}
