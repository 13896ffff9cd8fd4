package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.HomeDialect.Trait;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.Constant;
import org.fedjdbc.rewrite.logical.Scalar.HomeOnly;
import org.fedjdbc.rewrite.logical.Volatility;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** The meanings of operators and scalar functions, by the names that the homes have in common. */
final class Functions {
    private static final Set<String> SYNTAX = Set.of("coalesce", "nullif", "greatest", "least", "trim", "array");

    /** The reason that marks an interval of whole days, which means something only as an operand here. */
    private static final String DAYS = "an interval stays at home";

    private final Binding binding;
    private final HomeDialect home;
    private final Coercions coercions;
    private final Predicates predicates;

    Functions(Binding binding, Coercions coercions, Predicates predicates) {
        this.binding = binding;
        this.home = binding.home();
        this.coercions = coercions;
        this.predicates = predicates;
    }

    /** Whether it looks like a function, but is not in the home's catalog of them. */
    static boolean isSyntax(String name) {
        return SYNTAX.contains(name);
    }

    /** Null if the name, or its use with such operands, has no sure meaning. */
    @Nullable
    Scalar apply(String name, List<Scalar> operands) {
        Scalar any = switch (name) {
            case "and", "or", "not" -> predicates.logic(Op.valueOf(name.toUpperCase(Locale.ROOT)), operands);
            case "between" -> predicates.between(operands);
            case "in" -> predicates.in(operands);
            case "like" -> operands.size() < 2 ? null : predicates.like(Op.LIKE, operands);
            case "ilike" -> operands.size() < 2 ? null : predicates.like(Op.ILIKE, operands);
            case "case" -> choice(operands);
            case "case of" -> choiceOf(operands);
            case "if" -> operands.size() == 3 ? choice(operands) : null;
            case "coalesce", "ifnull" -> coalesce(operands);
            case "concat" -> concat(operands);
            case "concat skipping nulls" ->
                concat(operands.stream().map(this::orEmpty).toList());
            case "substring", "substr" ->
                text(
                        Op.SUBSTRING,
                        operands,
                        operands.size() == 2
                                ? List.of(Values::isPositive)
                                : List.of(Values::isPositive, Values::isPositive));
            case "left", "right" ->
                text(Op.valueOf(name.toUpperCase(Locale.ROOT)), operands, List.of(Values::isPositive));
            case "trim", "ltrim", "rtrim", "upper", "lower" ->
                text(Op.valueOf(name.toUpperCase(Locale.ROOT)), operands, List.of());
            case "replace" ->
                operands.size() == 3 && textType(operands) != null
                        ? new Call(
                                Op.REPLACE,
                                operands,
                                SqlType.text(requireNonNull(
                                        coercions.commonType(operands).collation())))
                        : null;
            default -> null;
        };
        if (any != null || operands.isEmpty() || operands.size() > 2) {
            return any;
        }
        return operands.size() == 1 ? unary(name, operands.get(0)) : binary(name, operands.get(0), operands.get(1));
    }

    private @Nullable Scalar unary(String name, Scalar operand) {
        return switch (name) {
            case "is null" -> predicates.isNull(operand);
            case "is unknown" -> predicates.isNull(coercions.condition(operand));
            case "is true" -> predicates.logic(Op.IS_TRUE, List.of(operand));
            case "is false" -> predicates.logic(Op.IS_TRUE, List.of(predicates.logic(Op.NOT, List.of(operand))));
            case "prefix -" -> arithmetic(Op.MULTIPLY, new Constant(-1L, SqlType.integer(8)), operand);
            case "abs" ->
                operand.kind().isExactNumber() && !operand.type().unsigned()
                        ? new Call(
                                Op.ABS,
                                List.of(operand),
                                operand.kind() == Kind.INTEGER && home.has(Trait.WIDE_ARITHMETIC)
                                        ? SqlType.BIGINT
                                        : operand.type())
                        : null;
            case "ceil", "ceiling" -> rounded(Op.CEILING, List.of(operand), 0);
            case "floor" -> rounded(Op.FLOOR, List.of(operand), 0);
            case "round" -> rounded(Op.ROUND, List.of(operand), 0);
            case "char_length", "character_length" ->
                operand.kind().isText()
                        ? new Call(
                                Op.LENGTH,
                                List.of(operand),
                                home.has(Trait.NARROW_ARITHMETIC) ? SqlType.BIGINT : SqlType.INTEGER)
                        : null;
            case "date" -> toDate(operand);
            case "interval" -> days(operand, " days?");
            case "interval day" -> days(operand, "");
            default -> datePart(name.replaceFirst("^extract ", ""), operand);
        };
    }

