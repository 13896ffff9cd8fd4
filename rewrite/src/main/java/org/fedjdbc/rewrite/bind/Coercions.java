package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Relation;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Argument;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.Constant;
import org.fedjdbc.rewrite.logical.Scalar.Evaluated;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Trees;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.syntax.Expression;
import org.fedjdbc.rewrite.syntax.Span;
import org.fedjdbc.rewrite.syntax.Token;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** Gives values their types, and brings operands to one. A value is converted to a column's type, never the reverse. */
final class Coercions {
    private final Binding binding;
    private final HomeDialect home;

    Coercions(Binding binding) {
        this.binding = binding;
        this.home = binding.home();
    }

    Scalar literal(Expression.Literal literal) {
        Token token = literal.token();
        Constant constant;
        if (token.kind() == Token.Kind.STRING) {
            constant = new Constant(token.text(), home.computedText(token.text().length(), home.literalCollation()));
        } else if (token.kind() == Token.Kind.WORD) {
            constant = token.is("null")
                    ? new Constant(null, SqlType.NULL)
                    : new Constant(token.is("true"), SqlType.BOOLEAN);
        } else {
            // The homes differ on the type of a number with an exponent.
            constant = token.text().matches("[\\d.]{1,70}")
                    ? number((literal.negative() ? "-" : "") + token.text())
                    : null;
        }
        return constant != null && Values.isPortable(constant.value())
                ? constant
                : new HomeOnly("only the home can read this literal", Volatility.STABLE, List.of());
    }

    private static @Nullable Constant number(String digits) {
        BigDecimal number = new BigDecimal(digits);
        if (digits.contains(".")) {
            return new Constant(
                    number, SqlType.decimal(Math.max(number.precision(), number.scale() + 1), number.scale()));
        }
        int bits = number.abs().toBigInteger().bitLength();
        return bits < 64 ? new Constant(number.longValue(), bits < 32 ? SqlType.INTEGER : SqlType.BIGINT) : null;
    }

    Scalar parameter(int index) {
        SqlType type = binding.arguments().type(index);
        return switch (type.kind()) {
            case OTHER -> new HomeOnly("only the home can read this parameter", Volatility.STABLE, List.of());
            case NULL -> new Constant(null, type);
            case TEXT -> new Argument(index, type.collated(home.literalCollation()));
            default -> new Argument(index, type);
        };
    }

    /** MySQL's {@code bit(1)} is a byte in a string, and so has no kind of its own. Anything else stays as it is. */
    Scalar bitAsNumber(Scalar scalar) {
        return scalar instanceof Scalar.ColumnRef column
                        && home.has(Trait.BITS_ARE_NUMBERS)
                        && column.relation().origin() instanceof Relation.Foreign
                        && column.type().toString().matches("(?i)bit(\\(1\\))?")
                ? retyped(column, SqlType.integer(8))
                : scalar;
    }

    Scalar retyped(Scalar.ColumnRef column, SqlType type) {
        Scalar other = new Scalar.ColumnRef(column.relation(), column.index(), type);
        binding.spanOf(column).ifPresent(span -> binding.written(other, span));
        return other;
    }

    /** The expression where a truth value is wanted. */
    Scalar condition(Scalar written) {
        Scalar scalar = bitAsNumber(written);
        if (scalar.kind() == Kind.NULL) {
            return new Constant(null, SqlType.BOOLEAN);
        }
        if (scalar.kind() == Kind.BOOLEAN || scalar instanceof HomeOnly) {
            return scalar;
        }
        return home.has(Trait.NUMERIC_BOOLEANS) && scalar.kind() == Kind.INTEGER
                ? Call.test(Op.NOT_EQUAL, scalar, new Constant(0L, SqlType.INTEGER))
                : new HomeOnly("it is not a truth value", Volatility.STABLE, List.of(scalar));
    }

    /** The expression where a number is wanted. */
    Scalar number(Scalar scalar) {
        if (scalar.kind() != Kind.BOOLEAN || !home.has(Trait.NUMERIC_BOOLEANS)) {
            return scalar;
        }
        return scalar.isValue()
                ? requireNonNullElse(convert(scalar, SqlType.INTEGER), scalar)
                : new Call(Op.WIDEN, List.of(scalar), SqlType.INTEGER);
    }

