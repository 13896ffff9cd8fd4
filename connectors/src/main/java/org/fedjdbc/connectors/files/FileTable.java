package org.fedjdbc.connectors.files;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Option;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.connectors.files.store.CommitLog;
import org.fedjdbc.connectors.files.store.ObjectNames;
import org.fedjdbc.connectors.files.store.ObjectStore;
import org.fedjdbc.connectors.files.store.StoredObject;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.syntax.SqlState;

/** A foreign table's options, as they bear on its files. */
final class FileTable {
    static final int DEFAULT_WORKERS = 16;

    private static final int BYTES_PER_FIELD = 8;
    private static final int PACKED_BYTES_PER_FIELD = 3;

    /** Numbered parts, as in data.part1 or data.part-0001, are data. */
    private static final Pattern LEFTOVER = Pattern.compile("""
        (?isx) .*~ | ~.* | \\#.*\\# | thumbs\\.db | desktop\\.ini      # editors and desktops
        | .*\\.(bak|backup|bkp|old|orig|rej|save|tmp|temp)([._-]?\\d[\\d._t-]*)?(\\.gz)?  # copies, perhaps numbered or dated
        | .*\\.(sw[nop]|part|partial|filepart|crdownload|download|incomplete|inprogress|_copying_)  # not yet whole
        | .*\\.(lock|crc|md5|sha1|sha256)                           # said of another file
        """);

    private final Table table;
    private final Option place;
    private final String prefix;

    FileTable(Table table) {
        this.table = table;
        this.place = FileOptions.place(table.declaration());
        this.prefix = prefix(table.declaration());
    }

    /** What the keys of all the table's objects start with. */
    static String prefix(ForeignTable table) {
        Option place = FileOptions.place(table);
        String key = FilesConnector.of(table).key(place);
        return hasFolder(table) && !key.isEmpty() && !key.endsWith("/") ? key + "/" : key;
    }

    /** Only such a table can be written. */
    static boolean hasFolder(ForeignTable table) {
        return table.options().find("dir").isPresent();
    }

    Table table() {
        return table;
    }

    Options options() {
        return table.declaration().options();
    }

    String prefix() {
        return prefix;
    }

    String folder() {
        return prefix.substring(0, prefix.lastIndexOf('/') + 1);
    }

    int width() {
        return table.fields().size();
    }

    Table.Field field(int column) {
        return table.fields().get(column);
    }

    /** What a header, a Parquet file or a partition's folder calls the column. */
    String nameInFiles(int column) {
        return field(column)
                .declaration()
                .options()
                .text("column_name")
                .orElse(field(column).name());
    }

    boolean isParquet() {
        return FileOptions.isParquet(table.declaration());
    }

    /** Counting them would mean reading them. */
    long estimateRows(long bytes) {
        boolean packed = isParquet()
                || options().choice("compressiontype").filter("gzip"::equals).isPresent();
        return 1 + bytes / (packed ? PACKED_BYTES_PER_FIELD : BYTES_PER_FIELD) / Math.max(1, width());
    }

    int workers() {
        return options()
                .number("parallelism")
                .or(() -> table.server().options().number("parallelism"))
                .orElse(DEFAULT_WORKERS);
    }

    /** As Hadoop's tools do, this leaves out names that start with a dot or an underscore. */
    private static boolean isData(String name) {
        return !name.startsWith(".") && !name.startsWith("_");
    }

    /** Unless the option prefix asks for such names. */
    boolean isLeftover(StoredObject object) {
        return isData(object.name())
                && LEFTOVER.matcher(object.name()).matches()
                && !LEFTOVER.matcher(prefix.substring(folder().length())).matches();
    }

    private boolean enters(String folder) {
        return place.name().equals("dir") ? ObjectNames.isPartition(folder) : isData(folder);
    }

    /** The committed objects that may be the table's, by key. */
    Map<String, StoredObject> list(ObjectStore store, CommitLog log) throws IOException {
        if (place.name().matches("dir|prefix")) {
            return log.snapshot(folder(), prefix, this::enters);
        }
        List<StoredObject> found = place.name().equals("filename")
                ? store.find(prefix).stream().toList()
                : store.list(prefix, folder -> false);
        return found.stream().collect(Collectors.toMap(StoredObject::key, object -> object));
    }

    /** The table's own among these, in the order of reading. */
    List<StoredObject> select(Map<String, StoredObject> objects, ObjectStore store) throws SQLException {
        if (place.name().matches("dir|prefix")) {
            if (objects.isEmpty() && !store.hasFolder(folder())) {
                throw missing("folder", store);
            }
            return objects.values().stream()
                    .filter(object -> {
                        if (!object.key().startsWith(prefix)) {
                            return false;
                        }
                        List<String> path = List.of(
                                object.key().substring(folder().length()).split("/", -1));
                        return isData(object.name())
                                && !isLeftover(object)
                                && path.subList(0, path.size() - 1).stream().allMatch(this::enters);
                    })
                    .toList();
        }
        List<StoredObject> series = IntStream.iterate(0, number -> number + 1)
                .mapToObj(number -> objects.get(number == 0 ? prefix : prefix + "." + number))
                .takeWhile(Objects::nonNull)
                .toList();
        if (series.isEmpty()) {
            throw missing("file", store);
        }
        return series;
    }

    private SQLException missing(String what, ObjectStore store) {
        return SqlState.REMOTE_TABLE_MISSING.exception(
                "There is no %s %s. Create it, or correct the option \"%s\" of foreign table \"%s\" at %s."
                        .formatted(what, store.locate(prefix), place.name(), table, place.location()));
    }
}
