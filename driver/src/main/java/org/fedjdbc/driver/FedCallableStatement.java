package org.fedjdbc.driver;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.fedjdbc.exec.run.GeneratedKeys;
import org.fedjdbc.exec.value.Parameter;
import org.fedjdbc.rewrite.bind.ForeignStatement;
import org.fedjdbc.rewrite.syntax.RoutineCall;
import org.fedjdbc.rewrite.syntax.SqlState;
import org.jspecify.annotations.Nullable;

/** A call of the home's routine, or of a server's through a link. A query on foreign tables that is prepared as a call runs as any prepared statement does. */
final class FedCallableStatement extends FedPreparedStatement implements CallableStatement {
    private final Map<Integer, Parameter.Setter> registrations = new HashMap<>();
    private @Nullable RoutineCall routine;

    FedCallableStatement(HomeConnection connection, Preparation first) throws SQLException {
        super(connection, first, GeneratedKeys.NONE);
        noteStatement(first.foreign());
    }

    /** The statement that holds the OUT parameters. */
    private CallableStatement executed() throws SQLException {
        if (routine == null) {
            return call();
        }
        return (CallableStatement)
                resultsStatement().orElseThrow(() -> SqlState.MISUSE.exception("The call has not been executed."));
    }

    private int position(int index) {
        return routine == null ? index : routine.positionOf(index);
    }

    private void register(int index, Parameter.Setter registration) throws SQLException {
        if (routine == null) {
            registration.set(call(), index);
        } else {
            registrations.put(index, registration);
        }
    }

    @Override
    void noteStatement(Optional<ForeignStatement> foreign) {
        routine = foreign.flatMap(ForeignStatement::call).orElse(null);
    }

    @Override
    @Nullable
    Parameter parameter(int index) {
        Parameter given = super.parameter(index);
        Parameter.Setter registration = registrations.get(index);
        return registration == null
                ? given
                : new Parameter(Parameter.OPAQUE, null, Void.class, (statement, position) -> {
                    if (given != null) {
                        given.setter().set(statement, position);
                    }
                    registration.set(statement, position);
                });
    }

    /** A cursor's own getStatement() would lead to the connection behind this one. */
    private @Nullable Object wrapCursor(@Nullable Object value) {
        return value instanceof ResultSet cursor ? new HomeResultSet(this, cursor, () -> {}) : value;
    }

    private CallableStatement call() throws SQLException {
        if (isFederated()) {
            throw SqlState.UNSUPPORTED.exception(
                    "A statement that reaches a server has no named parameters, and only a call has OUT parameters. Give them by position.");
        }
        return (CallableStatement) home;
    }

    @Override
    public @Nullable Array getArray(String name) throws SQLException {
        return call().getArray(name);
    }

