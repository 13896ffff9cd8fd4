package org.fedjdbc.rewrite.write;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.bind.Binding;
import org.fedjdbc.rewrite.bind.QueryBinder;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.HomeDialect.Trait;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteTable;
import org.fedjdbc.rewrite.logical.Aggregation;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Project;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.physical.Destination;
import org.fedjdbc.rewrite.physical.WritePlan;
import org.fedjdbc.rewrite.remote.QueryWriter;
import org.fedjdbc.rewrite.remote.Target;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.From;
import org.fedjdbc.rewrite.syntax.Query;
import org.fedjdbc.rewrite.syntax.QueryParser;
import org.fedjdbc.rewrite.syntax.Source;
import org.fedjdbc.rewrite.syntax.Write;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Plans the writes that need nothing of the home. Each method throws {@link NotPushable} for any other. */
final class DirectWrites {
    private final Destination destination;
    private final Binding binding;
    private final HomeDialect home;
    private final Target target;

    DirectWrites(Destination destination, Binding binding, Target target) {
        this.destination = destination;
        this.binding = binding;
        this.home = binding.home();
        this.target = target;
    }

    WritePlan values(
            Write.Insertion insertion, List<Integer> columns, QueryNode rows, WritePlan.@Nullable Readback readback) {
        Iterator<Scalar> cells = ((Project) rows).homeClauses().get(0).parts().iterator();
        List<Optional<Slot>> defaults = new ArrayList<>(Collections.nCopies(destination.width(), Optional.empty()));
        for (int column = 0; column < destination.width(); column++) {
            int position = columns.indexOf(column);
            if (position < 0
                    || insertion.rows().stream()
                            .anyMatch(row ->
                                    row.size() > position && row.get(position).isEmpty())) {
                int defaulted = column;
                defaults.set(column, declaredDefault(column).map(value -> assigned(value, defaulted)));
            }
        }
        List<List<Optional<Slot>>> table = new ArrayList<>();
        for (List<Optional<Expression>> written : insertion.rows()) {
            NotPushable.unless(written.size() == columns.size(), "the home must check the number of values");
            List<Optional<Slot>> row = new ArrayList<>(defaults);
            IntStream.range(0, columns.size())
                    .filter(i -> written.get(i).isPresent())
                    .forEach(i -> row.set(columns.get(i), Optional.of(assigned(cells.next(), columns.get(i)))));
            table.add(row);
        }
        return new WritePlan.Values(destination, table, readback);
    }

    private Optional<Scalar> declaredDefault(int column) {
        return Optional.ofNullable(destination.field(column).declaration().defaultValue())
                .map(text -> {
                    Source source = new Source("SELECT " + text, home.grammar());
                    Query query = QueryParser.parse(source)
                            .orElseThrow(() -> new NotPushable("the home computes the default"));
                    Scalar value = QueryBinder.bind(
                                    query, new Binding(source, home, binding.facts(), binding.arguments(), Map.of()))
                            .fields()
                            .get(0)
                            .value();
                    NotPushable.unless(value instanceof Scalar.Constant, "the home computes the default");
                    return value;
                });
    }

    /** Only conversions that every home makes without being asked. */
    private Slot assigned(Scalar value, int column) {
        NotPushable.unless(
                value instanceof Scalar.Constant || value instanceof Scalar.Argument, "the home computes the values");
        SqlType type = destination.field(column).type();
        Kind from = value.kind();
        Kind to = type.kind();
        boolean lenient = home.has(Trait.NUMERIC_BOOLEANS);
        boolean converts = from == Kind.NULL
                || (from == to && to.hasEquality())
                || switch (from) {
                    case INTEGER, DECIMAL -> to.isExactNumber() || to == Kind.DOUBLE;
                    case BOOLEAN -> lenient && to == Kind.INTEGER;
                    case TEXT ->
                        to == Kind.CHAR
                                || (lenient && to == Kind.ENUM)
                                || ((lenient || value instanceof Scalar.Constant)
                                        && (to.isCalendar() || to == Kind.UUID));
                    case DATE, TIMESTAMP -> to.isCalendar() || to == Kind.INSTANT;
                    default -> false;
                };
        boolean padded = String.valueOf(type.spelling()).regionMatches(true, 0, "binary", 0, 6);
        NotPushable.unless(
                converts && !padded && destination.outgoing(column).equals(type), "the home converts the values");
        Slot source = value instanceof Scalar.Argument argument
                ? new Slot.Converted(argument.index(), type)
                : new Slot.Value(((Scalar.Constant) value).value(), type);
        return new WritePlan.Assigned(source, destination, column);
    }

