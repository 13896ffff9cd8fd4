package org.fedjdbc.connectors.files;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.fedjdbc.connectors.files.csv.CsvRows;
import org.fedjdbc.connectors.files.csv.Malformed;
import org.fedjdbc.exec.value.Unfit;

/** Checks the first row of a CSV file, so that a header is never read as data, nor data dropped as a header. */
final class Headers {
    /** In place of a column, for a field that the table leaves out. */
    static final int UNDECLARED = -1;

    private static final Pattern WORD_BREAK =
            Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\p{N})");

    private Headers() {}

    /** "Order ID" names order_id. */
    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
    }

    private static List<String> declared(FileTable table, int[] columns) {
        return IntStream.of(columns)
                .mapToObj(column -> plain(table.nameInFiles(column)))
                .toList();
    }

    private static List<String> written(CsvRows row) throws Malformed {
        return fields(row).stream().map(Headers::plain).toList();
    }

    private static List<String> fields(CsvRows row) throws Malformed {
        try {
            return IntStream.range(0, row.fields()).mapToObj(row::text).toList();
        } catch (Unfit e) {
            throw row.error(null, String.valueOf(e.getMessage()));
        }
    }

    /** The column of each field, if the row names each column once. */
    static Optional<int[]> byName(FileTable table, int[] columns, CsvRows row) throws Malformed {
        List<String> declared = declared(table, columns);
        List<String> written = written(row);
        return declared.stream()
                        .allMatch(name ->
                                Collections.frequency(written, name) == 1 && Collections.frequency(declared, name) == 1)
                ? Optional.of(written.stream()
                        .mapToInt(name -> declared.contains(name) ? columns[declared.indexOf(name)] : UNDECLARED)
                        .toArray())
                : Optional.empty();
    }

    /** For a header with too few or too many fields to go by position: the first column that it lacks, if it has most. */
    static Optional<Malformed> missing(FileTable table, int[] columns, CsvRows row) throws Malformed {
        List<String> written = written(row);
        return IntStream.of(columns)
                .filter(column -> !written.contains(plain(table.nameInFiles(column))))
                .boxed()
                .findFirst()
                .filter(column -> namesColumns(table, columns, row))
                .map(column -> row.error(
                        table.field(column).name(),
                        "the header has no such column; give it the option column_name, or leave it out of the table"));
    }

    /** Whether most of the columns' names are in the row. */
    static boolean namesColumns(FileTable table, int[] columns, CsvRows row) {
        try {
            return 2
                            * declared(table, columns).stream()
                                    .filter(written(row)::contains)
                                    .count()
                    > columns.length;
        } catch (Malformed reportedWithItsColumn) {
            return false;
        }
    }

    /**
     * @param exact whether each name must be the declared one, and not just differ from those of the other columns
     * @param fitsAsData asked only if no name is a declared one
     */
    static void check(FileTable table, int[] columns, CsvRows row, boolean exact, BooleanSupplier fitsAsData)
            throws Malformed {
        List<String> declared = declared(table, columns);
        List<String> written = written(row);
        for (int field = 0; field < columns.length; field++) {
            String name = written.get(field);
            if (!name.equals(declared.get(field)) && (exact || declared.contains(name))) {
                throw row.error(
                        table.field(columns[field]).name(),
                        declared.contains(name)
                                ? "the header has column \"%s\" in its place; declare the columns in the file's order"
                                        .formatted(table.field(columns[declared.indexOf(name)])
                                                .name())
                                : "the header has another name; give the column the option column_name");
            }
        }
        checkOrder(table, columns, row);
        boolean typed = IntStream.of(columns)
                .anyMatch(column -> VectorType.of(table.field(column).type()) != VectorType.TEXT);
        boolean title = columns.length > 1
                && written.subList(1, written.size()).stream().allMatch(String::isEmpty);
        if (Collections.disjoint(declared, written) && (title || (typed && fitsAsData.getAsBoolean()))) {
            throw row.error(
                    null,
                    "it is data or a title rather than a header; remove a title, or give the table the option header 'false'");
        }
    }

    /** Names that are not the declared ones go by position, unless two of them would fit better the other way round. */
    private static void checkOrder(FileTable table, int[] columns, CsvRows row) throws Malformed {
        List<String> names = fields(row);
        List<List<String>> written = names.stream().map(Headers::words).toList();
        List<List<String>> declared = IntStream.of(columns)
                .mapToObj(column -> words(table.nameInFiles(column)))
                .toList();
        int[] unsettled = IntStream.range(0, columns.length)
                .filter(field -> !plain(names.get(field)).equals(plain(table.nameInFiles(columns[field]))))
                .toArray();
        for (int field : unsettled) {
            for (int other : unsettled) {
                long astray = likeness(written.get(field), declared.get(other));
                long back = likeness(written.get(other), declared.get(field));
                // Text in a column of another type would be an error by itself.
                boolean unnoticed = (VectorType.of(table.field(columns[field]).type()) == VectorType.TEXT)
                        == (VectorType.of(table.field(columns[other]).type()) == VectorType.TEXT);
                if (astray > 0
                        && (back > 0 || unnoticed)
                        && astray + back
                                > likeness(written.get(field), declared.get(field))
                                        + likeness(written.get(other), declared.get(other))) {
                    throw row.error(
                            table.field(columns[field]).name(),
                            "the header is ambiguous, since \"%s\" is in this column's place but resembles column \"%s\"; give each column the option column_name with its name in the header"
                                    .formatted(
                                            names.get(field),
                                            table.field(columns[other]).name()));
                }
            }
        }
    }

    private static List<String> words(String name) {
        return WORD_BREAK
                .splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static long likeness(List<String> written, List<String> declared) {
        return declared.stream()
                .filter(word -> written.stream().anyMatch(other -> isPartOf(word, other) || isPartOf(other, word)))
                .count();
    }

    /** Short words turn up by chance, as "age" does in "message", unless the script is one that writes no spaces. */
    private static boolean isPartOf(String part, String word) {
        return (part.length() >= 5 || Character.isIdeographic(part.codePointAt(0)))
                ? word.contains(part)
                : part.length() >= 3 ? word.startsWith(part) : word.equals(part);
    }
}
