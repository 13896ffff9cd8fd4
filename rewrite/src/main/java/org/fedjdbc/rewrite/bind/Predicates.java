package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Field;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.Constant;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Scalar.Subquery;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;

/** The meanings of logic, comparisons, IN and LIKE. */
final class Predicates {
    /** The reasons that mark a row and an array, which mean something only as operands here. */
    static final String ROW = "a row value stays at home";

    static final String ARRAY = "an array stays at home";

    private static final Pattern NOT_COMPOSITE = Pattern.compile(
            "(?i).*(]|zerofill)|(interval|time|timetz|inet|cidr|macaddr|xml|money|tsvector|bit|varbit|year|jsonb?|(int[48]|num|date|ts|tstz)range)\\b.*");

    private static final int MAX_REPEATED_NODES = 40;

    private final Binding binding;
    private final Coercions coercions;

    Predicates(Binding binding, Coercions coercions) {
        this.binding = binding;
        this.coercions = coercions;
    }

    Scalar logic(Op op, List<Scalar> operands) {
        List<Scalar> tests = operands.stream().map(coercions::condition).toList();
        // What is left of "? IS NULL OR a = ?" can use an index.
        Scalar neutral = new Constant(op == Op.AND, SqlType.BOOLEAN);
        List<Scalar> needed = op == Op.AND || op == Op.OR
                ? tests.stream().filter(test -> !neutral.equals(test)).toList()
                : tests;
        return new Call(op, needed.isEmpty() ? List.of(neutral) : needed, SqlType.BOOLEAN);
    }

    Scalar isNull(Scalar operand) {
        if (operand instanceof Constant || operand instanceof Scalar.Argument) {
            return new Constant(operand instanceof Constant constant && constant.value() == null, SqlType.BOOLEAN);
        }
        // A composite with some NULL fields passes neither IS NULL nor IS NOT NULL.
        boolean mayBeComposite = operand.kind() == Kind.OTHER
                && !NOT_COMPOSITE.matcher(operand.type().toString()).matches();
        return operand instanceof HomeOnly || mayBeComposite
                ? incomparable(List.of(operand))
                : Call.test(Op.IS_NULL, operand);
    }

    Scalar compare(Op op, Scalar left, Scalar right) {
        if (isRow(left) && isRow(right) && left.parts().size() == right.parts().size()) {
            return compareRows(op, left.parts(), right.parts());
        }
        return test(op, List.of(left, right));
    }

    private Scalar test(Op op, List<Scalar> written) {
        List<Scalar> operands = op == Op.NULLIF
                ? written
                : withoutZeroFill(withBitAsNumber(op.isOrdering() ? written : withEnumAsText(written)));
        return coercions
                .comparable(operands)
                .filter(converted -> !op.isOrdering() || converted.get(0).kind().hasOrder())
                .<Scalar>map(converted -> new Call(op, converted, SqlType.BOOLEAN))
                .orElseGet(() -> incomparable(written));
    }

    /** An enum equals a string just when its text does, although it sorts by position. */
    private List<Scalar> withEnumAsText(List<Scalar> operands) {
        List<Scalar> rest = operands.subList(1, operands.size());
        if (operands.get(0) instanceof Scalar.ColumnRef column
                && column.kind() == Kind.ENUM
                && column.type().collation() != null
                && rest.stream().allMatch(value -> value.isValue() && value.kind() == Kind.TEXT)) {
            Scalar text = coercions.retyped(column, SqlType.text(column.type().collation()));
            return Stream.concat(Stream.of(text), rest.stream()).toList();
        }
        return operands;
    }

    /** A bit compares with numbers as one. */
    private List<Scalar> withBitAsNumber(List<Scalar> operands) {
        List<Scalar> converted = operands.stream().map(coercions::bitAsNumber).toList();
        return converted.stream().allMatch(operand -> operand.kind() == Kind.INTEGER || operand.kind() == Kind.BOOLEAN)
                ? converted
                : operands;
    }

    /** Only the home computes with a zero-filled column, whose zeros may show in the result. They do not in a comparison. */
    private List<Scalar> withoutZeroFill(List<Scalar> operands) {
        return operands.stream()
                .map(operand -> {
                    if (operand instanceof Scalar.ColumnRef column
                            && column.index() >= 0
                            && column.relation().origin() instanceof Relation.Foreign foreign) {
                        SqlType declared =
                                foreign.table().fields().get(column.index()).type();
                        return declared.isZeroFilled() ? coercions.retyped(column, declared.spelled(null)) : operand;
                    }
                    return operand;
                })
                .toList();
    }

    private Scalar compareRows(Op op, List<Scalar> left, List<Scalar> right) {
        if (!op.isOrdering()) {
            List<Scalar> pairs = IntStream.range(0, left.size())
                    .mapToObj(i -> compare(op, left.get(i), right.get(i)))
                    .toList();
            return logic(op == Op.NOT_EQUAL ? Op.OR : Op.AND, pairs);
        }
        if (left.size() == 1) {
            return compare(op, left.get(0), right.get(0));
        }
        if (left.size() > 8 || !isRepeatable(left.get(0)) || !isRepeatable(right.get(0))) {
            return incomparable(Stream.concat(left.stream(), right.stream()).toList());
        }
        Op strict = op == Op.LESS || op == Op.LESS_OR_EQUAL ? Op.LESS : Op.GREATER;
        Scalar rest = compareRows(op, left.subList(1, left.size()), right.subList(1, right.size()));
        return logic(
                Op.OR,
                List.of(
                        compare(strict, left.get(0), right.get(0)),
                        logic(Op.AND, List.of(compare(Op.EQUAL, left.get(0), right.get(0)), rest))));
    }

