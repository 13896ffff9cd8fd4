package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.fedjdbc.catalog.Name;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.AsOf;
import org.fedjdbc.rewrite.logical.Condition;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Join;
import org.fedjdbc.rewrite.logical.Lists;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Relation.Attribute;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Flashback;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Binds FROM clauses. */
final class FromBinder {
    /** @param columns what bare names and a bare star see */
    record Visible(FromNode input, List<Field> columns) {}

    private final Binding binding;
    private final HomeDialect home;
    private final QueryBinder queries;
    private final ExpressionBinder expressions;
    private final NameResolver names;

    FromBinder(Binding binding, QueryBinder queries, ExpressionBinder expressions) {
        this.binding = binding;
        this.home = binding.home();
        this.queries = queries;
        this.expressions = expressions;
        this.names = new NameResolver(binding);
    }

    Visible bind(List<From> items, Scope outer) {
        Visible all = bind(items.get(0), outer, outer);
        for (From item : items.subList(1, items.size())) {
            Visible next = bind(item, outer, beside(all, outer));
            all = new Visible(
                    new Join(From.JoinType.INNER, all.input(), next.input(), List.of(), null),
                    Lists.concat(all.columns(), next.columns()));
        }
        return all;
    }

    private static Scope beside(Visible left, Scope outer) {
        return outer.nest(left.input().relations(), left.columns());
    }

    /** @param lateral adds the items to the left, which functions and LATERAL subqueries can see */
    private Visible bind(From from, Scope outer, Scope lateral) {
        if (from instanceof From.Grouped grouped) {
            return bind(grouped.inner(), outer, lateral);
        }
        if (from instanceof From.Join join) {
            Visible left = bind(join.left(), outer, lateral);
            return join(join, left, bind(join.right(), outer, beside(left, lateral)), outer, lateral);
        }
        Relation relation;
        if (from instanceof From.Table table) {
            relation = table(table, outer);
        } else if (from instanceof From.Derived derived) {
            // DuckDB needs no LATERAL keyword.
            boolean isLateral =
                    binding.source().text().charAt(derived.span().start()) != '(' || home.has(Trait.IMPLICIT_LATERAL);
            relation = derived(
                    queries.bind(derived.query(), isLateral ? lateral : outer),
                    false,
                    List.of(),
                    derived.alias(),
                    null,
                    from);
        } else {
            From.TableFunction function = (From.TableFunction) from;
            relation = unknown(List.of(expressions.bind(function.call(), lateral)), function.alias(), null, from);
        }
        return new Visible(FromNode.of(relation), NameResolver.fields(relation));
    }

    private Relation table(From.Table table, Scope scope) {
        Name name = table.name().get(table.name().size() - 1);
        Scope.CommonTable common =
                table.name().size() == 1 ? scope.commonTables().get(home.foldTable(name)) : null;
        Optional<Table> foreign = binding.foreignAt(table.nameSpan());
        if (foreign.isPresent()) {
            List<Attribute> attributes = foreign.get().fields().stream()
                    .map(field ->
                            new Attribute(field.key(), field.type().isZeroFilled() ? SqlType.OTHER : field.type()))
                    .toList();
            Flashback flashback = table.flashback();
            Relation.Foreign origin =
                    new Relation.Foreign(foreign.get(), flashback == null ? null : asOf(flashback), table.only());
            return relation(origin, attributes, true, table.alias(), name, table);
        }
        if (common == null) {
            return binding.facts()
                    .homeTable(table.name())
                    .map(known -> relation(
                            known.plain() && table.plain() ? new Relation.Local() : new Relation.Unknown(List.of()),
                            known.columns(),
                            true,
                            table.alias(),
                            name,
                            table))
                    .orElseGet(() -> unknown(List.of(), table.alias(), name, table));
        }
        QueryNode rows = common.rows();
        if (rows == null || common.recursive()) {
            List<Scalar> body = rows == null
                    ? List.of()
                    : List.of(new Scalar.Subquery(Scalar.Subquery.Form.SCALAR, List.of(), rows, SqlType.OTHER));
            return unknown(body, table.alias(), name, table);
        }
        binding.noteReader(rows);
        return derived(rows, true, common.columns(), table.alias(), name, table);
    }

    private AsOf asOf(Flashback flashback) {
        List<Sql> words = flashback.moment().stream()
                .map(token -> switch (token.kind()) {
                    case PARAMETER -> moment(binding.source().parametersBefore(token.start()));
                    case STRING -> Sql.text("'" + token.text() + "'");
                    default -> Sql.text(token.text().toUpperCase(Locale.ROOT));
                })
                .toList();
        return new AsOf(flashback.scn(), Sql.join(" ", words));
    }

    private Sql moment(int parameter) {
        SqlType type = binding.arguments().type(parameter);
        if (type.is(Kind.OTHER) || type.is(Kind.LIST)) {
            throw Refusal.unsupported(
                    "Parameter %d stands in AS OF, and so must be set to a number, a string or a timestamp."
                            .formatted(parameter + 1));
        }
        return Sql.slot(type.is(Kind.NULL) ? new Slot.Value(null, type) : new Slot.Converted(parameter, type));
    }

