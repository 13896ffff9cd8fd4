package org.fedjdbc.exec.trino;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.ClusterNames;
import org.fedjdbc.catalog.FileOptions;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Wrapper;
import org.fedjdbc.exec.schema.Dictionaries;
import org.fedjdbc.exec.schema.Dictionary;
import org.fedjdbc.exec.schema.RemoteRelation;
import org.fedjdbc.exec.session.Execution;
import org.fedjdbc.exec.session.RemoteFailure;
import org.fedjdbc.exec.session.Session;
import org.fedjdbc.exec.spi.Fault;
import org.fedjdbc.exec.spi.FileServer;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.TableFacts;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.trino.TrinoTypes;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * Another server's table as a cluster shows it.
 *
 * @param table with only the columns that arrive as they would from the server; null if the table cannot be read there
 * @param obstacle why it cannot; otherwise empty
 */
public record Mirror(@Nullable RemoteTable table, String obstacle) {
    /** Connectors round, shift or reword the values of other types. */
    private static final Set<Kind> FAITHFUL = EnumSet.of(
            Kind.BOOLEAN, Kind.INTEGER, Kind.DECIMAL, Kind.DOUBLE, Kind.TEXT, Kind.CHAR, Kind.DATE, Kind.TIMESTAMP);

    private static final Pattern LOCATION = Pattern.compile("(?m)^\\s*external_location = '(.*)',?$");

    private record Place(String schema, String table) {}

    /**
     * @param routed the table on its cluster
     * @param direct what its own server says of it
     */
    public static Mirror of(Session session, Table routed, RemoteTable direct, Execution execution)
            throws SQLException {
        Table origin = routed.origin();
        try {
            Place place = session.remote(origin.server())
                    .inspect(
                            execution,
                            connection -> origin.server().wrapper().holdsFiles()
                                    ? ofFiles(origin, connection)
                                    : inDatabase(origin, direct, connection));
            return session.remote(routed.server())
                    .inspect(execution, connection -> on(connection, routed, place, direct));
        } catch (NotPushable e) {
            return new Mirror(null, e.reason());
        } catch (RemoteFailure e) {
            if (e.fault() == Fault.CANCELLED || e.endsTransaction() || execution.isStopped()) {
                throw e;
            }
            return new Mirror(null, String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
        }
    }

    /** A cluster knows nothing of the commit log, of folders that it has not been told of, or of the rules by which values must fit. */
    private static Place ofFiles(Table table, Connection connection) throws SQLException {
        ForeignTable declared = table.declaration();
        NotPushable.unless(
                FileOptions.isParquet(declared)
                        && declared.options().find("dir").isPresent()
                        && declared.options().find("partition_by").isEmpty()
                        && connection.unwrap(FileServer.class).hasOnlyOwnFlatFiles(table),
                "a cluster is sure to find the same rows only in one folder of Parquet files that FedJDBC wrote");
        NotPushable.unless(
                !Destination.permits(declared, "updatable")
                        || !table.server().options().flag("via_snapshot").orElse(true),
                "the cluster could see half of a commit; make the table readonly, or see its server's option via_snapshot");
        return new Place(ClusterNames.schema(declared), declared.name().text());
    }

    private static Place inDatabase(Table table, RemoteTable direct, Connection connection) throws SQLException {
        List<String> name = TableFacts.unquoted(direct.name());
        NotPushable.unless(!name.isEmpty() && !direct.name().contains("@"), "it is no plain table of its server");
        Dictionary dictionary =
                Dictionaries.of(table.server(), table.declaration().options());
        String schema = name.size() > 1
                ? name.get(0)
                : dictionary.currentSchema(connection).orElse("");
        String own = name.get(name.size() - 1);
        NotPushable.unless(
                isOnlySpelling(schema, dictionary.schemas(connection))
                        && isOnlySpelling(
                                own, dictionary.list(connection, schema).keySet()),
                "the cluster might take another table for it; give it its schema, and a name that differs from others in more than case");
        for (RemoteRelation relation : dictionary.describe(connection, schema, own)) {
            List<String> columns = relation.columns().stream()
                    .map(RemoteRelation.Attribute::name)
                    .toList();
            NotPushable.unless(
                    columns.stream().allMatch(column -> isOnlySpelling(column, columns)),
                    "the cluster cannot tell apart columns that differ only in case");
        }
        return new Place(schema, own);
    }

    private static boolean isOnlySpelling(String name, Collection<String> all) {
        return all.stream().filter(name::equalsIgnoreCase).toList().equals(List.of(name));
    }

    private static Mirror on(Connection cluster, Table routed, Place place, RemoteTable direct) throws SQLException {
        Table origin = routed.origin();
        TrinoSchemas schemas = new TrinoSchemas(routed.server(), ClusterNames.catalog(origin.server()));
        String name = schemas.qualified(cluster, place.schema(), place.table());
        Map<String, SqlType> shown = schemas.columns(cluster, place.schema(), place.table());
        NotPushable.unless(
                !shown.isEmpty(),
                "cluster %s has no table %s; fed export trino writes what it needs".formatted(routed.server(), name));
        NotPushable.unless(
                !origin.server().wrapper().holdsFiles()
                        || isAt(cluster, name, ClusterNames.location(origin.declaration())),
                "table %s of cluster %s is in another folder".formatted(name, routed.server()));
        Map<Integer, RemoteTable.RemoteColumn> columns = new HashMap<>();
        direct.columns().forEach((position, actual) -> {
            String column = origin.server().wrapper().holdsFiles()
                    ? origin.fields()
                            .get(position)
                            .declaration()
                            .options()
                            .text("column_name")
                            .orElse(origin.fields().get(position).name())
                    : String.join("", TableFacts.unquoted(actual.name()));
            SqlType type = shown.get(column.toLowerCase(Locale.ROOT));
            if (type != null && agrees(type, actual.type())) {
                columns.put(
                        position,
                        TrinoAsRemote.column(
                                column.toLowerCase(Locale.ROOT),
                                type.kind().isCalendar() && origin.server().wrapper() != Wrapper.MYSQL_FDW
                                        ? TrinoTypes.unsure(type)
                                        : type));
            }
        });
        return new Mirror(
                new RemoteTable(
                        name,
                        Map.copyOf(columns),
                        direct.uniqueKeys(),
                        direct.hasPrimaryKey(),
                        direct.inherited(),
                        false,
                        true,
                        direct.rows()),
                "");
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