    Scalar between(List<Scalar> operands) {
        Scalar subject = operands.get(0);

        if (!isRepeatable(subject)
                || (binding.home().has(Trait.BETWEEN_HAS_ONE_TYPE)
                        && (coercions.comparable(operands).isEmpty()
                                || (subject.isValue()
                                        && operands.get(1).kind()
                                                != operands.get(2).kind())))) {
            return incomparable(operands);
        }
        return logic(
                Op.AND,
                List.of(
                        compare(Op.GREATER_OR_EQUAL, subject, operands.get(1)),
                        compare(Op.LESS_OR_EQUAL, subject, operands.get(2))));
    }

    Scalar in(List<Scalar> operands) {
        Scalar subject = operands.get(0);
        if (!isRow(subject)) {
            return test(Op.IN, operands);
        }
        return isRepeatable(subject)
                ? logic(
                        Op.OR,
                        operands.stream()
                                .skip(1)
                                .map(row -> compare(Op.EQUAL, subject, row))
                                .toList())
                : incomparable(operands);
    }

    Scalar inArray(Scalar subject, Scalar array) {
        if (array instanceof HomeOnly list
                && list.reason().equals(ARRAY)
                && list.parts().stream()
                        .allMatch(element -> element.kind() != Kind.TEXT || subject.kind() == Kind.TEXT)) {
            return test(
                    Op.IN,
                    Stream.concat(Stream.of(subject), list.parts().stream()).toList());
        }
        Kind kind = subject.kind();
        Predicate<Object> fits = list -> ((List<?>) list)
                .stream()
                        .allMatch(element -> element == null
                                || (Values.convert(element, kind).isPresent()
                                        && (element instanceof String) == kind.isText()));
        return array.kind() == Kind.LIST
                        && kind.hasEquality()
                        && kind != Kind.CHAR
                        && binding.arguments().test(array, fits)
                ? Call.test(Op.IN_LIST, subject, array)
                : incomparable(List.of(subject, array));
    }

    Scalar inQuery(Scalar subject, Subquery set) {
        List<Scalar> wanted = isRow(subject) ? subject.parts() : List.of(subject);
        List<Field> fields = set.query().fields();
        List<Scalar> converted = new ArrayList<>();
        for (int i = 0;
                i < wanted.size()
                        && wanted.size() == fields.size()
                        && !set.query().openEnded();
                i++) {
            Scalar field = new Scalar.ResultRef(i, fields.get(i).value().type());
            coercions
                    .comparable(List.of(wanted.get(i), field))
                    .filter(pair -> pair.get(1) == field)
                    .ifPresent(pair -> converted.add(pair.get(0)));
        }
        return converted.size() == wanted.size()
                ? new Subquery(Subquery.Form.IN, converted, set.query(), SqlType.BOOLEAN)
                : incomparable(List.of(subject, set));
    }

    Scalar like(Op op, List<Scalar> operands) {
        Scalar subject = operands.get(0);
        Scalar pattern = coercions.evaluated(operands.get(1));
        String escape = binding.home().has(Trait.LIKE_ESCAPES_WITH_BACKSLASH) ? "\\" : "";
        if (operands.size() == 3) {
            escape = operands.get(2) instanceof Constant constant
                            && constant.value() instanceof String given
                            && given.matches("[!-$&-/:-@\\\\^|~]?")
                    ? given
                    : null;
        }
        boolean text = subject.kind() == Kind.TEXT
                || (subject.kind() == Kind.CHAR && !binding.home().has(Trait.PADDED_CHAR));
        if (escape == null
                || !text
                || pattern.kind() != Kind.TEXT
                || !pattern.isValue()
                || !Trees.relations(pattern).isEmpty()) {
            return incomparable(operands);
        }
        // Without a backslash in it, a pattern that has no escape character means the same under the usual one.
        Pattern sound =
                Pattern.compile(escape.isEmpty() ? "[^\\\\]*+" : "(?s)(?:[^\\%1$s]|\\%1$s.)*+".formatted(escape));
        Scalar converted = coercions.convert(
                pattern, SqlType.text(requireNonNull(subject.type().collation())));
        if (converted == null
                || !binding.arguments()
                        .test(
                                converted,
                                value -> sound.matcher(value.toString()).matches())) {
            return incomparable(operands);
        }

        return escape.isEmpty() || escape.equals("\\")
                ? Call.test(op, subject, converted)
                : Call.test(op, subject, converted, operands.get(2));
    }

    /** Whether an operand may be written twice without making a tree, or its evaluation, much larger. */
    static boolean isRepeatable(Scalar operand) {
        int[] budget = {MAX_REPEATED_NODES};
        Trees.walk(operand, node -> --budget[0] > 0);
        return budget[0] > 0;
    }

    private boolean isRow(Scalar scalar) {
        return binding.home().has(Trait.STANDARD_ROWS)
                && scalar instanceof HomeOnly row
                && row.reason().equals(ROW);
    }

    private static Scalar incomparable(List<Scalar> operands) {
        String reason = operands.stream()
                .flatMap(operand -> operand instanceof HomeOnly odd ? Stream.of(odd.reason()) : Stream.empty())
                .findFirst()
                .orElseGet(() -> "only the home compares "
                        + operands.stream()
                                .map(operand -> operand.type().toString())
                                .distinct()
                                .limit(3)
                                .collect(joining(" with "))
                        + " in this way");
        return new HomeOnly(reason, Volatility.STABLE, operands);
    }
}