    @Override
    public @Nullable Array getArray(int index) throws SQLException {
        return executed().getArray(position(index));
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(String name) throws SQLException {
        return call().getBigDecimal(name);
    }

    @Deprecated
    @Override
    public @Nullable BigDecimal getBigDecimal(int index, int scale) throws SQLException {
        return executed().getBigDecimal(position(index), scale);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
        return executed().getBigDecimal(position(index));
    }

    @Override
    public @Nullable Blob getBlob(String name) throws SQLException {
        return call().getBlob(name);
    }

    @Override
    public @Nullable Blob getBlob(int index) throws SQLException {
        return executed().getBlob(position(index));
    }

    @Override
    public boolean getBoolean(String name) throws SQLException {
        return call().getBoolean(name);
    }

    @Override
    public boolean getBoolean(int index) throws SQLException {
        return executed().getBoolean(position(index));
    }

    @Override
    public byte @Nullable [] getBytes(String name) throws SQLException {
        return call().getBytes(name);
    }

    @Override
    public byte @Nullable [] getBytes(int index) throws SQLException {
        return executed().getBytes(position(index));
    }

    @Override
    public byte getByte(String name) throws SQLException {
        return call().getByte(name);
    }

    @Override
    public byte getByte(int index) throws SQLException {
        return executed().getByte(position(index));
    }

    @Override
    public @Nullable Reader getCharacterStream(String name) throws SQLException {
        return call().getCharacterStream(name);
    }

    @Override
    public @Nullable Reader getCharacterStream(int index) throws SQLException {
        return executed().getCharacterStream(position(index));
    }

    @Override
    public @Nullable Clob getClob(String name) throws SQLException {
        return call().getClob(name);
    }

    @Override
    public @Nullable Clob getClob(int index) throws SQLException {
        return executed().getClob(position(index));
    }

    @Override
    public @Nullable Date getDate(String name, @Nullable Calendar calendar) throws SQLException {
        return call().getDate(name, calendar);
    }

    @Override
    public @Nullable Date getDate(String name) throws SQLException {
        return call().getDate(name);
    }

    @Override
    public @Nullable Date getDate(int index, @Nullable Calendar calendar) throws SQLException {
        return executed().getDate(position(index), calendar);
    }

    @Override
    public @Nullable Date getDate(int index) throws SQLException {
        return executed().getDate(position(index));
    }

    @Override
    public double getDouble(String name) throws SQLException {
        return call().getDouble(name);
    }

    @Override
    public double getDouble(int index) throws SQLException {
        return executed().getDouble(position(index));
    }

    @Override
    public float getFloat(String name) throws SQLException {
        return call().getFloat(name);
    }

    @Override
    public float getFloat(int index) throws SQLException {
        return executed().getFloat(position(index));
    }

    @Override
    public int getInt(String name) throws SQLException {
        return call().getInt(name);
    }

    @Override
    public int getInt(int index) throws SQLException {
        return executed().getInt(position(index));
    }

    @Override
    public long getLong(String name) throws SQLException {
        return call().getLong(name);
    }

    @Override
    public long getLong(int index) throws SQLException {
        return executed().getLong(position(index));
    }

    @Override
    public @Nullable Reader getNCharacterStream(String name) throws SQLException {
        return call().getNCharacterStream(name);
    }

    @Override
    public @Nullable Reader getNCharacterStream(int index) throws SQLException {
        return executed().getNCharacterStream(position(index));
    }

    @Override
    public @Nullable NClob getNClob(String name) throws SQLException {
        return call().getNClob(name);
    }

    @Override
    public @Nullable NClob getNClob(int index) throws SQLException {
        return executed().getNClob(position(index));
    }

    @Override
    public @Nullable String getNString(String name) throws SQLException {
        return call().getNString(name);
    }

    @Override
    public @Nullable String getNString(int index) throws SQLException {
        return executed().getNString(position(index));
    }

    @Override
    public <T> @Nullable T getObject(String name, Class<T> type) throws SQLException {
        return call().getObject(name, type);
    }

    @Override
    public <T> @Nullable T getObject(int index, Class<T> type) throws SQLException {
        return executed().getObject(position(index), type);
    }

    @Override
    public @Nullable Object getObject(String name, Map<String, Class<?>> types) throws SQLException {
        return call().getObject(name, types);
    }

    @Override
    public @Nullable Object getObject(String name) throws SQLException {
        return call().getObject(name);
    }

    @Override
    public @Nullable Object getObject(int index, Map<String, Class<?>> types) throws SQLException {
        return wrapCursor(executed().getObject(position(index), types));
    }

    @Override
    public @Nullable Object getObject(int index) throws SQLException {
        return wrapCursor(executed().getObject(position(index)));
    }

    @Override
    public @Nullable Ref getRef(String name) throws SQLException {
        return call().getRef(name);
    }

    @Override
    public @Nullable Ref getRef(int index) throws SQLException {
        return executed().getRef(position(index));
    }

    @Override
    public @Nullable RowId getRowId(String name) throws SQLException {
        return call().getRowId(name);
    }

    @Override
    public @Nullable RowId getRowId(int index) throws SQLException {
        return executed().getRowId(position(index));
    }

    @Override
    public @Nullable SQLXML getSQLXML(String name) throws SQLException {
        return call().getSQLXML(name);
    }

    @Override
    public @Nullable SQLXML getSQLXML(int index) throws SQLException {
        return executed().getSQLXML(position(index));
    }

    @Override
    public short getShort(String name) throws SQLException {
        return call().getShort(name);
    }

    @Override
    public short getShort(int index) throws SQLException {
        return executed().getShort(position(index));
    }

    @Override
    public @Nullable String getString(String name) throws SQLException {
        return call().getString(name);
    }

    @Override
    public @Nullable String getString(int index) throws SQLException {
        return executed().getString(position(index));
    }

    @Override
    public @Nullable Timestamp getTimestamp(String name, @Nullable Calendar calendar) throws SQLException {
        return call().getTimestamp(name, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(String name) throws SQLException {
        return call().getTimestamp(name);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int index, @Nullable Calendar calendar) throws SQLException {
        return executed().getTimestamp(position(index), calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int index) throws SQLException {
        return executed().getTimestamp(position(index));
    }

    @Override
    public @Nullable Time getTime(String name, @Nullable Calendar calendar) throws SQLException {
        return call().getTime(name, calendar);
    }

    @Override
    public @Nullable Time getTime(String name) throws SQLException {
        return call().getTime(name);
    }

    @Override
    public @Nullable Time getTime(int index, @Nullable Calendar calendar) throws SQLException {
        return executed().getTime(position(index), calendar);
    }

    @Override
    public @Nullable Time getTime(int index) throws SQLException {
        return executed().getTime(position(index));
    }

    @Override
    public @Nullable URL getURL(String name) throws SQLException {
        return call().getURL(name);
    }

    @Override
    public @Nullable URL getURL(int index) throws SQLException {
        return executed().getURL(position(index));
    }

    @Override
    public void registerOutParameter(String name, SQLType sqlType, String typeName) throws SQLException {
        call().registerOutParameter(name, sqlType, typeName);
    }

    @Override
    public void registerOutParameter(String name, SQLType sqlType, int scale) throws SQLException {
        call().registerOutParameter(name, sqlType, scale);
    }

    @Override
    public void registerOutParameter(String name, SQLType sqlType) throws SQLException {
        call().registerOutParameter(name, sqlType);
    }

    @Override
    public void registerOutParameter(String name, int sqlType, String typeName) throws SQLException {
        call().registerOutParameter(name, sqlType, typeName);
    }

    @Override
    public void registerOutParameter(String name, int sqlType, int scale) throws SQLException {
        call().registerOutParameter(name, sqlType, scale);
    }

    @Override
    public void registerOutParameter(String name, int sqlType) throws SQLException {
        call().registerOutParameter(name, sqlType);
    }

    @Override
    public void registerOutParameter(int index, SQLType sqlType, String typeName) throws SQLException {
        register(
                index,
                (statement, position) ->
                        ((CallableStatement) statement).registerOutParameter(position, sqlType, typeName));
    }

    @Override
    public void registerOutParameter(int index, SQLType sqlType, int scale) throws SQLException {
        register(
                index,
                (statement, position) ->
                        ((CallableStatement) statement).registerOutParameter(position, sqlType, scale));
    }

    @Override
    public void registerOutParameter(int index, SQLType sqlType) throws SQLException {
        register(
                index,
                (statement, position) -> ((CallableStatement) statement).registerOutParameter(position, sqlType));
    }

    @Override
    public void registerOutParameter(int index, int sqlType, String typeName) throws SQLException {
        register(
                index,
                (statement, position) ->
                        ((CallableStatement) statement).registerOutParameter(position, sqlType, typeName));
    }

    @Override
    public void registerOutParameter(int index, int sqlType, int scale) throws SQLException {
        register(
                index,
                (statement, position) ->
                        ((CallableStatement) statement).registerOutParameter(position, sqlType, scale));
    }

    @Override
    public void registerOutParameter(int index, int sqlType) throws SQLException {
        register(
                index,
                (statement, position) -> ((CallableStatement) statement).registerOutParameter(position, sqlType));
    }

    @Override
    public void setAsciiStream(String name, @Nullable InputStream value, int length) throws SQLException {
        call().setAsciiStream(name, value, length);
    }

    @Override
    public void setAsciiStream(String name, @Nullable InputStream value, long length) throws SQLException {
        call().setAsciiStream(name, value, length);
    }

    @Override
    public void setAsciiStream(String name, @Nullable InputStream value) throws SQLException {
        call().setAsciiStream(name, value);
    }

    @Override
    public void setBigDecimal(String name, @Nullable BigDecimal value) throws SQLException {
        call().setBigDecimal(name, value);
    }

    @Override
    public void setBinaryStream(String name, @Nullable InputStream value, int length) throws SQLException {
        call().setBinaryStream(name, value, length);
    }

    @Override
    public void setBinaryStream(String name, @Nullable InputStream value, long length) throws SQLException {
        call().setBinaryStream(name, value, length);
    }

    @Override
    public void setBinaryStream(String name, @Nullable InputStream value) throws SQLException {
        call().setBinaryStream(name, value);
    }

    @Override
    public void setBlob(String name, @Nullable Blob value) throws SQLException {
        call().setBlob(name, value);
    }

    @Override
    public void setBlob(String name, @Nullable InputStream value, long length) throws SQLException {
        call().setBlob(name, value, length);
    }

    @Override
    public void setBlob(String name, @Nullable InputStream value) throws SQLException {
        call().setBlob(name, value);
    }

    @Override
    public void setBoolean(String name, boolean value) throws SQLException {
        call().setBoolean(name, value);
    }

    @Override
    public void setBytes(String name, byte @Nullable [] value) throws SQLException {
        call().setBytes(name, value);
    }

    @Override
    public void setByte(String name, byte value) throws SQLException {
        call().setByte(name, value);
    }

    @Override
    public void setCharacterStream(String name, @Nullable Reader value, int length) throws SQLException {
        call().setCharacterStream(name, value, length);
    }

    @Override
    public void setCharacterStream(String name, @Nullable Reader value, long length) throws SQLException {
        call().setCharacterStream(name, value, length);
    }

    @Override
    public void setCharacterStream(String name, @Nullable Reader value) throws SQLException {
        call().setCharacterStream(name, value);
    }

    @Override
    public void setClob(String name, @Nullable Clob value) throws SQLException {
        call().setClob(name, value);
    }

    @Override
    public void setClob(String name, @Nullable Reader value, long length) throws SQLException {
        call().setClob(name, value, length);
    }

    @Override
    public void setClob(String name, @Nullable Reader value) throws SQLException {
        call().setClob(name, value);
    }

    @Override
    public void setDate(String name, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        call().setDate(name, value, calendar);
    }

    @Override
    public void setDate(String name, @Nullable Date value) throws SQLException {
        call().setDate(name, value);
    }

    @Override
    public void setDouble(String name, double value) throws SQLException {
        call().setDouble(name, value);
    }

    @Override
    public void setFloat(String name, float value) throws SQLException {
        call().setFloat(name, value);
    }

    @Override
    public void setInt(String name, int value) throws SQLException {
        call().setInt(name, value);
    }

    @Override
    public void setLong(String name, long value) throws SQLException {
        call().setLong(name, value);
    }

    @Override
    public void setNCharacterStream(String name, @Nullable Reader value, long length) throws SQLException {
        call().setNCharacterStream(name, value, length);
    }

    @Override
    public void setNCharacterStream(String name, @Nullable Reader value) throws SQLException {
        call().setNCharacterStream(name, value);
    }

    @Override
    public void setNClob(String name, @Nullable NClob value) throws SQLException {
        call().setNClob(name, value);
    }

    @Override
    public void setNClob(String name, @Nullable Reader value, long length) throws SQLException {
        call().setNClob(name, value, length);
    }

    @Override
    public void setNClob(String name, @Nullable Reader value) throws SQLException {
        call().setNClob(name, value);
    }

    @Override
    public void setNString(String name, @Nullable String value) throws SQLException {
        call().setNString(name, value);
    }

    @Override
    public void setNull(String name, int sqlType, String typeName) throws SQLException {
        call().setNull(name, sqlType, typeName);
    }

    @Override
    public void setNull(String name, int sqlType) throws SQLException {
        call().setNull(name, sqlType);
    }

    @Override
    public void setObject(String name, @Nullable Object value, SQLType sqlType, int scale) throws SQLException {
        call().setObject(name, value, sqlType, scale);
    }

    @Override
    public void setObject(String name, @Nullable Object value, SQLType sqlType) throws SQLException {
        call().setObject(name, value, sqlType);
    }

    @Override
    public void setObject(String name, @Nullable Object value, int sqlType, int scale) throws SQLException {
        call().setObject(name, value, sqlType, scale);
    }

    @Override
    public void setObject(String name, @Nullable Object value, int sqlType) throws SQLException {
        call().setObject(name, value, sqlType);
    }

    @Override
    public void setObject(String name, @Nullable Object value) throws SQLException {
        call().setObject(name, value);
    }

    @Override
    public void setRowId(String name, @Nullable RowId value) throws SQLException {
        call().setRowId(name, value);
    }

    @Override
    public void setSQLXML(String name, @Nullable SQLXML value) throws SQLException {
        call().setSQLXML(name, value);
    }

    @Override
    public void setShort(String name, short value) throws SQLException {
        call().setShort(name, value);
    }

    @Override
    public void setString(String name, @Nullable String value) throws SQLException {
        call().setString(name, value);
    }

    @Override
    public void setTimestamp(String name, @Nullable Timestamp value, @Nullable Calendar calendar) throws SQLException {
        call().setTimestamp(name, value, calendar);
    }

    @Override
    public void setTimestamp(String name, @Nullable Timestamp value) throws SQLException {
        call().setTimestamp(name, value);
    }

    @Override
    public void setTime(String name, @Nullable Time value, @Nullable Calendar calendar) throws SQLException {
        call().setTime(name, value, calendar);
    }

    @Override
    public void setTime(String name, @Nullable Time value) throws SQLException {
        call().setTime(name, value);
    }

    @Override
    public void setURL(String name, @Nullable URL value) throws SQLException {
        call().setURL(name, value);
    }

    @Override
    public boolean wasNull() throws SQLException {
        return executed().wasNull();
    }
}
