package org.fedjdbc.driver;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.fedjdbc.catalog.Spelling;
import org.fedjdbc.exec.value.Description;
import org.jspecify.annotations.Nullable;

/** A {@link Description} as JDBC's metadata. */
final class DescribedColumns extends Standalone implements ResultSetMetaData {
    private final List<Description.Attribute> columns;
    private @Nullable Map<String, Integer> positions;

    DescribedColumns(Description description) {
        this.columns = description.columns();
    }

    int find(String label) throws SQLException {
        if (positions == null) {
            positions = new HashMap<>();
            for (int i = columns.size(); i > 0; i--) {
                Description.Attribute column = columns.get(i - 1);
                positions.put(column.label().toLowerCase(Locale.ROOT), i);
                // MySQL's drivers also take a label with its table.
                positions.put((column.qualifier() + "." + column.label()).toLowerCase(Locale.ROOT), i);
            }
        }
        Integer position = positions.get(label.toLowerCase(Locale.ROOT));
        if (position == null) {
            throw new SQLException(
                    "The result has no column \"%s\".%s"
                            .formatted(
                                    label,
                                    Spelling.hint(
                                            label,
                                            columns.stream()
                                                    .map(Description.Attribute::label)
                                                    .toList())),
                    "42703");
        }
        return position;
    }

    private Description.Attribute at(int column) throws SQLException {
        if (column < 1 || column > columns.size()) {
            throw new SQLException(
                    "The result has no column %d; it has %d.".formatted(column, columns.size()), "22023");
        }
        return columns.get(column - 1);
    }

    @Override
    public int getColumnCount() {
        return columns.size();
    }

    @Override
    public String getColumnLabel(int column) throws SQLException {
        return at(column).label();
    }

    @Override
    public String getColumnName(int column) throws SQLException {
        return at(column).name();
    }

    @Override
    public String getTableName(int column) throws SQLException {
        return at(column).table();
    }

    @Override
    public String getSchemaName(int column) throws SQLException {
        return at(column).schema();
    }

    @Override
    public String getCatalogName(int column) throws SQLException {
        return at(column).catalog();
    }

    @Override
    public int getColumnType(int column) throws SQLException {
        return at(column).type();
    }

    @Override
    public String getColumnTypeName(int column) throws SQLException {
        return at(column).typeName();
    }

    @Override
    public String getColumnClassName(int column) throws SQLException {
        return at(column).className();
    }

    @Override
    public int getPrecision(int column) throws SQLException {
        return at(column).precision();
    }

    @Override
    public int getScale(int column) throws SQLException {
        return at(column).scale();
    }

    @Override
    public int getColumnDisplaySize(int column) throws SQLException {
        return at(column).displaySize();
    }

    @Override
    public int isNullable(int column) throws SQLException {
        return at(column).nullable();
    }

    @Override
    public boolean isSigned(int column) throws SQLException {
        return at(column).signed();
    }

    @Override
    public boolean isCaseSensitive(int column) throws SQLException {
        return at(column).caseSensitive();
    }

    @Override
    public boolean isCurrency(int column) throws SQLException {
        return at(column).currency();
    }

    @Override
    public boolean isAutoIncrement(int column) throws SQLException {
        return at(column).autoIncrement();
    }

    @Override
    public boolean isSearchable(int column) {
        return true;
    }

    @Override
    public boolean isReadOnly(int column) {
        return true;
    }

    @Override
    public boolean isWritable(int column) {
        return false;
    }

    @Override
    public boolean isDefinitelyWritable(int column) {
        return false;
    }
}
