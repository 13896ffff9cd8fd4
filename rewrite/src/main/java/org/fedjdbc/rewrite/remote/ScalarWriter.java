package org.fedjdbc.rewrite.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.dialect.Bounds;
import org.fedjdbc.rewrite.dialect.NotPushable;
import org.fedjdbc.rewrite.dialect.RemoteDialect;
import org.fedjdbc.rewrite.dialect.RemoteDialect.Ability;
import org.fedjdbc.rewrite.dialect.RemoteTable.RemoteColumn;
import org.fedjdbc.rewrite.logical.FromNode;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.QueryNode;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.ColumnRef;
import org.fedjdbc.rewrite.logical.SetOperation;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.sql.Slot;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Collation.Use;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** Writes expressions for a server, with their exact meaning or not at all. */
final class ScalarWriter implements Bounds {
    private static final Set<String> REPAIRS = Set.of("strip_zeros", "zero_date_as_null", "nonzero_as_true");

    private final Target target;
    private final RemoteDialect dialect;
    private final Names names;
    private final QueryWriter queries;
    private final OwnComparisons comparisons;

    ScalarWriter(Target target, Names names, QueryWriter queries) {
        this.target = target;
        this.dialect = target.dialect();
        this.names = names;
        this.queries = queries;
        this.comparisons = new OwnComparisons(target, names, this);
    }

    Sql write(Scalar scalar) {
        dialect.admitResult(scalar);
        return operand(scalar);
    }

    private Sql operand(Scalar scalar) {
        return isTest(scalar) ? dialect.asValue(spell(scalar)) : spell(scalar);
    }

    Sql condition(Scalar scalar) {
        return isTest(scalar) ? spell(scalar) : dialect.asCondition(spell(scalar));
    }

    private boolean isTest(Scalar scalar) {
        return (scalar instanceof Call call
                        ? call.op().isTest()
                        : scalar instanceof Scalar.Subquery subquery && subquery.form() != Scalar.Subquery.Form.SCALAR)
                && names.grouped(scalar).isEmpty();
    }

    @Override
    public boolean has(Scalar value, Predicate<Object> trait) {
        return target.arguments().test(value, trait);
    }

    private Sql spell(Scalar scalar) {
        Optional<Sql> grouped = names.grouped(scalar);
        if (grouped.isPresent()) {
            return grouped.get();
        } else if (scalar instanceof ColumnRef column) {
            return column(column);
        } else if (scalar instanceof Scalar.Evaluated evaluated) {
            return evaluated(evaluated);
        } else if (scalar.isValue()) {
            return value(scalar);
        } else if (scalar instanceof Call call) {
            return call(call);
        } else if (scalar instanceof Scalar.Subquery subquery) {
            return subquery(subquery);
        } else if (scalar instanceof Scalar.Window window) {
            dialect.admit(window, this);
            return queries.window(window);
        }
        throw new NotPushable(
                scalar instanceof Scalar.HomeOnly odd ? odd.reason() : "the aggregate belongs to another query");
    }

    /** The column, to compute with, but with no conversion. */
    Sql reference(ColumnRef column) {
        target.computeWith(column);
        return name(column);
    }

    Sql name(ColumnRef column) {
        NotPushable.unless(column.index() >= 0, "only the home knows that column");
        String alias = names.of(column.relation());
        return Sql.text(
                alias + "." + target.actual(column).map(RemoteColumn::name).orElse("c" + (column.index() + 1)));
    }

    private Sql column(ColumnRef column) {
        Sql reference = reference(column);
        if (!(column.relation().origin() instanceof Relation.Foreign)) {
            return reference;
        }
        NotPushable.unless(!isRepaired(column), "a column option changes the values as they are read");
        return dialect.column(reference, target.actual(column).orElseThrow(), column.type());
    }

    static boolean isRepaired(Scalar scalar) {
        return scalar instanceof ColumnRef column
                && column.relation().origin() instanceof Relation.Foreign foreign
                && REPAIRS.stream()
                        .anyMatch(option -> foreign.table()
                                .fields()
                                .get(column.index())
                                .declaration()
                                .options()
                                .flag(option)
                                .orElse(false));
    }