    private @Nullable Scalar binary(String name, Scalar left, Scalar right) {
        return switch (name) {
            case "=" -> predicates.compare(Op.EQUAL, left, right);
            case "<>" -> predicates.compare(Op.NOT_EQUAL, left, right);
            case "<" -> predicates.compare(Op.LESS, left, right);
            case "<=" -> predicates.compare(Op.LESS_OR_EQUAL, left, right);
            case ">" -> predicates.compare(Op.GREATER, left, right);
            case ">=" -> predicates.compare(Op.GREATER_OR_EQUAL, left, right);
            case "<=>" -> predicates.compare(Op.NOT_DISTINCT, left, right);
            case "+" -> left.kind().isCalendar() ? addDays(left, right, 1) : arithmetic(Op.ADD, left, right);
            case "date_add" -> home.has(Trait.NUMERIC_BOOLEANS) ? addDays(left, right, 1) : null;
            case "date_sub" -> home.has(Trait.NUMERIC_BOOLEANS) ? addDays(left, right, -1) : null;
            case "strpos", "instr" -> position(left, right);
            case "position", "locate" -> position(right, left);
            case "-" ->
                !left.kind().isCalendar()
                        ? arithmetic(Op.SUBTRACT, left, right)
                        : right.kind() == Kind.DATE && !home.has(Trait.NUMERIC_BOOLEANS)
                                ? daysBetween(left, right)
                                : addDays(left, right, -1);
            case "*" -> arithmetic(Op.MULTIPLY, left, right);
            case "div" -> division(Op.QUOTIENT, left, right);
            case "%", "mod" -> division(Op.REMAINDER, left, right);
            case "datediff" -> daysBetween(left, right);
            case "nullif" -> nullIf(left, right);
            case "round" ->
                right instanceof Constant digits
                                && digits.value() instanceof Long count
                                && count >= 0
                                && count <= left.type().scale()
                        ? rounded(Op.ROUND, List.of(left, right), count.intValue())
                        : null;
            case "greatest", "least", "greatest of non-nulls", "least of non-nulls" -> extreme(name, left, right);
            case "date_trunc" ->
                left instanceof Constant unit
                                && right.kind() == Kind.TIMESTAMP
                                && String.valueOf(unit.value()).matches("(?i)year|month|day|hour")
                        ? new Call(
                                Op.valueOf("START_OF_"
                                        + String.valueOf(unit.value()).toUpperCase(Locale.ROOT)),
                                List.of(right),
                                SqlType.TIMESTAMP)
                        : null;
            default -> null;
        };
    }

    Scalar cast(Scalar operand, String type) {
        Scalar known = switch (type) {
            case "date" -> operand instanceof Constant ? constant(operand, SqlType.DATE) : toDate(operand);
            case "timestamp" -> constant(operand, SqlType.TIMESTAMP);
            case "uuid" -> constant(operand, SqlType.of(Kind.UUID));
            case "bigint", "int8", "signed" ->
                operand.kind() == Kind.INTEGER ? new Call(Op.WIDEN, List.of(operand), SqlType.BIGINT) : null;
            case "numeric", "decimal" ->
                operand.kind() == Kind.INTEGER && home.has(Trait.SCALE_PER_VALUE)
                        ? new Call(
                                Op.WIDEN,
                                List.of(operand),
                                SqlType.decimal(operand.type().wholeDigits(), 0))
                        : null;
            case "text" ->
                operand.kind() == Kind.INTEGER && !operand.isValue()
                        ? new Call(Op.DIGITS, List.of(operand), SqlType.text(home.literalCollation()))
                        : operand.kind() == Kind.TEXT && !operand.isValue()
                                ? new Call(
                                        Op.WIDEN,
                                        List.of(operand),
                                        SqlType.text(
                                                requireNonNull(operand.type().collation())))
                                : null;
            default -> null;
        };
        return known != null
                ? known
                : new HomeOnly("only the home can cast to " + type, Volatility.STABLE, List.of(operand));
    }

