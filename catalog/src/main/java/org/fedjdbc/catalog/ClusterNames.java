package org.fedjdbc.catalog;

import java.util.Locale;

/** What a cluster calls the servers and tables that it reads on this catalog's behalf. */
public final class ClusterNames {
    private ClusterNames() {}

    public static String catalog(Server server) {
        return server.options().text("via_catalog").orElse(server.name()).toLowerCase(Locale.ROOT);
    }

    /** Of a table of files, which has no schema on its server. */
    public static String schema(ForeignTable table) {
        Name schema = table.schema();
        return schema == null ? "public" : schema.text().toLowerCase(Locale.ROOT);
    }
}
