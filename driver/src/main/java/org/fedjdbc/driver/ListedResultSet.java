package org.fedjdbc.driver;

import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetMetaDataImpl;
import javax.sql.rowset.RowSetProvider;
import org.fedjdbc.exec.metadata.Listing;
import org.fedjdbc.exec.value.Description;
import org.jspecify.annotations.Nullable;

/** A result of {@link DatabaseMetaData} in which the rows about foreign tables have joined the home's, under the same columns. */
final class ListedResultSet extends DescribedResultSet {
    private final ResultSet own;
    private final CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet();

    private ListedResultSet(ResultSet own, Description description, Listing foreign) throws SQLException {
        super(description);
        this.own = own;
        List<Description.Attribute> columns = description.columns();
        List<String> labels = columns.stream()
                .map(column -> column.label().toUpperCase(Locale.ROOT))
                .toList();
        List<Listing.Row> atHome = new ArrayList<>();
        while (own.next()) {
            Listing.Row row = new Listing.Row();
            for (int i = 0; i < labels.size(); i++) {
                row.with(labels.get(i), own.getObject(i + 1));
            }
            atHome.add(row);
        }
        RowSetMetaDataImpl shape = new RowSetMetaDataImpl();
        shape.setColumnCount(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            shape.setNullable(i + 1, ResultSetMetaData.columnNullable);
        }
        rows.setMetaData(shape);
        for (Listing.Row row : foreign.mergedWith(atHome)) {
            rows.afterLast();
            rows.moveToInsertRow();
            for (int i = 0; i < labels.size(); i++) {
                rows.updateObject(
                        i + 1, convert(row.get(labels.get(i)), columns.get(i).className()));
            }
            rows.insertRow();
            rows.moveToCurrentRow();
        }
        rows.beforeFirst();
    }

    /** @param own the home's answer, which is closed with the result */
    static ResultSet merging(ResultSet own, Listing foreign) throws SQLException {
        ResultSetMetaData meta = own.getMetaData();
        List<Description.Attribute> columns = new ArrayList<>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            String label = meta.getColumnLabel(i);
            columns.add(new Description.Attribute(
                    label,
                    "",
                    label,
                    "",
                    "",
                    "",
                    meta.getColumnType(i),
                    meta.getColumnTypeName(i),
                    meta.getColumnClassName(i),
                    meta.getPrecision(i),
                    meta.getScale(i),
                    meta.getColumnDisplaySize(i),
                    ResultSetMetaData.columnNullableUnknown,
                    meta.isSigned(i),
                    false,
                    false,
                    false));
        }
        return new ListedResultSet(own, new Description(columns), foreign);
    }

    /** Drivers differ in the classes that they give to the same numbers and flags. */
    private static @Nullable Object convert(@Nullable Object value, @Nullable String className) {
        Object numeric = value instanceof Boolean flag ? Integer.valueOf(flag ? 1 : 0) : value;
        if (!(numeric instanceof Number number)) {
            return value;
        }
        return switch (String.valueOf(className)) {
            case "java.lang.Boolean" -> number.intValue() != 0;
            case "java.lang.Short" -> number.shortValue();
            case "java.lang.Integer" -> number.intValue();
            case "java.lang.Long" -> number.longValue();
            case "java.math.BigDecimal" -> new BigDecimal(number.toString());
            case "java.lang.String" -> String.valueOf(value);
            default -> value;
        };
    }

    @Override
    ResultSet delegate() throws SQLException {
        if (isClosed()) {
            throw new SQLException("The result is closed.", "55000");
        }
        return rows;
    }

    /** A row set throws if it is asked again after its end. */
    @Override
    public boolean next() throws SQLException {
        return !isAfterLast() && rows.size() > 0 && rows.next();
    }

    @Override
    public boolean absolute(int position) throws SQLException {
        if (position == 0) {
            beforeFirst();
            return false;
        }
        return super.absolute(position);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        return getObject(column) instanceof String text ? text.matches("(?i)yes|true|1") : super.getBoolean(column);
    }

    @Override
    public int getInt(int column) throws SQLException {
        return getObject(column) instanceof Boolean flag ? (flag ? 1 : 0) : super.getInt(column);
    }

    @Override
    public @Nullable String getNString(int column) throws SQLException {
        return getString(column);
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        Object value = convert(getObject(column), type.getName());
        if (value != null && !type.isInstance(value)) {
            throw new SQLDataException("Column %d cannot be read as a %s.".formatted(column, type.getName()), "22018");
        }
        return type.cast(value);
    }

    @Override
    public int getConcurrency() {
        return CONCUR_READ_ONLY;
    }

    @Override
    public int getHoldability() {
        return HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        return own.getStatement();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return type.isInstance(this) ? type.cast(this) : own.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this) || own.isWrapperFor(type);
    }

    @Override
    public boolean isClosed() throws SQLException {
        return own.isClosed();
    }

    @Override
    public void close() throws SQLException {
        own.close();
    }
}
