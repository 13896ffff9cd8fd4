package org.fedjdbc.rewrite.split;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.fedjdbc.catalog.Server;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.logical.Input;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Rows;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.physical.Fragment;
import org.fedjdbc.rewrite.physical.Lookup;
import org.fedjdbc.rewrite.physical.Plan;
import org.fedjdbc.rewrite.physical.PlannerOptions;
import org.fedjdbc.rewrite.remote.QueryWriter;
import org.fedjdbc.rewrite.remote.Target;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Divides a query between the servers and the home. */
public final class Splitter {
    private record Placeholder(Piece piece) implements Slot {}

    private final Binding binding;
    private final HomeText text;
    private final PlannerOptions options;
    private final JoinKeys keys;
    private final List<Piece> pieces = new ArrayList<>();

    private final Set<Rows> done = new HashSet<>();
    private final Set<Rows> protectedLists = new HashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final IdentityHashMap<Scalar.Evaluated, Slot> lookups = new IdentityHashMap<>();
    private final Map<Relation, Set<Server>> servers = new HashMap<>();

    public Splitter(Binding binding, HomeText text, PlannerOptions options) {
        this.binding = binding;
        this.text = text.boundBy(binding);
        this.options = binding.isFragile() ? options.withoutReshaping() : options;
        this.keys = new JoinKeys(binding);
    }

    public Plan plan(Rows rows) {
        Optional<Plan> streamed = options.streaming() ? stream(rows) : Optional.empty();
        if (streamed.isPresent()) {
            return streamed.get();
        }
        split(rows, List.of(), Demand.EVERY_ROW);
        binding.recursiveBodies().forEach(body -> split(body, List.of(), Demand.EVERY_ROW));
        Map<Piece, Fragment> fragments = new LinkedHashMap<>();
        keys.order(pieces, options.lookups())
                .forEach((piece, flows) -> fragments.put(
                        piece, Fragments.of(List.copyOf(fragments.values()), piece, flows, binding.home())));
        Function<Piece, Fragment> fragmentOf = piece -> requireNonNull(fragments.get(piece));

        Sql home = text.finish()
                .fill(slot -> Sql.slot(slot instanceof Placeholder standIn ? fragmentOf.apply(standIn.piece()) : slot));
        return new Plan(
                home, List.copyOf(fragments.values()), text.isReshaped(), computedKinds(rows), List.copyOf(notes));
    }

    private Optional<Plan> stream(Rows rows) {
        // The type of a column can depend on a parameter's value.
        boolean fixedTypes = Trees.queries(rows).stream()
                .flatMap(query -> query.fields().stream())
                .noneMatch(field -> hasParameter(field.value()));
        for (Server server : fixedTypes
                ? Estimates.tables(rows).stream().map(Table::server).distinct().toList()
                : List.<Server>of()) {
            Target target = target(server);
            if (obstacle(target, rows) == null) {
                Plan plan = new Plan(
                        null, List.of(Fragments.whole(rows, target, binding.home())), true, Set.of(), List.of());
                // Two readings of home tables would see two snapshots, with no later statement to check them.
                return Optional.of(plan)
                        .filter(whole -> whole.prerequisites().stream()
                                        .filter(slot -> slot instanceof Lookup lookup && lookup.changed() != null)
                                        .count()
                                <= 1);
            }
        }
        return Optional.empty();
    }

    private Set<Kind> computedKinds(Rows rows) {
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        for (Rows query : Trees.queries(rows)) {
            List<Scalar> uses = new ArrayList<>(query.scalars());
            query.fields().stream()
                    .map(Rows.Field::value)
                    .filter(value -> value.parts().isEmpty())
                    .forEach(uses::remove);
            uses.forEach(use -> Trees.walk(use, node -> {
                kinds.add(node.kind());
                return true;
            }));
        }
        // Only functions that build JSON tell it from the same text.
        if (kinds.contains(Kind.JSON)
                && binding.source().tokens().stream()
                        .noneMatch(token -> token.key().matches("json_(array|object|set|insert|replace).*"))) {
            kinds.remove(Kind.JSON);
        }
        return kinds;
    }

