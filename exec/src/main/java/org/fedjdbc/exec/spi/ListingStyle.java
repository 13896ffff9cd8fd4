package org.fedjdbc.exec.spi;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.fedjdbc.rewrite.logical.Table;
import org.jspecify.annotations.Nullable;

/** How one home's driver lists a plain table. */
public interface ListingStyle {
    ColumnType typeOf(Table.Field field) throws SQLException;

    /** The name that the home would make up for a primary key or a unique constraint. */
    default @Nullable String keyName(Table table, List<Table.Field> columns, boolean primary) {
        return null;
    }

    /** The order of names in a listing. */
    default Comparator<String> order() {
        return Comparator.naturalOrder();
    }

    /** REMARKS, where there are none. */
    default @Nullable String noRemarks() {
        return null;
    }
}