    private Relation derived(
            QueryNode rows,
            boolean shared,
            List<Name> columns,
            From.@Nullable Alias alias,
            @Nullable Name name,
            From syntax) {
        boolean complete = !rows.openEnded();
        boolean renamed =
                !columns.isEmpty() || (alias != null && !alias.columns().isEmpty());
        List<Attribute> attributes =
                !complete && renamed ? List.of() : rename(Relation.over(rows).attributes(), columns);
        return relation(new Relation.Derived(rows, shared, renamed), attributes, complete, alias, name, syntax);
    }

    private Relation unknown(List<Scalar> arguments, From.@Nullable Alias alias, @Nullable Name name, From syntax) {
        return relation(new Relation.Unknown(arguments), List.of(), false, alias, name, syntax);
    }

    private Relation relation(
            Relation.Origin origin,
            List<Attribute> attributes,
            boolean complete,
            From.@Nullable Alias alias,
            @Nullable Name name,
            From syntax) {
        return alias == null
                ? new Relation(origin, attributes, complete, name, syntax)
                : new Relation(origin, rename(attributes, alias.columns()), complete, alias.name(), syntax);
    }

    private List<Attribute> rename(List<Attribute> attributes, List<Name> columns) {
        return IntStream.range(0, attributes.size())
                .mapToObj(i -> i < columns.size()
                        ? new Attribute(
                                home.fold(columns.get(i)), attributes.get(i).type())
                        : attributes.get(i))
                .toList();
    }

    private Visible join(From.Join join, Visible left, Visible right, Scope outer, Scope lateral) {
        List<Field> columns = Lists.concat(left.columns(), right.columns());
        List<Condition> on = new ArrayList<>();
        if (join.natural()) {
            InvisibleColumns.checkNaturalJoin(columns);
            binding.noteAllColumns(columns);
        }
        if (join.natural() && columns.stream().anyMatch(field -> field.name() == null)) {
            Scalar unknown = names.everything(columns);
            on.add(Condition.implied(unknown));
            columns = columns.stream()
                    .map(field -> new Field(field.name(), unknown))
                    .toList();
        } else if (join.natural() || !join.using().isEmpty()) {
            columns = joinByName(join, left.columns(), right.columns(), on);
        } else {
            Scope visible = home.has(Trait.IMPLICIT_LATERAL) ? lateral : outer;
            List<Condition> written = expressions.conditions(
                    join.on(),
                    visible.nest(
                            Lists.concat(left.input().relations(), right.input().relations()), columns));
            ZeroDateTests zeroDates = new ZeroDateTests(binding, null);
            on.addAll(
                    join.type() == From.JoinType.INNER
                            ? zeroDates.inOtherFilter(written)
                            : zeroDates.elsewhere(written));
        }
        return new Visible(new Join(join.type(), left.input(), right.input(), on, join), columns);
    }

    private List<Field> joinByName(From.Join join, List<Field> left, List<Field> right, List<Condition> on) {
        List<String> shared = join.natural()
                ? left.stream()
                        .map(field -> requireNonNull(field.name()))
                        .filter(name -> !NameResolver.matching(right, name).isEmpty())
                        .toList()
                : join.using().stream().map(home::fold).toList();
        Map<String, Field> merged = new LinkedHashMap<>();
        for (String name : shared) {
            Scalar first = side(left, name);
            Scalar second = side(right, name);
            Scalar equal = expressions.equality(first, second);
            on.add(Condition.implied(equal));
            boolean alike = equal instanceof Scalar.Call
                    && first.kind() == second.kind()
                    && join.type() != From.JoinType.FULL
                    && (first.kind().isText()
                            ? requireNonNull(first.type().collation()).exactEquality()
                            : first.type().equals(second.type()));
            merged.put(
                    name,
                    new Field(
                            name,
                            !alike
                                    ? names.uncertain(Volatility.STABLE, List.of(first, second))
                                    : join.type() == From.JoinType.RIGHT ? second : first));
        }
        return join.type() == From.JoinType.RIGHT && home.has(Trait.JOINS_IN_OUTER_ORDER)
                ? arrange(merged, right, left)
                : arrange(merged, left, right);
    }

    /** The columns of a join by name, in the order in which a star gives them. */
    private List<Field> arrange(Map<String, Field> merged, List<Field> first, List<Field> second) {
        Predicate<Field> own = field -> !merged.containsKey(field.name());
        List<Field> inPlace = first.stream()
                .map(field -> merged.getOrDefault(field.name(), field))
                .toList();
        List<Field> rest = second.stream().filter(own).toList();
        if (home.has(Trait.JOINS_IN_PLACE) && inPlace.containsAll(merged.values())) {
            return Lists.concat(inPlace, rest);
        }
        List<Field> front = new ArrayList<>(merged.values());
        if (home.has(Trait.JOINS_IN_OUTER_ORDER)) {
            front.sort(Comparator.comparingInt(inPlace::indexOf));
        }
        return Lists.concat(front, Lists.concat(first.stream().filter(own).toList(), rest));
    }

    private Scalar side(List<Field> columns, String name) {
        List<Scalar> matches = NameResolver.matching(columns, name);
        return matches.size() == 1
                ? matches.get(0)
                : names.everything(columns.stream()
                        .filter(field -> field.name() == null || name.equals(field.name()))
                        .toList());
    }
}