    /** The operands of a comparison, converted so that any database compares them as the home does. */
    Optional<List<Scalar>> comparable(List<Scalar> written) {
        boolean numbers = written.stream().anyMatch(operand -> operand.kind().isExactNumber());
        boolean hasColumn = written.stream().anyMatch(operand -> !isClosed(operand));
        List<Scalar> operands = written.stream()
                .map(operand -> numbers ? number(operand) : operand)
                .map(operand -> hasColumn ? evaluated(operand) : operand)
                .toList();
        Scalar anchor = operands.stream()
                .filter(operand -> !operand.isValue())
                .findFirst()
                .or(() -> operands.stream()
                        .filter(operand -> operand.kind() != Kind.NULL)
                        .findFirst())
                .orElse(operands.get(0));
        boolean mixedValues = !hasColumn
                && operands.stream()
                        .anyMatch(operand -> operand.kind() != anchor.kind()
                                && operand.kind() != Kind.NULL
                                && !numbersOnly(operands));
        if (!anchor.kind().hasEquality() || mixedValues) {
            return Optional.empty();
        }
        List<Scalar> converted = new ArrayList<>();
        for (Scalar operand : operands) {
            Scalar next = isWeak(operand)
                    ? convert(operand, anchor.type())
                    : agrees(operand.type(), anchor.type()) ? operand : null;
            if (next == null) {
                return Optional.empty();
            }
            converted.add(next);
        }
        return Optional.of(converted);
    }

    private static boolean numbersOnly(List<Scalar> operands) {
        return operands.stream().allMatch(operand -> operand.kind().isExactNumber() || operand.kind() == Kind.NULL);
    }

    /** Whether it takes its type and collation from what it meets. */
    private static boolean isWeak(Scalar operand) {
        return operand.isValue()
                && !(operand instanceof Evaluated evaluated
                        && operand.kind().isText()
                        && !Trees.relations(evaluated.original()).isEmpty());
    }

    boolean agrees(SqlType one, SqlType other) {
        Kind first = one.kind();
        Kind second = other.kind();
        if (first.isText() && second.isText()) {
            return (first == second || !home.has(Trait.PADDED_CHAR))
                    && Objects.equals(one.collation(), other.collation());
        }
        return (first == second && first.hasEquality())
                || (first.isExactNumber() && second.isExactNumber())
                || (first.isCalendar() && second.isCalendar())
                || (first.isFloat() && second.isFloat());
    }

    /** A value as it is compared with a {@code target}; null if the homes might not agree on that. */
    @Nullable
    Scalar convert(Scalar value, SqlType target) {
        Kind from = value.kind();
        SqlType type = target.is(Kind.CHAR) && !home.has(Trait.PADDED_CHAR)
                ? SqlType.text(requireNonNull(target.collation()))
                : target;
        if (from == Kind.NULL) {
            return new Constant(null, type);
        }
        if (from.isExactNumber() && type.kind().isExactNumber()) {
            return value;
        }
        Predicate<Object> converts = given -> Values.convert(given, type.kind()).isPresent();
        if (value instanceof Evaluated evaluated) {
            if (from.isText() && type.kind().isText()) {
                return from == type.kind() || !home.has(Trait.PADDED_CHAR)
                        ? new Evaluated(evaluated.original(), evaluated.expression(), type)
                        : null;
            }
            return agrees(value.type(), type)
                    ? value
                    : convertAtHome(evaluated.original(), evaluated.expression(), value.type(), type);
        }

        if (binding.arguments().test(value, converts)) {
            return value instanceof Constant constant
                    ? new Constant(
                            constant.value() == null
                                    ? null
                                    : Values.convert(constant.value(), type.kind())
                                            .orElseThrow(),
                            loose(type))
                    : new Argument(((Argument) value).index(), loose(type));
        }
        if (from == Kind.TIMESTAMP
                && type.is(Kind.DATE)
                && binding.arguments().test(value, LocalDateTime.class::isInstance)) {
            return value;
        }
        return binding.spanOf(value)
                .map(span -> convertAtHome(value, Sql.copy(binding.source(), span), value.type(), type))
                .orElse(null);
    }

    /** A value is compared as it is, even if the column could not hold it. */
    private static SqlType loose(SqlType type) {
        return type.is(Kind.INTEGER) ? SqlType.BIGINT : SqlType.of(type.kind()).collated(type.collation());
    }

    private @Nullable Scalar convertAtHome(Scalar original, Sql text, SqlType from, SqlType to) {
        Scalar unspellable = new HomeOnly("only the home can convert it", Volatility.STABLE, List.of(original));
        return home.convertForComparison(text, from, to)
                .map(converted -> new Evaluated(unspellable, converted, loose(to)))
                .orElse(null);
    }

