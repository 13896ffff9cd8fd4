package org.fedjdbc.driver;

import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import org.fedjdbc.exec.spi.Jdbc;

/**
 * The parameters of a statement on foreign tables. Some libraries ask for their number before each execution,
 * so the home is asked for their types only when those are wanted.
 */
final class FedParameters extends Standalone implements ParameterMetaData {
    @FunctionalInterface
    private interface Question<T> {
        T ask(ParameterMetaData home, int index) throws SQLException;
    }

    private final int count;
    private Jdbc.Work<Optional<ParameterMetaData>> types;

    FedParameters(int count, Jdbc.Work<Optional<ParameterMetaData>> types) {
        this.count = count;
        this.types = types;
    }

    private <T> T answer(int index, Question<T> question, T unknown) throws SQLException {
        if (index < 1 || index > count) {
            throw noSuchParameter(index, count);
        }
        Optional<ParameterMetaData> known = types.run();
        types = () -> known;
        return known.isPresent() ? question.ask(known.get(), index) : unknown;
    }

    static SQLException noSuchParameter(int index, int count) {
        return new SQLException("The statement has no parameter %d; it has %d.".formatted(index, count), "22023");
    }

    @Override
    public int getParameterCount() {
        return count;
    }

    @Override
    public int isNullable(int index) throws SQLException {
        return answer(index, ParameterMetaData::isNullable, parameterNullableUnknown);
    }

    @Override
    public boolean isSigned(int index) throws SQLException {
        return answer(index, ParameterMetaData::isSigned, false);
    }

    @Override
    public int getPrecision(int index) throws SQLException {
        return answer(index, ParameterMetaData::getPrecision, 0);
    }

    @Override
    public int getScale(int index) throws SQLException {
        return answer(index, ParameterMetaData::getScale, 0);
    }

    @Override
    public int getParameterType(int index) throws SQLException {
        return answer(index, ParameterMetaData::getParameterType, Types.OTHER);
    }

    @Override
    public String getParameterTypeName(int index) throws SQLException {
        return answer(index, ParameterMetaData::getParameterTypeName, "unknown");
    }

    @Override
    public String getParameterClassName(int index) throws SQLException {
        return answer(index, ParameterMetaData::getParameterClassName, Object.class.getName());
    }

    @Override
    public int getParameterMode(int index) throws SQLException {
        return answer(index, ParameterMetaData::getParameterMode, parameterModeIn);
    }
}
