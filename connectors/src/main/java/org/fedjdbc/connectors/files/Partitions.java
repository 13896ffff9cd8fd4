package org.fedjdbc.connectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.connectors.files.csv.Malformed;
import org.fedjdbc.connectors.files.store.ObjectNames;
import org.fedjdbc.connectors.files.store.ObjectStore;
import org.fedjdbc.connectors.files.store.StoredObject;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.logical.Table;
import org.jspecify.annotations.Nullable;

/** Folders named {@code column=value}, as Hive, Spark and DuckDB write them. */
final class Partitions {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final int LONGEST_NAME = 255;

    private final FileTable table;
    private final Map<String, Map<Integer, Optional<Object>>> known = new HashMap<>();

    Partitions(FileTable table) {
        this.table = table;
    }

    Part part(StoredObject object, ObjectStore store) throws Malformed {
        String folders = object.key()
                .substring(
                        table.folder().length(),
                        object.key().length() - object.name().length());
        String location = store.locate(object.key());
        if (!known.containsKey(folders)) {
            known.put(folders, values(folders, location));
        }
        return new Part(object, location, requireNonNull(known.get(folders)), ObjectNames.isWrittenHere(object));
    }

    Map<Integer, Optional<Object>> values(String folders, String location) throws Malformed {
        Map<Integer, Optional<Object>> values = new HashMap<>();
        for (String folder : folders.split("/", -1)) {
            String[] pair = folder.split("=", 2);
            for (int column = 0; pair.length == 2 && column < table.width(); column++) {
                if (table.nameInFiles(column).equalsIgnoreCase(unescape(pair[0]))) {
                    values.put(column, value(table.field(column), pair[1], location));
                }
            }
        }
        return values;
    }

    private static Optional<Object> value(Table.Field field, String written, String location) throws Malformed {
        try {
            boolean absent = written.equals(NULL)
                    || (written.equals("NULL") && !field.type().kind().isText());
            Object value = absent
                    ? null
                    : new FileValues(field.type(), field.declaration().options()).parse(unescape(written));
            Unfit.unless(
                    value != null || !field.declaration().notNull(), "it is NULL, and the column is declared NOT NULL");
            return Optional.ofNullable(value);
        } catch (Unfit e) {
            throw new Malformed(
                    location, "the folder for column \"%s\"".formatted(field.name()), String.valueOf(e.getMessage()));
        }
    }

    /** A plus, and a percent sign that starts no escape, stand for themselves. */
    private static String unescape(String name) {
        return URLDecoder.decode(name.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    /** With its closing slash. */
    static String folder(String column, @Nullable String text) {
        String value = text == null
                ? NULL
                : escape(text).replaceFirst("^_(?=_HIVE)", "%5F").replaceFirst("^NULL$", "%4EULL");
        String folder = escape(column) + "=" + value;
        Unfit.unless(folder.length() <= LONGEST_NAME, "it is too long for a folder's name");
        return folder + "/";
    }

    /** Windows drops a dot at the end of a name. */
    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replaceFirst("\\.$", "%2E");
    }
}