    /** A typed literal no longer adapts to what it meets, as a plain string does. */
    private @Nullable Scalar constant(Scalar operand, SqlType type) {
        return operand instanceof Constant text && text.value() instanceof String written
                ? Values.convert(written, type.kind())
                        .map(value -> new Constant(value, type))
                        .orElse(null)
                : null;
    }

    private @Nullable Scalar arithmetic(Op op, Scalar first, Scalar second) {
        List<Scalar> operands = List.of(coercions.number(first), coercions.number(second));
        List<SqlType> types = operands.stream().map(Scalar::type).toList();
        // DuckDB's doubles overflow to infinity.
        if (types.stream().anyMatch(type -> type.is(Kind.DOUBLE)) && !home.has(Trait.NARROW_ARITHMETIC)) {
            return types.stream()
                            .allMatch(
                                    type -> type.is(Kind.DOUBLE) || type.kind().isExactNumber())
                    ? new Call(op, operands, SqlType.DOUBLE)
                    : null;
        }
        if (!types.stream().allMatch(type -> type.kind().isExactNumber() && !type.unsigned())) {
            return null;
        }
        boolean narrow = home.has(Trait.NARROW_ARITHMETIC);
        if (types.stream().allMatch(type -> type.is(Kind.INTEGER))) {
            boolean unsure = narrow
                    && operands.stream()
                            .anyMatch(operand -> operand.type().size() < 32 && !(operand instanceof Constant));
            return unsure
                    ? null
                    : new Call(
                            op,
                            operands,
                            home.has(Trait.WIDE_ARITHMETIC) ? SqlType.BIGINT : coercions.commonType(operands));
        }
        int scale = Coercions.widest(types, SqlType::scale);
        int whole = Coercions.widest(types, SqlType::wholeDigits);
        if (op == Op.MULTIPLY) {
            scale = scale == SqlType.ANY
                    ? scale
                    : types.get(0).scale() + types.get(1).scale();
            whole = whole == SqlType.ANY
                    ? whole
                    : types.get(0).wholeDigits() + types.get(1).wholeDigits();
        }
        SqlType type =
                SqlType.decimal(whole == SqlType.ANY ? whole : whole + scale + (op == Op.MULTIPLY ? 0 : 1), scale);
        int limit = narrow ? 18 : 65;
        boolean fits =
                home.has(Trait.SCALE_PER_VALUE) || (type.size() != SqlType.ANY && type.size() <= limit && scale <= 30);
        return fits ? new Call(op, operands, type) : null;
    }

    /** The homes differ on a zero divisor, and on overflow when it is -1. */
    private @Nullable Scalar division(Op op, Scalar dividend, Scalar divisor) {
        boolean decimals =
                Stream.of(dividend, divisor).allMatch(operand -> operand.kind().isExactNumber())
                        && Stream.of(dividend, divisor).anyMatch(operand -> operand.kind() == Kind.DECIMAL);
        if (op == Op.QUOTIENT && decimals && home.has(Trait.SCALE_PER_VALUE)) {
            return new Call(Op.NUMERIC_QUOTIENT, List.of(dividend, divisor), SqlType.NUMERIC);
        }
        boolean whole = dividend.kind() == Kind.INTEGER
                && divisor.kind() == Kind.INTEGER
                && !dividend.type().unsigned();
        return whole
                        && !(divisor instanceof Scalar.Evaluated)
                        && binding.arguments().test(divisor, Values::isPositive)
                ? arithmetic(op, dividend, divisor)
                : null;
    }