    private static boolean hasParameter(Scalar value) {
        return value instanceof Scalar.Argument
                || (value.kind() != Kind.BOOLEAN && value.parts().stream().anyMatch(Splitter::hasParameter));
    }

    /** @param inherited conditions on the query's result, which the home applies too */
    void split(Rows rows, List<Scalar> inherited, Demand demand) {
        if (!done.add(rows)) {
            return;
        }
        List<Scalar> passed = rows.ordering().isPaged() || rows.ordering().lock() != null ? List.of() : inherited;
        if (rows instanceof Rows.Block block) {
            BlockSplitter.split(this, block, below(block, passed), demand);
            return;
        }
        Rows.SetOperation set = (Rows.SetOperation) rows;
        boolean concatenates = set.all() && set.operator().equals("union");
        if ((!concatenates || set.ordering().isPaged()) && sendWhole(set)) {
            return;
        }
        Demand each = !set.all()
                        || (concatenates
                                && demand != Demand.EVERY_ROW
                                && !set.ordering().isPaged())
                ? Demand.DISTINCT_ROWS
                : Demand.EVERY_ROW;
        // EXCEPT can be regrouped only from the left. Trying only the longest run keeps planning linear.
        int run = (int) set.operands().stream()
                .takeWhile(operand -> soleServer(Relation.over(operand)).isPresent()
                        && Estimates.tables(operand)
                                .get(0)
                                .server()
                                .equals(Estimates.tables(set.operands().get(0))
                                        .get(0)
                                        .server()))
                .count();
        int sent = !concatenates && run > 1 && run < set.operands().size() && sendWhole(set.part(0, run)) ? run : 0;
        for (Rows operand : set.operands().subList(sent, set.operands().size())) {
            split(operand, passed.stream().filter(test -> fits(test, operand)).toList(), each);
        }
        Trees.subqueries(set.scalars()).forEach(subquery -> split(subquery.rows(), List.of(), Demand.EVERY_ROW));
    }

    /** Whether the columns that a condition names have the same meaning in this query. */
    private boolean fits(Scalar test, Rows rows) {
        return !binding.isOpenEnded(rows)
                && Trees.find(List.of(test), Scalar.ResultRef.class).stream().allMatch(column -> {
                    SqlType own = column.index() < 0
                            ? SqlType.OTHER
                            : rows.fields().get(column.index()).value().type();
                    return (own.kind().isExactNumber() && column.kind().isExactNumber())
                            || (own.kind().hasEquality()
                                    && own.kind() == column.kind()
                                    && Objects.equals(
                                            own.collation(), column.type().collation()));
                });
    }

    /** The conditions on a block's result that can as well be applied to its input. */
    private List<Restriction> below(Rows.Block block, List<Scalar> inherited) {
        boolean transparent = block.unusual().isEmpty()
                && Trees.find(block.results(), Scalar.Window.class).isEmpty()
                && block.results().stream()
                        .flatMap(result -> Trees.nodes(result).stream())
                        .noneMatch(
                                node -> node instanceof Scalar.HomeOnly odd && odd.volatility() == Volatility.UNKNOWN);
        Predicate<Scalar> passesThrough = value -> value instanceof Scalar.ColumnRef
                && (block.grouping() == null || block.grouping().keys().contains(value));
        return inherited.stream()
                .filter(test -> transparent && fits(test, block))
                .filter(test -> Trees.find(List.of(test), Scalar.ResultRef.class).stream()
                        .allMatch(column -> passesThrough.test(
                                block.fields().get(column.index()).value())))
                .map(test -> Trees.substitute(
                        test,
                        leaf -> leaf instanceof Scalar.ResultRef column
                                ? block.fields().get(column.index()).value()
                                : leaf))
                .map(Restriction::implied)
                .toList();
    }

