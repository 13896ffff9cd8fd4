package org.fedjdbc.rewrite.bind;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.dialect.Trait;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.Constant;
import org.fedjdbc.rewrite.type.Collation;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** Functions of text. Each method gives null where the result has no sure meaning. */
record TextFunctions(HomeDialect home, Arguments arguments, Coercions coercions) {
    @Nullable
    Scalar concat(List<Scalar> operands) {
        Collation collation = textType(operands);
        boolean bounded = operands.stream().allMatch(operand -> operand.type().size() != SqlType.ANY);
        int length = bounded
                ? operands.stream()
                        .mapToInt(operand -> Math.min(operand.type().size(), 1 << 16))
                        .sum()
                : SqlType.ANY;
        return collation == null ? null : new Call(Op.CONCAT, operands, home.computedText(length, collation));
    }

    static Scalar orEmpty(Scalar operand) {
        return operand.kind() == Kind.TEXT && !(operand instanceof Constant)
                ? new Call(Op.COALESCE, List.of(operand, new Constant("", operand.type())), operand.type())
                : operand;
    }

    @Nullable
    Scalar position(Scalar text, Scalar part) {
        Collation collation = textType(List.of(text, part));
        return collation != null && collation.exactEquality()
                ? coercions
                        .comparable(List.of(text, part))
                        .map(pair ->
                                new Call(Op.POSITION, pair, home.arithmetic().count()))
                        .orElse(null)
                : null;
    }

    /** @param operands the text, and then any counts, which must be positive */
    @Nullable
    Scalar reshaped(Op op, List<Scalar> operands) {
        SqlType type = operands.get(0).type();
        boolean sound = type.kind().isText()
                && operands.stream()
                        .skip(1)
                        .allMatch(count -> arguments.test(count, Values::isPositive) && count.kind() == Kind.INTEGER);
        return sound ? new Call(op, operands, home.computedText(type.size(), requireNonNull(type.collation()))) : null;
    }

    @Nullable
    Scalar replace(List<Scalar> operands) {
        Collation collation = textType(operands);
        return collation == null ? null : new Call(Op.REPLACE, operands, SqlType.text(collation));
    }

    @Nullable
    Scalar length(Scalar text) {
        return text.kind().isText()
                ? new Call(Op.LENGTH, List.of(text), home.arithmetic().count())
                : null;
    }

    @Nullable
    Scalar asText(Scalar operand) {
        if (operand.isValue()) {
            return null;
        }
        return switch (operand.kind()) {
            case INTEGER -> new Call(Op.DIGITS, List.of(operand), SqlType.text(home.literalCollation()));
            case TEXT ->
                new Call(
                        Op.WIDEN,
                        List.of(operand),
                        SqlType.text(requireNonNull(operand.type().collation())));
            default -> null;
        };
    }

    /** The collation that these share, if they are all text. */
    private @Nullable Collation textType(List<Scalar> operands) {
        boolean text = operands.stream()
                .allMatch(operand ->
                        operand.kind() == Kind.TEXT || (operand.kind() == Kind.CHAR && !home.has(Trait.PADDED_CHAR)));
        return text ? coercions.commonType(operands).collation() : null;
    }
}