    private static @Nullable Scalar rounded(Op op, List<Scalar> operands, int scale) {
        SqlType type = operands.get(0).type();
        return type.is(Kind.DECIMAL) && !type.unsigned()
                ? new Call(
                        op,
                        operands,
                        SqlType.decimal(
                                type.wholeDigits() == SqlType.ANY ? SqlType.ANY : type.wholeDigits() + 1 + scale,
                                scale))
                : null;
    }

    private @Nullable Scalar choice(List<Scalar> written) {
        IntPredicate isTest = i -> i % 2 == 0 && i + 1 < written.size();
        SqlType type = coercions.commonType(IntStream.range(0, written.size())
                .filter(isTest.negate())
                .mapToObj(written::get)
                .toList());
        List<Scalar> operands = IntStream.range(0, written.size())
                .mapToObj(i -> isTest.test(i) ? coercions.condition(written.get(i)) : typed(written.get(i), type))
                .toList();
        return type.kind().hasEquality() ? new Call(Op.CASE, operands, type) : null;
    }

    private @Nullable Scalar choiceOf(List<Scalar> written) {
        Scalar subject = written.get(0);
        List<Scalar> searched = new ArrayList<>();
        for (int i = 1; i < written.size(); i++) {
            searched.add(
                    i % 2 == 1 && i + 1 < written.size()
                            ? predicates.compare(Op.EQUAL, subject, written.get(i))
                            : written.get(i));
        }
        return Predicates.isRepeatable(subject) ? choice(searched) : null;
    }

    private @Nullable Scalar coalesce(List<Scalar> operands) {
        SqlType type = coercions.commonType(operands);
        return type.kind().hasEquality() && operands.size() > 1
                ? new Call(
                        Op.COALESCE,
                        operands.stream().map(operand -> typed(operand, type)).toList(),
                        type)
                : null;
    }

    private static Scalar typed(Scalar operand, SqlType type) {
        return operand.kind() == Kind.NULL ? new Constant(null, type) : operand;
    }

    private @Nullable Scalar nullIf(Scalar left, Scalar right) {
        // MySQL evaluates the first operand twice.
        boolean alike = left.kind() == right.kind() && !left.isValue() && Predicates.isRepeatable(left);
        return alike
                ? coercions
                        .comparable(List.of(left, right))
                        .map(pair -> new Call(Op.NULLIF, pair, left.type()))
                        .orElse(null)
                : null;
    }

    private @Nullable Scalar extreme(String name, Scalar left, Scalar right) {
        if (left.kind().isText() || !Predicates.isRepeatable(left) || !Predicates.isRepeatable(right)) {
            return null;
        }
        Scalar leftWins =
                predicates.compare(name.startsWith("greatest") ? Op.GREATER_OR_EQUAL : Op.LESS_OR_EQUAL, left, right);
        return name.endsWith("non-nulls")
                ? choice(List.of(leftWins, left, predicates.logic(Op.NOT, List.of(leftWins)), right))
                : choice(List.of(predicates.logic(Op.OR, List.of(leftWins, predicates.isNull(right))), left, right));
    }

    private Scalar orEmpty(Scalar operand) {
        return operand.kind() == Kind.TEXT && !(operand instanceof Constant)
                ? new Call(Op.COALESCE, List.of(operand, new Constant("", operand.type())), operand.type())
                : operand;
    }

    private @Nullable Scalar concat(List<Scalar> operands) {
        Collation collation = textType(operands);
        boolean bounded = operands.stream().allMatch(operand -> operand.type().size() != SqlType.ANY);
        int length = bounded
                ? operands.stream()
                        .mapToInt(operand -> Math.min(operand.type().size(), 1 << 16))
                        .sum()
                : SqlType.ANY;
        return collation == null || operands.size() < 2
                ? null
                : new Call(Op.CONCAT, operands, home.computedText(length, collation));
    }

