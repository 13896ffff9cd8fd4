package org.fedjdbc.rewrite;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import org.fedjdbc.catalog.Catalog;
import org.fedjdbc.catalog.ForeignTable;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.catalog.OptionFormat;
import org.fedjdbc.catalog.OptionRules;
import org.fedjdbc.catalog.SchemaImport;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.catalog.Wrapper;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.bind.ForeignTables;
import org.fedjdbc.rewrite.bind.UndeclaredTables;
import org.fedjdbc.rewrite.dialect.Facts;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.dialect.Statistics;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.physical.PlanPrinter;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.write.WritePlanner;

/** Databases that are just as a catalog declares them. Its tables on the server {@code home} are the home's own. */
public final class FakeFacts implements Facts, UndeclaredTables {
    private record FakeWrapper(String name) implements Wrapper {
        @Override
        public OptionRules rules() {
            return new OptionRules().add(OptionRules.Level.COLUMN, OptionFormat.FLAG, "key");
        }
    }

    private static final Set<String> VOLATILE = Set.of("random", "rand", "nextval");
    private static final Set<String> AGGREGATES = Set.of("array_agg", "string_agg", "group_concat", "stddev");

    private final ForeignTables foreign;
    private final ForeignTables own;
    private final Function<Server, RemoteDialect> dialects;
    private final Map<String, Integer> sizes;

    public FakeFacts(
            String catalog, Map<String, Integer> sizes, HomeDialect home, Function<Server, RemoteDialect> dialects) {
        Catalog all = new Catalog.Source("catalog", catalog, Path.of(""))
                .parse(List.of(new FakeWrapper("postgres_fdw"), new FakeWrapper("mysql_fdw")));
        this.foreign = tables(all, false, home);
        this.own = tables(all, true, home);
        this.dialects = dialects;
        this.sizes = sizes;
    }

    private static ForeignTables tables(Catalog all, boolean atHome, HomeDialect home) {
        List<ForeignTable> tables = all.tables().stream()
                .filter(table -> table.server().name().equals("home") == atHome)
                .toList();
        return new ForeignTables(new Catalog(all.servers(), all.mappings(), tables, List.of()), home);
    }

    public ForeignStatement statement(String sql) {
        return ForeignStatement.find(sql, foreign, this).orElseThrow();
    }

    /** Each parameter is the number 3. */
    public static Arguments arguments(ForeignStatement statement) {
        return new Arguments(
                Collections.nCopies(statement.source().parameterCount(), new Arguments.Given(SqlType.INTEGER, 3L)));
    }

    @Override
    public RemoteDialect dialect(Server server) {
        return dialects.apply(server);
    }

    @Override
    public RemoteTable remoteTable(Table table) {
        List<Integer> key = table.declaredKey();
        Map<Integer, RemoteTable.RemoteColumn> columns = new HashMap<>();
        for (Table.Field field : table.fields()) {
            boolean nullable =
                    !field.declaration().notNull() && !field.declaration().key();
            columns.put(
                    columns.size(),
                    new RemoteTable.RemoteColumn(field.name(), field.type(), nullable, RemoteTable.Generation.NONE));
        }
        return new RemoteTable(
                table.name(),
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
                sizes.getOrDefault(table.name(), 1000));
    }

    @Override
    public Optional<HomeTable> homeTable(List<Name> name) {
        return own.find(name, this)
                .map(table -> new HomeTable(
                        table.fields().stream()
                                .map(field -> new Relation.Attribute(field.key(), field.type()))
                                .toList(),
                        HomeTable.Form.TABLE));
    }

    @Override
    public Volatility function(List<Name> name) {
        String own = name.get(name.size() - 1).folded();
        return AGGREGATES.contains(own)
                ? Volatility.UNKNOWN
                : VOLATILE.contains(own) ? Volatility.VOLATILE : Volatility.STABLE;
    }

    /** A key has as many values as its table has rows. Of TPC-H's large foreign keys nothing is known, and other columns have 25. */
    @Override
    public Statistics statistics() {
        return new Statistics() {
            @Override
            public Statistics.Column column(Table table, int position) {
                double rows = sizes.getOrDefault(table.name(), 1000);
                boolean key = table.declaredKey().equals(List.of(position));
                boolean refers = table.fields().get(position).name().matches(".*(order|part|supp|cust)key");
                return new Statistics.Column(key ? rows : refers ? 0 : Math.min(rows, 25), 0, key);
            }

            @Override
            public Statistics.Column column(List<Name> table, int position) {
                return column(own.find(table, FakeFacts.this).orElseThrow(), position);
            }

            @Override
            public OptionalDouble rows(List<Name> table) {
                return OptionalDouble.of(
                        sizes.getOrDefault(table.get(table.size() - 1).folded(), 1000));
            }
        };
    }

    /** It knows dates, as in {@code DATE '2000-01-01' + INTERVAL '1' YEAR}. */
    @Override
    public Optional<SqlType> typeOf(Sql expression) {
        return expression.toString().toUpperCase(Locale.ROOT).matches("DATE .*|CURRENT_DATE")
                ? Optional.of(SqlType.DATE)
                : Optional.empty();
    }

    @Override
    public Optional<String> obstacleOnCluster(Table routed) {
        return Optional.empty();
    }

    @Override
    public Optional<String> labelOf(String item) {
        return Optional.empty();
    }

    @Override
    public Optional<Table> imported(SchemaImport from, Name name) {
        return Optional.empty();
    }

    @Override
    public Table linked(Server server, List<Name> name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isAtHome(Name schema, Name name) {
        return false;
    }

    /** What EXPLAIN would show, or the refusal. */
    public List<String> explain(String sql) {
        try {
            ForeignStatement statement =
                    ForeignStatement.find(sql, foreign, this).orElse(null);
            if (statement == null) {
                return List.of("Passed through");
            }
            PlannerOptions all = PlannerOptions.of(true, true);
            return statement.verb() == ForeignStatement.Verb.READ
                    ? PlanPrinter.print(
                            new Planner(statement, this, arguments(statement)).plan(all), fragment -> List.of())
                    : PlanPrinter.print(WritePlanner.plan(statement, this, arguments(statement), all, false)
                            .plan());
        } catch (Refusal e) {
            return List.of("Refused: " + e.getMessage());
        }
    }

    /** Without the home's text, which would be a copy of the query. */
    public List<String> explainTpch(String query) {
        return explain(Schemas.tpchQuery(query)).stream()
                .filter(line -> !line.startsWith("Home: "))
                .toList();
    }
}