    /** Marks an expression that depends on no row as one that the home can evaluate first. */
    Scalar evaluated(Scalar operand) {
        Span span = binding.spanOf(operand).orElse(null);
        if (operand.isValue() || span == null || !isClosed(operand)) {
            return operand;
        }
        List<Relation.Origin> origins =
                Trees.relations(operand).stream().map(Relation::origin).toList();
        boolean foreign = origins.stream().anyMatch(Relation.Foreign.class::isInstance);
        if ((foreign && origins.stream().anyMatch(Relation.Local.class::isInstance))
                || origins.stream()
                        .anyMatch(origin -> origin instanceof Relation.Derived derived && derived.shared())) {
            return operand;
        }
        Sql text = Sql.copy(binding.source(), span);
        SqlType type = operand.type();
        if (operand instanceof HomeOnly && !foreign) {
            type = binding.facts()
                    .typeOf(text)
                    .filter(found -> origins.isEmpty() || !found.kind().isText())
                    .orElse(type);
        }
        boolean rounded = type.is(Kind.DECIMAL)
                && home.has(Trait.HIDDEN_DIGITS)
                && Trees.nodes(operand).stream()
                        .anyMatch(node -> node instanceof HomeOnly
                                || (node instanceof Scalar.Aggregate aggregate
                                        && aggregate.function() == Scalar.Aggregate.Function.AVG));
        boolean ambiguous = type.is(Kind.INSTANT) && home.has(Trait.LOCAL_INSTANTS);
        return type.kind().hasEquality() && !rounded && !ambiguous ? new Evaluated(operand, text, type) : operand;
    }

    private static boolean isClosed(Scalar scalar) {
        return scalar.isValue()
                || (!(scalar instanceof Scalar.ColumnRef || scalar instanceof Scalar.ResultRef)
                        && Trees.isPerRow(scalar)
                        && Trees.freeColumns(scalar).isEmpty()
                        && Trees.isStable(scalar));
    }

    /** The type of something that is one of these, as from CASE or UNION; OTHER if that is not sure. */
    SqlType commonType(List<Scalar> alternatives) {
        List<Scalar> typed =
                alternatives.stream().filter(each -> each.kind() != Kind.NULL).toList();
        if (typed.isEmpty()) {
            return SqlType.OTHER;
        }
        List<SqlType> types = typed.stream().map(Scalar::type).toList();
        SqlType first = typed.stream()
                .filter(each -> !each.isValue())
                .findFirst()
                .orElse(typed.get(0))
                .type();
        if (types.stream().allMatch(first::equals)) {
            return first;
        }
        if (types.stream().allMatch(type -> type.kind().isExactNumber() && !type.unsigned())) {
            return commonNumber(types);
        }
        if (types.stream()
                .allMatch(type -> type.is(Kind.TEXT) || (type.is(Kind.CHAR) && !home.has(Trait.PADDED_CHAR)))) {
            boolean agreed = typed.stream()
                    .allMatch(
                            each -> each.isValue() || Objects.equals(each.type().collation(), first.collation()));
            return agreed
                    ? home.computedText(widest(types, SqlType::size), requireNonNull(first.collation()))
                    : SqlType.OTHER;
        }
        boolean alike = types.stream().allMatch(type -> type.is(first.kind()))
                && !first.kind().isText()
                && !first.kind().isExactNumber();
        return alike && first.kind().hasOrder()
                ? SqlType.temporal(first.kind(), widest(types, SqlType::scale))
                : SqlType.OTHER;
    }

    private SqlType commonNumber(List<SqlType> types) {
        if (types.stream().allMatch(type -> type.is(Kind.INTEGER))) {
            return SqlType.integer(widest(types, SqlType::size));
        }
        int scale = widest(types, SqlType::scale);
        int whole = widest(types, SqlType::wholeDigits);
        if (home.has(Trait.SCALE_PER_VALUE) && types.stream().anyMatch(type -> type.scale() != scale)) {
            return SqlType.NUMERIC;
        }

        if (!home.arithmetic().canHold(whole + scale)) {
            return SqlType.OTHER;
        }
        return SqlType.decimal(whole == SqlType.ANY ? SqlType.ANY : whole + scale, scale);
    }

    static int widest(List<SqlType> types, ToIntFunction<SqlType> measure) {
        return types.stream()
                .mapToInt(measure)
                .reduce((a, b) -> a == SqlType.ANY || b == SqlType.ANY ? SqlType.ANY : Math.max(a, b))
                .orElseThrow();
    }
}
