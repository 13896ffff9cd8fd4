package org.fedjdbc.rewrite.dialect;

import java.util.List;
import org.fedjdbc.rewrite.logical.Scalar;
import org.fedjdbc.rewrite.sql.Sql;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/** The spellings that most servers share. */
public final class StandardSql {
    private StandardSql() {}

    /** Logic and comparisons, which every server has. */
    public static Sql test(Scalar.Call call, List<Sql> operands) {
        return switch (call.op()) {
            case AND, OR -> Sql.format("({0})", Sql.join(" " + call.op() + " ", operands));
            case NOT -> Sql.format("(NOT {0})", operands);
            case IS_NULL -> Sql.format("({0} IS NULL)", operands);
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> infix(call, operands);
            case IN ->
                Sql.format("({0} IN ({1}))", operands.get(0), Sql.join(", ", operands.subList(1, operands.size())));
            default ->
                throw new NotPushable("the server has no equivalent of "
                        + call.op().routine().orElse(call.op().name()));
        };
    }

    public static Sql call(Scalar.Call call, List<Sql> operands) {
        return switch (call.op()) {
            case IS_TRUE -> Sql.format("({0} IS TRUE)", operands);
            case LIKE -> Sql.format(operands.size() == 2 ? "({0} LIKE {1})" : "({0} LIKE {1} ESCAPE {2})", operands);
            case CASE -> choice(operands);
            case POSITION -> Sql.format("POSITION(({1}) IN ({0}))", operands);
            case COALESCE, NULLIF, ABS, CEILING, FLOOR, ROUND, LEFT, RIGHT, TRIM, LTRIM, RTRIM, REPLACE, UPPER, LOWER ->
                function(call.op().name(), operands);
            case SUBSTRING -> function("SUBSTR", operands);
            case LENGTH -> function("CHAR_LENGTH", operands);
            case YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE -> Sql.format("EXTRACT(" + call.op() + " FROM {0})", operands);
            case TO_DATE -> Sql.format("CAST({0} AS date)", operands);
            default -> test(call, operands);
        };
    }

    public static Sql infix(Scalar.Call call, List<Sql> operands) {
        return Sql.format("({0})", Sql.join(" " + call.op().routine().orElseThrow() + " ", operands));
    }

    public static Sql function(String name, List<Sql> operands) {
        return Sql.format(name + "({0})", Sql.join(", ", operands));
    }

    /** Whether values of {@code actual} become values of {@code declared} unchanged, or not at all. */
    public static boolean isSameValue(SqlType actual, SqlType declared) {
        Kind kind = declared.kind();
        if (kind.isExactNumber()) {
            return actual.kind().isExactNumber();
        }
        return kind.hasEquality() && (actual.is(kind) || (kind == Kind.DOUBLE && actual.is(Kind.REAL)));
    }

    public static NotPushable mismatch(RemoteTable.RemoteColumn actual, SqlType declared) {
        return new NotPushable(
                declared.kind().hasEquality()
                        ? "column %s is %s on the server but is declared %s; declare a matching type"
                                .formatted(actual.name(), actual.type(), declared)
                        : "values of type %s are compared only at home".formatted(declared));
    }

    private static Sql choice(List<Sql> operands) {
        Sql.Builder sql = new Sql.Builder().add("CASE");
        for (int i = 0; i + 1 < operands.size(); i += 2) {
            sql.add(" WHEN ").add(operands.get(i)).add(" THEN ").add(operands.get(i + 1));
        }
        if (operands.size() % 2 == 1) {
            sql.add(" ELSE ").add(operands.get(operands.size() - 1));
        }
        return sql.add(" END").build();
    }
}