    private Sql value(Scalar value) {
        NotPushable.unless(value.kind() != Kind.LIST, "an array stays at home");
        dialect.admit(value, this);
        // Plain digits are safe as text, and let the server match one expression with another.
        if (value instanceof Scalar.Constant constant
                && constant.value() instanceof Long number
                && number > Long.MIN_VALUE) {
            return Sql.text(number < 0 ? "(" + number + ")" : number.toString());
        }
        return dialect.value(Sql.slot(slot(value)), value.type());
    }

    static Slot slot(Scalar value) {
        return slot(value, value.type());
    }

    static Slot slot(Scalar value, SqlType type) {
        return value instanceof Scalar.Argument argument
                ? new Slot.Converted(argument.index(), type)
                : new Slot.Value(((Scalar.Constant) value).value(), type);
    }

    private Sql evaluated(Scalar.Evaluated evaluated) {
        String reason = "it must be evaluated at home";
        try {
            if (target.arguments().demandsOn(evaluated).isEmpty() && mayMeet(evaluated, evaluated.original())) {
                return Sql.format("({0})", write(evaluated.original()));
            }
        } catch (NotPushable e) {
            reason = e.reason();
        }
        Optional<Slot> lookup = target.lookups().apply(evaluated);
        NotPushable.unless(lookup.isPresent(), reason);
        dialect.admit(evaluated, this);
        return dialect.value(Sql.slot(lookup.orElseThrow()), evaluated.type());
    }

    private boolean mayMeet(Scalar one, Scalar other) {
        return dialect.can(Ability.MIXED_TYPES) || (one.kind() == Kind.CHAR) == (other.kind() == Kind.CHAR);
    }

    /** Writes an expression so that it compares by its own collation, if it is text. */
    Sql collated(Scalar scalar, Use use) {
        NotPushable.unless(
                use == Use.ORDER ? scalar.kind().hasOrder() : scalar.kind().hasEquality(),
                "values of type " + scalar.type() + " are compared only at home");
        dialect.admitCompared(scalar);
        return collate(scalar, write(scalar), use, true);
    }

    private Sql collate(Scalar scalar, Sql written, Use use, boolean amongItsLike) {
        Collation collation = scalar.type().collation();
        if (collation == null) {
            return written;
        }
        RemoteColumn plain = amongItsLike && names.grouped(scalar).isEmpty()
                ? target.actual(scalar).orElse(null)
                : null;
        return dialect.collate(written, collation, use, plain);
    }

    /** The same for something that the server sorts, which it may do by a prefix. */
    Sql sorted(Scalar scalar, Use use) {
        NotPushable.unless(
                !(scalar.kind().isText() || scalar.kind() == Kind.BYTES)
                        || dialect.maxSortedLength() == Integer.MAX_VALUE
                        || maxLength(scalar) <= dialect.maxSortedLength(),
                "the server sorts only the start of long strings");
        return collated(scalar, use);
    }

    @Override
    public long maxLength(Scalar scalar) {
        int declared = scalar.type().size();
        if (scalar instanceof ColumnRef column && column.relation().origin() instanceof Relation.Derived derived) {
            return length(derived.query(), column.index());
        } else if (scalar instanceof Scalar.Constant constant) {
            return String.valueOf(constant.value()).length();
        } else if (scalar instanceof Scalar.Aggregate
                || scalar instanceof Scalar.Window
                || (scalar instanceof Call call && call.op() != Op.REPLACE)) {
            return scalar.parts().stream()
                    .filter(part -> part.kind().isText() || part.kind() == Kind.BYTES)
                    .mapToLong(this::maxLength)
                    .sum();
        }
        int size = target.actual(scalar)
                .map(column -> column.type().is(Kind.ENUM) ? 255 : column.type().size())
                .filter(known -> known != SqlType.ANY)
                .orElse(declared);
        return size == SqlType.ANY ? Integer.MAX_VALUE : size;
    }

    private long length(QueryNode rows, int field) {
        return rows instanceof SetOperation set
                ? set.operands().stream()
                        .mapToLong(operand -> length(operand, field))
                        .max()
                        .orElseThrow()
                : maxLength(rows.fields().get(field).value());
    }

