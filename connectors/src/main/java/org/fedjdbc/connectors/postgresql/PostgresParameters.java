package org.fedjdbc.connectors.postgresql;

import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.fedjdbc.exec.value.Parameter;
import org.fedjdbc.rewrite.logical.Arguments;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.Moment;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** What the home's driver makes of the application's parameters. */
final class PostgresParameters {
    private PostgresParameters() {}

    static Arguments.Given interpret(Parameter parameter) throws SQLException {
        Object value = parameter.value();
        Arguments.Given given = parameter.common();
        if (value instanceof Timestamp time) {
            given = parameter
                    .clockReading()
                    .map(local -> new Arguments.Given(SqlType.TIMESTAMP, new Moment(local, time.toInstant())))
                    .orElse(given);
        } else if (value instanceof Date) {
            given = parameter.asClockReading();
        } else if (value instanceof OffsetDateTime time) {
            given = new Arguments.Given(SqlType.INSTANT, time.toInstant());
        } else if (value instanceof Parameter.Untyped literal) {
            given = new Arguments.Given(SqlType.of(Kind.TEXT), literal.text(), true);
        } else if (value instanceof UUID) {
            given = new Arguments.Given(SqlType.of(Kind.UUID), value);
        } else if (value instanceof Array array
                && array.getBaseTypeName().matches("int[248]|numeric|text|varchar|uuid|bool")) {
            given = list(array.getArray());
        } else if (value instanceof int[] || value instanceof long[] || value instanceof Object[]) {
            given = list(value);
        }
        return Values.isPortable(given.value()) ? given : Arguments.Given.NOT_UNDERSTOOD;
    }

    private static Arguments.Given list(Object array) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < java.lang.reflect.Array.getLength(array); i++) {
            Object element = java.lang.reflect.Array.get(array, i);
            Arguments.Given given = Parameter.given(element);
            if (given.type().is(Kind.OTHER) && !(element instanceof UUID)) {
                return given;
            }
            values.add(element instanceof UUID ? element : given.value());
        }
        return new Arguments.Given(SqlType.of(Kind.LIST), values);
    }

    static Parameter stringLiteral(String text) {
        return new Parameter(
                new Parameter.Untyped(text),
                null,
                Types.OTHER,
                (statement, index) -> statement.setObject(index, text, Types.OTHER));
    }
}
