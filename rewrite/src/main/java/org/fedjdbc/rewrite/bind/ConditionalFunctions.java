package org.fedjdbc.rewrite.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.fedjdbc.rewrite.logical.Op;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.logical.Scalar.Call;
import org.fedjdbc.rewrite.logical.Scalar.Constant;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** CASE, and the functions that are short for it. Each method gives null where the result has no sure meaning. */
record ConditionalFunctions(Coercions coercions, Predicates predicates) {
    @Nullable
    Scalar choice(List<Scalar> written) {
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

    @Nullable
    Scalar choiceOf(List<Scalar> written) {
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

    @Nullable
    Scalar coalesce(List<Scalar> operands) {
        SqlType type = coercions.commonType(operands);
        return type.kind().hasEquality()
                ? new Call(
                        Op.COALESCE,
                        operands.stream().map(operand -> typed(operand, type)).toList(),
                        type)
                : null;
    }

    private static Scalar typed(Scalar operand, SqlType type) {
        return operand.kind() == Kind.NULL ? new Constant(null, type) : operand;
    }

    @Nullable
    Scalar nullIf(Scalar left, Scalar right) {
        // A home may evaluate the first operand twice.
        boolean alike = left.kind() == right.kind() && !left.isValue() && Predicates.isRepeatable(left);
        return alike
                ? coercions
                        .comparable(List.of(left, right))
                        .map(pair -> new Call(Op.NULLIF, pair, left.type()))
                        .orElse(null)
                : null;
    }

    @Nullable
    Scalar extreme(Op wins, boolean skipsNull, Scalar left, Scalar right) {
        if (left.kind().isText() || !Predicates.isRepeatable(left) || !Predicates.isRepeatable(right)) {
            return null;
        }
        Scalar leftWins = predicates.compare(wins, left, right);
        return !skipsNull
                ? choice(List.of(leftWins, left, predicates.logic(Op.NOT, List.of(leftWins)), right))
                : choice(List.of(predicates.logic(Op.OR, List.of(leftWins, predicates.isNull(right))), left, right));
    }
}
