package org.fedjdbc.rewrite.bind;

import java.util.List;
import org.fedjdbc.rewrite.dialect.HomeDialect;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.syntax.Expression;
import org.jspecify.annotations.Nullable;

/** The names that the home gives to select items that have no alias. */
record Labels(HomeDialect home) {
    /** Null where it makes one up from the text. */
    @Nullable
    String of(Expression expression, @Nullable Scalar value) {
        if (expression instanceof Expression.Identifier column) {
            return home.fold(column.parts().get(column.parts().size() - 1));
        } else if (!home.has(HomeDialect.Trait.FUNCTIONS_NAME_COLUMNS)) {
            return null;
        } else if (expression instanceof Expression.FunctionCall call) {
            String name = home.fold(call.name().get(call.name().size() - 1));
            return name.equals("trim") ? null : name;
        } else if (expression instanceof Expression.Cast cast) {
            return of(cast.operand(), null);
        } else if (expression instanceof Expression.Operation operation) {
            List<Expression> operands = operation.operands();
            boolean hasElse = operation.operator().equals(operands.size() % 2 == 1 ? "case" : "case of");
            return hasElse || operation.operator().equals("collate")
                    ? of(operands.get(operands.size() - 1), null)
                    : null;
        }
        return value instanceof Scalar.Subquery subquery
                        && !subquery.query().fields().isEmpty()
                ? subquery.query().fields().get(0).name()
                : null;
    }
}
