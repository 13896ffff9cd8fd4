package org.fedjdbc.connectors.postgresql;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import org.fedjdbc.exec.spi.ColumnType;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.ListingStyle;
import org.fedjdbc.exec.spi.TypeProbe;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.type.Kind;

/** PostgreSQL's driver sizes a table's columns as it does a result's, so it can be asked about each type. */
public final class PostgresListing implements ListingStyle {
    private static final Map<String, String> SERIALS =
            Map.of("int2", "smallserial", "int4", "serial", "int8", "bigserial");

    private final TypeProbe home;

    public PostgresListing(TypeProbe home) {
        this.home = home;
    }

    @Override
    public ColumnType typeOf(Table.Field field) throws SQLException {
        String spelling = home.spelling(field);
        if (field.type().is(Kind.OTHER) && !exists(spelling)) {
            return new ColumnType(Types.OTHER, spelling, Integer.MAX_VALUE, 0, 10);
        }
        ColumnType type = home.describe(field, PostgresListing::read);
        return field.declaration().type().name().contains("serial") && SERIALS.containsKey(type.name())
                ? new ColumnType(type.code(), SERIALS.get(type.name()), type.size(), type.digits(), type.radix())
                : type;
    }

    /** A type of the user's own may be yet to be created. */
    private boolean exists(String type) throws SQLException {
        return home.known().containsKey(type)
                || Jdbc.query(home.connection(), "SELECT to_regtype(?) IS NOT NULL", row -> row.getBoolean(1), type)
                        .get(0);
    }

    private static ColumnType read(ResultSetMetaData meta) throws SQLException {
        String name = meta.getColumnTypeName(1);
        int precision = meta.getPrecision(1);
        boolean unlimitedNumber = precision == 0 && name.matches("_?numeric");
        return new ColumnType(
                meta.getColumnType(1),
                name,
                precision != 0 || unlimitedNumber ? precision : meta.getColumnDisplaySize(1),
                unlimitedNumber ? null : meta.getScale(1),
                name.matches("(var)?bit") ? 2 : 10);
    }

    @Override
    public String keyName(Table table, List<Table.Field> columns, boolean primary) {
        return table.name()
                + (primary ? "_pkey" : columns.stream().map(Table.Field::name).collect(joining("_", "_", "_key")));
    }
}