    private Sql call(Call call) {
        Op op = call.op();
        op.routine()
                .filter(routine -> target.server().pushdownList() != null)
                .ifPresent(routine -> target.permit(routine, signature(call)));
        if (!dialect.can(Ability.QUERIES) && op != Op.AND && op != Op.OR && op != Op.NOT) {
            NotPushable.unless(
                    call.parts().stream().anyMatch(ColumnRef.class::isInstance),
                    "this server is sent only tests of a column");
        }
        if (op != Op.LOOSELY_IN) {
            dialect.admit(call, this);
        }
        if (op.isComparison() || op == Op.IN || op == Op.LIKE) {
            Optional<Sql> own = comparisons.exact(call);
            if (own.isPresent()) {
                return own.get();
            }
        }

        return switch (op) {
            case AND, OR, NOT, IS_TRUE ->
                dialect.call(call, call.parts().stream().map(this::condition).toList());
            case CASE ->
                dialect.call(
                        call,
                        IntStream.range(0, call.parts().size())
                                .mapToObj(
                                        i -> i % 2 == 0 && i + 1 < call.parts().size()
                                                ? condition(call.part(i))
                                                : operand(call.part(i)))
                                .toList());
            case IN_LIST -> inList(call);
            case LOOSELY_IN ->
                comparisons
                        .loose(new Call(Op.IN, call.parts(), call.type()))
                        .orElseThrow(() -> new NotPushable("it is not known how this server compares text"));
            case EQUAL, IN, LIKE -> {
                Optional<Sql> hint = comparisons.loose(call);
                Sql exact = test(call, compared(call.parts(), Use.EQUALITY));
                yield hint.map(indexed -> Sql.format("({0} AND {1})", indexed, exact))
                        .orElse(exact);
            }
            case NOT_EQUAL, NOT_DISTINCT, NULLIF, REPLACE, POSITION ->
                dialect.call(call, compared(call.parts(), Use.EQUALITY));
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> {
                Sql exact = dialect.call(call, compared(call.parts(), Use.ORDER));
                yield comparisons
                        .range(call)
                        .map(hint -> Sql.format("({0} AND {1})", exact, hint))
                        .orElse(exact);
            }
            case UPPER, LOWER, ILIKE -> dialect.call(call, compared(call.parts(), Use.CASE));
            case IS_NULL -> dialect.call(call, List.of(nullness(call.part(0))));
            default ->
                dialect.call(call, call.parts().stream().map(this::operand).toList());
        };
    }

    private static List<String> signature(Call call) {
        boolean binary = call.type().is(Kind.BOOLEAN) || call.op() == Op.CONCAT;
        List<String> types = call.parts().stream()
                .limit(binary ? 2 : Long.MAX_VALUE)
                .map(part -> part.type().standardName())
                .toList();
        if (call.op() == Op.IN_LIST) {
            return List.of(types.get(0), types.get(0));
        }
        return call.op().routine().orElse("").matches("extract|date_trunc") ? List.of("text", types.get(0)) : types;
    }

    /** Whether a column is NULL does not depend on its type. */
    Sql nullness(Scalar scalar) {
        return isBare(scalar) ? reference((ColumnRef) scalar) : operand(scalar);
    }

    Sql counted(Scalar scalar) {
        return isBare(scalar)
                ? dialect.counted(
                        reference((ColumnRef) scalar), target.actual(scalar).orElseThrow())
                : write(scalar);
    }

    private boolean isBare(Scalar scalar) {
        return target.actual(scalar).isPresent()
                && names.grouped(scalar).isEmpty()
                && !isRepaired(scalar)
                && (scalar.kind() != Kind.OTHER || dialect.can(Ability.QUERIES));
    }

    private List<Sql> compared(List<Scalar> operands, Use use) {
        List<Scalar> columns =
                operands.stream().filter(operand -> !operand.isValue()).toList();
        boolean alike = columns.size() == 1
                || columns.stream()
                                .map(column -> target.actual(column)
                                        .map(actual -> actual.type().collation()))
                                .distinct()
                                .count()
                        == 1;
        List<Sql> written = new ArrayList<>();
        for (Scalar operand : operands) {
            // A bound value takes the collation of what it meets.
            boolean bound = operand instanceof Scalar.Constant || operand instanceof Scalar.Argument;
            written.add(
                    bound && !(columns.isEmpty() && written.isEmpty())
                            ? operand(operand)
                            : collate(operand, operand(operand), use, alike));
        }
        return written;
    }