    private boolean sendWhole(Rows.SetOperation set) {
        Relation result = Relation.over(set);
        Piece piece = mayReshape() && !binding.isOpenEnded(set)
                ? soleServer(result).map(target -> new Piece(target, result)).orElse(null)
                : null;
        if (piece == null) {
            return false;
        }
        for (int i = 0; i < set.fields().size(); i++) {
            String name = set.fields().get(i).name();
            piece.outputs.put(
                    result.column(i), name == null || piece.outputs.containsValue(name) ? "fed_c" + (i + 1) : name);
        }
        String obstacle = obstacle(piece.target, piece.query());
        if (obstacle == null) {
            text.reshape(set.span(), Sql.format("SELECT * FROM {0} " + text.freshName(), add(piece)));
        } else {
            note(set.operator().toUpperCase(Locale.ROOT) + " is done at home: " + obstacle + ".");
        }
        return obstacle == null;
    }

    void protect(Rows list) {
        if (protectedLists.add(list)) {
            NullAwareIn.protect(list, binding, text, this::protect);
        }
    }

    /** Adds a piece to the plan, and returns what stands in for it. */
    Sql add(Piece piece) {
        pieces.add(piece);
        return Sql.slot(new Placeholder(piece));
    }

    /** The server of the input's foreign tables, if they all share one. */
    Optional<Target> soleServer(Input input) {
        Set<Server> all = input.relations().stream()
                .flatMap(relation -> servers.computeIfAbsent(relation, Splitter::serversOf).stream())
                .collect(Collectors.toSet());
        return all.size() == 1 ? Optional.of(target(all.iterator().next())) : Optional.empty();
    }

    private static Set<Server> serversOf(Relation relation) {
        if (relation.origin() instanceof Relation.Derived derived) {
            return Estimates.tables(derived.rows()).stream().map(Table::server).collect(Collectors.toSet());
        }
        return relation.origin() instanceof Relation.Foreign foreign
                ? Set.of(foreign.table().server())
                : Set.of();
    }

    /** Why the server cannot be sent this query; null if it can. */
    @Nullable
    String obstacle(Target target, Rows rows) {
        try {
            new QueryWriter(target).fragment(rows);
            return null;
        } catch (NotPushable e) {
            return e.reason();
        }
    }

    public Target target(Server server) {
        return new Target(
                server,
                binding.facts(),
                binding.arguments(),
                evaluated -> options.lookups()
                        ? Optional.of(lookups.computeIfAbsent(evaluated, this::lookup))
                        : Optional.empty());
    }

    private Slot lookup(Scalar.Evaluated evaluated) {
        List<Relation.Origin> origins =
                Trees.relations(evaluated).stream().map(Relation::origin).toList();
        HomeDialect home = binding.home();
        Sql expression = evaluated.expression();
        UnaryOperator<Sql> changed = value -> Sql.format(
                "SELECT 1 FROM (SELECT 1 AS fed_one) fed_one WHERE NOT ({0})", home.notDistinct(expression, value));
        return new Lookup(
                Sql.format("SELECT {0}", home.transport(expression, evaluated.type())),
                evaluated.type(),
                binding.arguments().demandsOn(evaluated),
                origins.stream().anyMatch(Relation.Foreign.class::isInstance),
                origins.stream().anyMatch(Relation.Local.class::isInstance) ? changed : null);
    }

    void note(@Nullable Span span, String remark) {
        if (span != null) {
            String written = span.of(binding.source().text()).replaceAll("\\s+", " ");
            note((written.length() > 80 ? written.substring(0, 77) + "..." : written) + " " + remark + ".");
        }
    }

    void note(String remark) {
        notes.add(remark);
    }

    boolean mayPush() {
        return options.pushdown();
    }

    boolean mayReshape() {
        return options.reshaping();
    }

    Binding binding() {
        return binding;
    }

    HomeText text() {
        return text;
    }

    JoinKeys keys() {
        return keys;
    }
}