    /** The collation that these share, if they are all text. */
    private @Nullable Collation textType(List<Scalar> operands) {
        boolean text = operands.stream()
                .allMatch(operand ->
                        operand.kind() == Kind.TEXT || (operand.kind() == Kind.CHAR && !home.has(Trait.PADDED_CHAR)));
        return text ? coercions.commonType(operands).collation() : null;
    }

    /** @param counts what each operand after the text must be like */
    private @Nullable Scalar text(Op op, List<Scalar> operands, List<Predicate<Object>> counts) {
        boolean sound = operands.size() == counts.size() + 1
                && operands.get(0).kind().isText()
                && IntStream.range(0, counts.size())
                        .allMatch(i -> binding.arguments().test(operands.get(i + 1), counts.get(i))
                                && operands.get(i + 1).kind() == Kind.INTEGER);
        return sound
                ? new Call(
                        op,
                        operands,
                        home.computedText(
                                operands.get(0).type().size(),
                                requireNonNull(operands.get(0).type().collation())))
                : null;
    }

    private @Nullable Scalar datePart(String name, Scalar operand) {
        boolean known = name.matches("year|quarter|month|day")
                ? operand.kind().isCalendar()
                : name.matches("hour|minute") && operand.kind() == Kind.TIMESTAMP;
        SqlType type = home.resultType("extract", operand.type());
        return known && type.kind().isExactNumber()
                ? new Call(Op.valueOf(name.toUpperCase(Locale.ROOT)), List.of(operand), type)
                : null;
    }

    private static @Nullable Scalar toDate(Scalar operand) {
        return operand.kind().isCalendar() && !operand.isValue()
                ? new Call(Op.TO_DATE, List.of(operand), SqlType.DATE)
                : null;
    }

    private @Nullable Scalar daysBetween(Scalar left, Scalar right) {
        return left.kind() == Kind.DATE && right.kind() == Kind.DATE
                ? new Call(
                        Op.DAYS_BETWEEN,
                        List.of(left, right),
                        home.has(Trait.NARROW_ARITHMETIC) ? SqlType.BIGINT : SqlType.INTEGER)
                : null;
    }

    private @Nullable Scalar position(Scalar text, Scalar part) {
        Collation collation = textType(List.of(text, part));
        return collation != null && collation.exactEquality()
                ? coercions
                        .comparable(List.of(text, part))
                        .map(pair -> new Call(
                                Op.POSITION,
                                pair,
                                home.has(Trait.NARROW_ARITHMETIC) ? SqlType.BIGINT : SqlType.INTEGER))
                        .orElse(null)
                : null;
    }

    /** @param amount a literal interval of days or, where a date may have one added, a number of them */
    private @Nullable Scalar addDays(Scalar date, Scalar amount, int sign) {
        boolean mysql = home.has(Trait.NUMERIC_BOOLEANS);
        boolean interval = amount instanceof HomeOnly odd && odd.reason().equals(DAYS);
        Scalar count = interval ? amount.parts().get(0) : amount;
        if (!(count instanceof Constant constant && constant.value() instanceof Long days)
                || Math.abs(days) > 100_000
                || !date.kind().isCalendar()
                || date.isValue()
                || home.has(Trait.NARROW_ARITHMETIC)
                || (!interval && (mysql || date.kind() != Kind.DATE))) {
            return null;
        }
        List<Scalar> operands = List.of(date, new Constant(sign * days, SqlType.INTEGER));
        return mysql
                ? new Call(Op.ADD_DAYS_OR_NULL, operands, date.type())
                : new Call(Op.ADD_DAYS, operands, interval ? SqlType.TIMESTAMP : SqlType.DATE);
    }

    private static @Nullable Scalar days(Scalar amount, String unit) {
        Matcher days = Pattern.compile("(\\d{1,5})" + unit)
                .matcher(amount instanceof Constant constant ? String.valueOf(constant.value()) : "");
        return days.matches()
                ? new HomeOnly(
                        DAYS, Volatility.STABLE, List.of(new Constant(Long.valueOf(days.group(1)), SqlType.INTEGER)))
                : null;
    }
}
