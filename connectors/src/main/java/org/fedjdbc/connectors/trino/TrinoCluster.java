package org.fedjdbc.connectors.trino;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.spi.Cluster;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Finds the tables of other servers in the catalogs that {@code fed export trino} writes. */
final class TrinoCluster implements Cluster {
    /** Connectors round, shift or reword the values of other types. */
    private static final Set<Kind> FAITHFUL = EnumSet.of(
            Kind.BOOLEAN, Kind.INTEGER, Kind.DECIMAL, Kind.DOUBLE, Kind.TEXT, Kind.CHAR, Kind.DATE, Kind.TIMESTAMP);

    private static final Pattern LOCATION = Pattern.compile("(?m)^\\s*external_location = '(.*)',?$");

    @Override
    public Mirror mirror(Connection cluster, Table routed, Source source, RemoteTable direct) throws SQLException {
        Server origin = routed.origin().server();
        TrinoSchemas schemas = new TrinoSchemas(routed.server(), Cluster.nameOf(origin));
        String name = schemas.qualified(cluster, source.schema(), source.table());
        Map<String, SqlType> shown = schemas.columns(cluster, source.schema(), source.table());
        if (shown.isEmpty()) {
            return new Mirror(
                    null,
                    "cluster %s has no table %s; fed export trino writes what it needs"
                            .formatted(routed.server(), name));
        }
        if (source.folder() != null && !isAt(cluster, name, source.folder())) {
            return new Mirror(null, "table %s of cluster %s is in another folder".formatted(name, routed.server()));
        }
        boolean narrowCalendar = Connector.remoteOf(origin).hasNarrowCalendar();
        Map<Integer, RemoteTable.RemoteColumn> columns = new HashMap<>();
        direct.columns().forEach((position, actual) -> {
            String column = requireNonNull(source.columns().get(position)).toLowerCase(Locale.ROOT);
            SqlType type = shown.get(column);
            if (type != null && agrees(type, actual.type())) {
                columns.put(
                        position,
                        TrinoRemote.column(
                                column, type.kind().isCalendar() && !narrowCalendar ? TrinoTypes.unsure(type) : type));
            }
        });
        return new Mirror(
                new RemoteTable(
                        name,
                        Map.copyOf(columns),
                        direct.uniqueKeys(),
                        direct.hasPrimaryKey(),
                        List.of(),
                        direct.inherited(),
                        false,
                        true,
                        false,
                        direct.rows()),
                "");
    }

    @Override
    public List<String> schemasOf(Connection connection, Server cluster, Server other) throws SQLException {
        return new TrinoSchemas(cluster, Cluster.nameOf(other)).schemas(connection);
    }

    @Override
    public boolean isOutOfResources(SQLException error) {
        return error.getErrorCode() >> 16 == 2;
    }

    private static boolean isAt(Connection cluster, String table, String location) throws SQLException {
        UnaryOperator<String> plain = place -> place.replaceFirst(":/+", ":/").replaceFirst("/+$", "");
        return LOCATION.matcher(Jdbc.query(cluster, "SHOW CREATE TABLE " + table, row -> row.getString(1))
                        .get(0))
                .results()
                .anyMatch(
                        found -> plain.apply(found.group(1).replace("''", "'")).equals(plain.apply(location)));
    }

    private static boolean agrees(SqlType shown, SqlType actual) {
        if (shown.kind().isExactNumber() && actual.kind().isExactNumber()) {
            return shown.scale() == actual.scale()
                    && actual.wholeDigits() != SqlType.ANY
                    && shown.wholeDigits() >= actual.wholeDigits();
        }
        return FAITHFUL.contains(actual.kind())
                && (shown.is(actual.kind()) || (actual.is(Kind.CHAR) && shown.is(Kind.TEXT)))
                && (!actual.is(Kind.TIMESTAMP) || shown.scale() >= actual.scale());
    }
}
