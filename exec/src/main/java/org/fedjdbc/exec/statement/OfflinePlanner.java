package org.fedjdbc.exec.statement;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.exec.config.Setting;
import org.fedjdbc.exec.config.Settings;
import org.fedjdbc.exec.schema.Selection;
import org.fedjdbc.exec.spi.Cluster;
import org.fedjdbc.exec.spi.Connector;
import org.fedjdbc.exec.spi.Connectors;
import org.fedjdbc.exec.spi.Jdbc;
import org.fedjdbc.exec.spi.Remote;
import org.fedjdbc.exec.spi.TableFacts;
import org.fedjdbc.rewrite.Planner;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.bind.ForeignTables;
import org.fedjdbc.rewrite.bind.UndeclaredTables;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.partition.PartitionSet;
import org.fedjdbc.rewrite.physical.PlanPrinter;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Token;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.write.WritePlanner;

/** Plans with no connection, taking each remote table to be just as it is declared. */
public final class OfflinePlanner implements Facts {
    private record NoServers(HomeDialect home) implements UndeclaredTables {
        @Override
        public Optional<Table> imported(SchemaImport from, Name name) {
            if (Selection.mayInclude(from, name, home)) {
                throw unknown(name, from.server());
            }
            return Optional.empty();
        }

        @Override
        public Table linked(Server server, List<Name> name) {
            throw unknown(name.get(name.size() - 1), server);
        }

        @Override
        public boolean isAtHome(Name schema, Name name) {
            return false;
        }

        private static Refusal unknown(Name table, Server server) {
            return Refusal.unsupported(
                    "Only server \"%s\" can describe table \"%s\". Plan with a connection, or declare the tables that fed import prints."
                            .formatted(server, table));
        }
    }

    OfflinePlanner() {}

    /** @param homeUrl only its scheme counts */
    public static List<String> explain(Connectors connectors, Settings settings, String homeUrl, String sql)
            throws SQLException {
        return Jdbc.checked(() -> {
            ForeignStatement statement = ForeignStatement.find(
                            sql,
                            new ForeignTables(
                                    Catalog.read(settings.catalogLocation()).parse(connectors.wrappers()),
                                    connectors.assumedHome(homeUrl)),
                            new NoServers(connectors.assumedHome(homeUrl)))
                    .orElse(null);
            if (statement == null) {
                return List.of("Home: the statement names no foreign table, and is passed through");
            }
            if (statement.needsSteps()) {
                return statement.query().isPresent()
                        ? explain(connectors, settings, homeUrl, PartitionSet.overAll(statement))
                        : Explainer.SEVERAL;
            }
            Arguments unknown = new Arguments(arguments(statement));
            PlannerOptions options = PlannerOptions.of(settings.is(Setting.PUSHDOWN, "on"), true);
            return switch (statement.verb()) {
                case READ ->
                    PlanPrinter.print(
                            new Planner(statement, new OfflinePlanner(), unknown).plan(options), fragment -> List.of());
                case WRITE ->
                    PlanPrinter.print(WritePlanner.plan(statement, new OfflinePlanner(), unknown, options, false)
                            .plan());
                default -> throw Explainer.unexplainable();
            };
        });
    }

    /** Only a parameter of AS OF has a type that the text alone tells. */
    private static List<Arguments.Given> arguments(ForeignStatement statement) {
        Source source = statement.source();
        List<Arguments.Given> given =
                new ArrayList<>(Collections.nCopies(source.parameterCount(), Arguments.Given.NOT_UNDERSTOOD));
        statement.mentions().keySet().stream()
                .flatMap(mention -> Stream.ofNullable(mention.flashback()))
                .forEach(flashback -> flashback.moment().stream()
                        .filter(token -> token.kind() == Token.Kind.PARAMETER)
                        .forEach(token -> given.set(
                                source.parametersBefore(token.start()),
                                new Arguments.Given(flashback.scn() ? SqlType.BIGINT : SqlType.TIMESTAMP, null))));
        return given;
    }

    @Override
    public RemoteDialect dialect(Server server) {
        return Connector.remoteOf(server).assumedDialect();
    }

    @Override
    public RemoteTable remoteTable(Table table) {
        Remote remote = Connector.remoteOf(table.server());
        Map<Integer, RemoteTable.RemoteColumn> columns = new HashMap<>();
        for (Table.Field field : table.fields()) {
            String name = remote.quote(
                    field.declaration().options().text("column_name").orElse(field.name()));
            columns.put(
                    columns.size(),
                    new RemoteTable.RemoteColumn(
                            name, field.type(), !field.declaration().notNull(), RemoteTable.Generation.NONE));
        }
        Options options = table.origin().declaration().options();
        Optional<String> catalog = table.origin() != table
                ? Optional.of(Cluster.nameOf(table.origin().server()))
                : options.text("catalog").or(() -> table.server().options().text("catalog"));
        Optional<String> own = options.text("dbname")
                .or(() -> options.text("schema_name"))
                .or(() -> catalog.map(any -> Cluster.schemaOf(table.declaration())));
        String schema = Stream.concat(catalog.stream(), own.stream())
                .map(name -> remote.quote(name) + ".")
                .collect(joining());
        List<Integer> key = table.declaredKey();
        return new RemoteTable(
                schema + remote.quote(TableFacts.remoteName(table.origin())),
                columns,
                key.isEmpty() ? List.of() : List.of(key),
                !key.isEmpty(),
                List.of(key.stream()
                        .map(position -> new RemoteTable.IndexPart(position, false))
                        .toList()),
                false,
                false,
                true,
                false,
                RemoteTable.UNKNOWN_ROWS);
    }

    @Override
    public Optional<String> obstacleOnCluster(Table routed) {
        return Optional.empty();
    }

    @Override
    public Optional<HomeTable> homeTable(List<Name> name) {
        return Optional.empty();
    }

    @Override
    public Optional<String> labelOf(String item) {
        return Optional.empty();
    }

    @Override
    public Volatility function(List<Name> name) {
        return Volatility.UNKNOWN;
    }

    @Override
    public Optional<SqlType> typeOf(Sql expression) {
        return Optional.empty();
    }
}