    private Sql test(Call call, List<Sql> operands) {
        List<Scalar> list = call.parts().subList(1, call.parts().size());
        if (call.op() != Op.IN
                || list.size() < 2
                || (call.part(0).kind().isText() && !dialect.can(Ability.MIXED_TYPES))
                || !list.stream()
                        .allMatch(value -> value instanceof Scalar.Constant || value instanceof Scalar.Argument)) {
            return dialect.call(call, operands);
        }

        Set<Kind> kinds = list.stream().map(Scalar::kind).collect(Collectors.toSet());
        if (kinds.size() > 1 && !kinds.stream().allMatch(Kind::isExactNumber)) {
            return dialect.call(call, operands);
        }
        SqlType type = kinds.size() > 1 ? SqlType.NUMERIC : list.get(0).type();
        return dialect.in(operands.get(0), list.stream().map(ScalarWriter::slot).toList(), type);
    }

    private Sql inList(Call call) {
        Scalar subject = call.part(0);
        Function<List<?>, Sql> spelling = queries.deferredIn(subject, true);
        return Sql.slot(new Slot.PerList(((Scalar.Argument) call.part(1)).index(), spelling));
    }

    private Sql subquery(Scalar.Subquery subquery) {
        admit(subquery);
        return switch (subquery.form()) {
            case EXISTS -> Sql.format("EXISTS ({0})", queries.existence(subquery.query()));
            case SCALAR -> {
                NotPushable.unless(subquery.kind().hasEquality(), "the subquery's type is known only at home");
                yield Sql.format("({0})", queries.subquery(subquery.query(), false));
            }
            case IN -> {
                Sql in = in(subquery);
                if (dialect.can(Ability.STANDARD_IN)) {
                    yield in;
                }
                // The second look for a NULL needs a derived table, which cannot be correlated.
                NotPushable.unless(
                        !Trees.isCorrelated(subquery.query()), "the server mistakes NULL in a correlated list");
                NotPushable.unless(subquery.parts().size() == 1, "the server mistakes NULL in a list of rows");
                yield Sql.format(
                        "({0} OR NULLIF((SELECT COUNT(*) > COUNT(c1) FROM {1}), 1))",
                        in, queries.from(FromNode.of(Relation.over(subquery.query()))));
            }
        };
    }

    private void admit(Scalar.Subquery subquery) {
        target.require(Ability.QUERIES, "subqueries");
        if (!dialect.can(Ability.ANY_SUBQUERY)) {
            NotPushable.unless(
                    subquery.parts().size() <= 1
                            && (!Trees.isCorrelated(subquery.query()) || Trees.isPlainSearch(subquery)),
                    "the server does not run every subquery of this kind");
        }
    }

    /** Right where it makes no difference whether the outcome is false or unknown. */
    Sql in(Scalar.Subquery subquery) {
        admit(subquery);
        subquery.parts()
                .forEach(part -> target.permit(
                        "=", List.of(part.type().standardName(), part.type().standardName())));
        NotPushable.unless(
                IntStream.range(0, subquery.parts().size())
                        .allMatch(i -> mayMeet(
                                subquery.parts().get(i),
                                subquery.query().fields().get(i).value())),
                "the server does not compare char with varchar as the home does");
        IntStream.range(0, subquery.parts().size())
                .forEach(i -> dialect.admitTogether(
                        List.of(
                                subquery.parts().get(i),
                                Relation.over(subquery.query()).column(i)),
                        this));
        List<Sql> wanted = subquery.parts().stream()
                .map(part -> collate(part, write(part), Use.EQUALITY, false))
                .toList();
        return Sql.format("(({0}) IN ({1}))", Sql.join(", ", wanted), queries.subquery(subquery.query(), true));
    }

    /** For a value that meets others of unknown origin, as in a set operation. */
    Sql explicitlyCollated(Scalar scalar) {
        NotPushable.unless(
                scalar.kind().hasEquality() || scalar.kind() == Kind.NULL,
                "values of type " + scalar.type() + " are compared only at home");
        return collate(scalar, write(scalar), Use.EQUALITY, false);
    }
}
