package org.fedjdbc.catalog;

import java.util.Locale;

/** What a cluster calls the servers and tables that it reads on this catalog's behalf. */
public final class ClusterNames {
    private ClusterNames() {}

    /** Of a table of files, which has no schema on its server. */
    public static String schema(ForeignTable table) {
        Name schema = table.schema();
        return schema == null ? "public" : schema.text().toLowerCase(Locale.ROOT);
    }

    /** The URL of a table's folder, file or prefix. */
    public static String location(ForeignTable table) {
        Option place = FileOptions.place(table);
        return table.server().wrapper() == Wrapper.OSS_FDW
                ? "s3://"
                        + table.server().options().text("bucket").orElseThrow().strip() + "/"
                        + place.value().replaceFirst("^/+", "")
                : "file://" + place.path().toAbsolutePath().normalize();
    }
}
