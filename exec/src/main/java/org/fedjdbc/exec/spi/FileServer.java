package org.fedjdbc.exec.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.sql.Sql;
import org.jspecify.annotations.Nullable;

/** What a connection to a server of files does beside queries. It is reached through {@link Connection#unwrap}. */
public interface FileServer {
    /**
     * @param rows each with a value of its declared type for every column
     * @param stopped whether the statement has been cancelled
     */
    void append(Table table, List<@Nullable Object[]> rows, BooleanSupplier stopped) throws SQLException;

    /** Waits for the uploads that are under way, so that a failure is that of the statement which caused them. */
    void awaitUploads(BooleanSupplier stopped) throws SQLException;

    void truncate(List<Table> tables, BooleanSupplier stopped) throws SQLException;

    /** Whether all the table's files were written by this driver, straight into its folder. */
    boolean hasOnlyOwnFlatFiles(Table table) throws SQLException;

    /** For EXPLAIN: a line for each table, on the files that the query would read. */
    List<String> describe(Sql query, BooleanSupplier stopped) throws SQLException;
}