    /** The server's column must refuse and round just what the declared one would. */
    private void checkComputed(Scalar value, int column) {
        SqlType declared = destination.field(column).type();
        SqlType actual = destination.actual(column).type();
        SqlType type = value.type();
        boolean sameCapacity = actual.kind() == declared.kind()
                && actual.unsigned() == declared.unsigned()
                && actual.size() == declared.size()
                && actual.scale() == declared.scale();
        boolean holdsWholeNumbers =
                actual.kind().isExactNumber() && (actual.scale() >= 0 || actual.size() == SqlType.ANY);
        // Such a value already fits its declared type, and the server stores it whole or not at all.
        boolean fits = switch (declared.kind()) {
            case BOOLEAN -> holdsWholeNumbers;
            case INTEGER ->
                holdsWholeNumbers && !declared.unsigned() && !type.unsigned() && type.size() <= declared.size();
            case DATE -> actual.is(Kind.TIMESTAMP);
            default -> false;
        };
        boolean converts = type.is(Kind.NULL)
                || switch (declared.kind()) {
                    case DECIMAL ->
                        type.kind().isExactNumber() && (declared.scale() != SqlType.ANY || type.scale() == 0);
                    case TIMESTAMP, INSTANT ->
                        type.is(declared.kind()) && type.scale() != SqlType.ANY && type.scale() <= declared.scale();
                    case TEXT ->
                        type.is(Kind.TEXT)
                                && (declared.spelling() == null
                                        || declared.spelling().equalsIgnoreCase(actual.spelling()));
                    case BYTES, REAL -> false;
                    default -> type.is(declared.kind()) && declared.kind().hasEquality();
                };
        NotPushable.unless(
                (sameCapacity || fits) && converts && home.has(Trait.STRICT_ASSIGNMENT),
                "the home converts the values for column "
                        + destination.field(column).name());
        NotPushable.unless(
                !destination.field(column).declaration().notNull()
                        || !destination.actual(column).nullable(),
                "the server would not enforce NOT NULL");
    }

    WritePlan insert(List<Integer> columns, QueryNode rows) {
        NotPushable.unless(rows.fields().size() == columns.size(), "the home must check the number of values");
        NotPushable.unless(
                destination.allColumns().stream()
                        .allMatch(column -> columns.contains(column) || !destination.hasDeclaredDefault(column)),
                "the home supplies the defaults");
        for (int i = 0; i < columns.size(); i++) {
            Scalar value = rows.fields().get(i).value();
            checkComputed(value, columns.get(i));

            NotPushable.unless(value.kind() != Kind.NULL, "only the home knows the type of a bare NULL");
        }
        int identity = destination.identity().orElse(-1);
        NotPushable.unless(
                !columns.contains(identity) || isGivenKey(rows, columns.indexOf(identity)),
                "databases differ on whether NULL and 0 ask for a generated key");
        boolean generatesKeys = identity >= 0 && !columns.contains(identity);
        NotPushable.unless(
                !generatesKeys
                        || !home.has(Trait.NULL_GENERATES_KEY)
                        || destination.dialect().can(RemoteDialect.Ability.INSERT_RETURNING),
                "LAST_INSERT_ID() must learn the generated key");
        target.require(RemoteDialect.Ability.QUERIES, "INSERT with a query");
        NotPushable.unless(!destination.dialect().holdsFiles(), "files take only rows that are at hand");
        Sql query = new QueryWriter(target).unconverted(rows);
        return new WritePlan.Direct(
                destination,
                Sql.text("INSERT INTO " + destination.remote().name() + destination.names(columns) + " ")
                        .then(query),
                generatesKeys
                        || movesLastValue(
                                destination.allColumns().stream().filter(column -> !columns.contains(column))));
    }

    /** PostgreSQL's lastval() follows every sequence, where LAST_INSERT_ID() follows only the keys of new rows. */
    private boolean movesLastValue(Stream<Integer> defaulted) {
        return !home.has(Trait.NULL_GENERATES_KEY) && destination.drawsFor(defaulted);
    }

