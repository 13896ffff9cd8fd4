package org.fedjdbc.catalog;

import java.util.List;
import java.util.stream.Stream;
import org.fedjdbc.catalog.OptionRules.Level;

/** Takes a few common options. */
record PlainWrapper(String name) implements Wrapper {
    static final List<Wrapper> ALL = Stream.of("mysql_fdw", "postgres_fdw", "oracle_fdw")
            .<Wrapper>map(PlainWrapper::new)
            .toList();

    @Override
    public OptionRules rules() {
        return new OptionRules()
                .add(Level.SERVER, OptionFormat.TEXT, "host", "ssl_ca")
                .add(Level.SERVER, OptionFormat.PORT, "port")
                .add(Level.SERVER, OptionFormat.NUMBER, "fetch_size")
                .add(Level.MAPPING, OptionFormat.TEXT, "username", "password")
                .add(Level.TABLE, OptionFormat.TEXT, "dbname", "table_name")
                .add(Level.COLUMN, OptionFormat.TEXT, "column_name")
                .add(Level.COLUMN, OptionFormat.FLAG, "key")
                .add(Level.IMPORT, OptionFormat.FLAG, "import_default");
    }
}