    /** Whether a column of the query never asks the home or the server to generate a key. */
    private boolean isGivenKey(QueryNode rows, int position) {
        if (rows instanceof Project block) {
            return block.joins().stream().allMatch(join -> join.type() == From.JoinType.INNER)
                    && isGivenKey(block.fields().get(position).value());
        }
        return ((SetOperation) rows).operands().stream().allMatch(operand -> isGivenKey(operand, position));
    }

    private boolean isGivenKey(Scalar value) {
        boolean zeroGenerates = home.has(Trait.ZERO_GENERATES_KEY);
        if (value instanceof Scalar.ColumnRef column) {
            return column.relation().origin() instanceof Relation.Foreign
                    && target.actual(column)
                            .filter(actual -> zeroGenerates
                                    ? actual.generation() == RemoteTable.Generation.IDENTITY
                                    : !actual.nullable())
                            .isPresent();
        } else if (value instanceof Scalar.Call call) {
            return call.op() == Op.ADD && call.parts().stream().allMatch(this::isGivenKey);
        }
        return value instanceof Scalar.Constant constant
                && constant.value() instanceof Number number
                && number.doubleValue() > 0;
    }

    /** @param assignments by column, with nothing for DEFAULT; none for a DELETE */
    WritePlan change(Project block, Relation changed, Map<Integer, Optional<Scalar>> assignments) {
        NotPushable.unless(!block.isOrdered(), "the home applies ORDER BY and LIMIT");
        NotPushable.unless(
                block.homeClauses().isEmpty()
                        && !block.has(Aggregation.class)
                        && block.joins().stream().allMatch(join -> join.type() == From.JoinType.INNER),
                "the home applies outer joins");
        boolean readsItself = Trees.relations(block).stream()
                .anyMatch(relation -> relation != changed
                        && relation.origin() instanceof Relation.Foreign other
                        && other.table() == destination.table());
        NotPushable.unless(
                !readsItself || destination.dialect().can(RemoteDialect.Ability.READ_CHANGED_TABLE),
                "the server cannot read the table that it is changing");
        QueryWriter writer = new QueryWriter(target);
        boolean queries = destination.dialect().can(RemoteDialect.Ability.QUERIES);
        NotPushable.unless(queries || block.relations().size() == 1, "this server is not sent joins");
        String alias = writer.declareChanged(
                changed,
                destination.dialect().can(RemoteDialect.Ability.READ_CHANGED_TABLE)
                        ? null
                        : destination.remote().name());
        List<Sql> others = block.relations().stream()
                .filter(relation -> relation != changed)
                .map(relation -> writer.from(FromNode.of(relation)))
                .toList();
        List<Sql> where = block.conditions().stream()
                .map(condition -> writer.condition(condition.test()))
                .toList();
        boolean joins = others.isEmpty() || destination.dialect().can(RemoteDialect.Ability.JOINED_CHANGES);
        Map<String, Sql> values = new LinkedHashMap<>();
        List<Integer> earlier = new ArrayList<>();
        assignments.forEach((column, written) -> {
            Scalar value = written.or(() -> declaredDefault(column)).orElse(null);
            Sql sql = Sql.text("DEFAULT");
            if (value instanceof Scalar.Constant || value instanceof Scalar.Argument) {
                sql = destination.dialect().cell(Sql.slot(assigned(value, column)), destination.actual(column));
            } else if (value != null) {
                checkComputed(value, column);
                // MySQL assigns from left to right, and the others all at once.
                NotPushable.unless(
                        Trees.freeColumns(value).stream()
                                .noneMatch(used -> used.relation() == changed && earlier.contains(used.index())),
                        "a value uses a column that is assigned before it");
                NotPushable.unless(
                        joins || List.of(changed).containsAll(Trees.freeRelations(value)),
                        "the server cannot assign from a joined table");
                sql = writer.value(value);
            }
            values.put(destination.actual(column).name(), sql);
            earlier.add(column);
        });
        Sql filter = new Sql.Builder().clause(" WHERE ", " AND ", where).build();
        Sql sql = destination
                .dialect()
                .change(destination.rows(), alias, values, joins ? others : List.of())
                .then(
                        joins
                                ? filter
                                : Sql.format(" WHERE EXISTS (SELECT 1 FROM {0}{1})", Sql.join(", ", others), filter));
        NotPushable.unless(
                sql.slots().size() <= destination.dialect().maxValues(),
                "it has too many values for one remote statement");
        return new WritePlan.Direct(
                destination,
                sql,
                movesLastValue(assignments.keySet().stream()
                        .filter(column -> Optional.empty().equals(assignments.get(column)))));
    }
}
