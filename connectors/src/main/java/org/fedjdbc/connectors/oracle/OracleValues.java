package org.fedjdbc.connectors.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.fedjdbc.exec.spi.Bound;
import org.fedjdbc.exec.value.Coercion;
import org.fedjdbc.exec.value.ColumnReader;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.syntax.Refusal;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.jspecify.annotations.Nullable;

/** How values pass through Oracle's driver. */
final class OracleValues {
    // The driver's own type codes, from oracle.jdbc.OracleTypes.
    private static final int BINARY_FLOAT = 100;
    private static final int BINARY_DOUBLE = 101;
    private static final int TIMESTAMP_WITH_ZONE = -101;
    private static final int INTERVAL_YEARS = -103;
    private static final int INTERVAL_DAYS = -104;

    /** Text and bytes that are any longer may be sent as a LONG, which no function takes and no long value may follow. */
    private static final int MAX_INLINE_BYTES = 4000;

    private OracleValues() {}

    /** @param unicode whether the database's character set holds any text */
    static void bind(PreparedStatement statement, int index, Bound bound, boolean unicode, EmptyLobs empty)
            throws SQLException {
        Object value = bound.value();
        SqlType type = bound.type();
        if (value == null) {
            statement.setNull(index, nullType(type));
        } else if (value.equals("") && OracleTypes.isNamed(type, "CLOB", "NCLOB")) {
            statement.setClob(index, OracleTypes.isNational(type) ? empty.nationalClob() : empty.clob());
        } else if (value instanceof String text) {
            bindText(statement, index, text, type, unicode);
        } else if (value instanceof Boolean flag) {
            statement.setInt(index, flag ? 1 : 0);
        } else if (value instanceof Double || value instanceof Float) {
            // By default they are sent as NUMBER, which has no NaN and a smaller range.
            statement.setObject(index, value, value instanceof Double ? BINARY_DOUBLE : BINARY_FLOAT);
        } else if (value instanceof byte[] bytes && bytes.length == 0) {
            statement.setBlob(index, empty.blob());
        } else if (value instanceof byte[] bytes
                && bytes.length > MAX_INLINE_BYTES
                && OracleTypes.isNamed(type, "BLOB")) {
            statement.setBlob(index, new ByteArrayInputStream(bytes), bytes.length);
        } else if (value instanceof UUID) {
            statement.setObject(index, new Coercion(SqlType.of(Kind.BYTES), null).apply(value));
        } else {
            statement.setObject(
                    index,
                    value instanceof Instant instant
                            ? instant.atOffset(ZoneOffset.UTC)
                            : value instanceof LocalDate date ? date.atStartOfDay() : value);
        }
    }

    private static void bindText(PreparedStatement statement, int index, String text, SqlType type, boolean unicode)
            throws SQLException {

        String sent = text.isEmpty() && (type.is(Kind.CHAR) || OracleTypes.isNamed(type, "CHAR", "NCHAR")) ? " " : text;
        // As national text, a character that the database lacks is an error. Otherwise it would become a question mark.
        boolean national =
                OracleTypes.isNational(type) || (!unicode && !sent.chars().allMatch(c -> c < 128));
        // National text takes at least two bytes a character.
        boolean large = OracleTypes.isNamed(type, "CLOB", "NCLOB", "XMLTYPE", "JSON")
                && (sent.length() > MAX_INLINE_BYTES / 2 || sent.getBytes(UTF_8).length > MAX_INLINE_BYTES);
        if (large && national) {
            statement.setNClob(index, new StringReader(sent), sent.length());
        } else if (large) {
            statement.setClob(index, new StringReader(sent), sent.length());
        } else if (national) {
            statement.setNString(index, sent);
        } else {
            statement.setString(index, sent);
        }
    }

    private static int nullType(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN, INTEGER, DECIMAL -> Types.NUMERIC;
            case REAL -> BINARY_FLOAT;
            case DOUBLE -> BINARY_DOUBLE;
            case DATE, TIMESTAMP -> Types.TIMESTAMP;
            case INSTANT -> TIMESTAMP_WITH_ZONE;
            case BYTES, UUID -> Types.VARBINARY;
            default -> Types.VARCHAR;
        };
    }

    static ColumnReader reader(int jdbcType, String typeName) {
        return switch (jdbcType) {
            case BINARY_FLOAT -> ColumnReader.REAL;
            case BINARY_DOUBLE -> ColumnReader.DOUBLE;
            case Types.FLOAT, Types.DOUBLE -> ColumnReader.DECIMAL;
            case Types.DATE, Types.TIMESTAMP -> OracleValues::clockReading;
            case TIMESTAMP_WITH_ZONE -> ColumnReader.INSTANT;
            case Types.CHAR, Types.NCHAR -> ColumnReader.UNPADDED;
            case INTERVAL_YEARS, INTERVAL_DAYS -> ColumnReader.text(OracleIntervals::forHome);
            case Types.CLOB, Types.NCLOB -> OracleValues::clob;
            case Types.BLOB -> OracleValues::blob;
            case Types.STRUCT, Types.ARRAY, Types.REF ->
                throw Refusal.unsupported(
                        "Values of Oracle's type %s cannot be read. Convert them to text in a view, or in a query as the option \"table\"."
                                .formatted(typeName));
            default -> ColumnReader.standard(jdbcType);
        };
    }

    private static @Nullable Object clockReading(ResultSet row, int column) throws SQLException {
        try {
            LocalDateTime time = row.getObject(column, LocalDateTime.class);
            Unfit.unless(time == null || time.getYear() >= 1, "it is before the year 1");
            return time;
        } catch (DateTimeException e) {
            throw new Unfit("it is a leap day of the Julian calendar only");
        }
    }

    /** A temporary LOB would take space on the server until the session ends. */
    private static @Nullable Object clob(ResultSet row, int column) throws SQLException {
        Clob clob = row.getClob(column);
        if (clob == null) {
            return null;
        }
        try {
            return clob.length() == 0 ? "" : clob.getSubString(1, length(clob.length()));
        } finally {
            clob.free();
        }
    }

    private static @Nullable Object blob(ResultSet row, int column) throws SQLException {
        Blob blob = row.getBlob(column);
        if (blob == null) {
            return null;
        }
        try {
            return blob.length() == 0 ? new byte[0] : blob.getBytes(1, length(blob.length()));
        } finally {
            blob.free();
        }
    }

    private static int length(long length) {
        Unfit.unless(length < 1 << 30, "it is 1 GB or longer");
        return (int) length;
    }

    static UnaryOperator<Object> storing(SqlType type) {
        if (type.is(Kind.OTHER)) {
            return type.toString().startsWith("INTERVAL")
                    ? value -> OracleIntervals.forOracle(
                            value.toString(), type.toString().endsWith("MONTH"))
                    : value -> value;
        }
        Coercion coercion = new Coercion(type.is(Kind.DECIMAL) ? SqlType.NUMERIC : type, null);
        return given -> {
            Object value = requireNonNull(coercion.apply(given));
            if (type.is(Kind.DECIMAL)) {
                checkNumber(value, type);
            } else if (value instanceof LocalDateTime || value instanceof Instant) {
                Unfit.unless(
                        Values.isPortable(value)
                                && OracleTypes.isOnCalendar(
                                        value instanceof LocalDateTime time
                                                ? time.toLocalDate()
                                                : LocalDate.ofInstant((Instant) value, ZoneOffset.UTC)),
                        "Oracle's calendar has no such day");
            } else if (value instanceof byte[] bytes) {
                Unfit.unless(
                        bytes.length > 0 || OracleTypes.isNamed(type, "BLOB"), "Oracle would store no bytes as NULL");
            }
            return value;
        };
    }

    /** Oracle rounds what has too many decimals. Its scale may be negative, and so is not {@link SqlType#ANY} where there is a size. */
    private static void checkNumber(Object value, SqlType type) {
        Unfit.unless(value instanceof BigDecimal, "it is not a number");
        BigDecimal number = ((BigDecimal) value).stripTrailingZeros();
        int wholeDigits = number.precision() - number.scale();
        Unfit.unless(
                number.signum() == 0
                        || (type.size() == SqlType.ANY
                                ? number.precision() <= OracleTypes.floatingDigits(type)
                                        && OracleTypes.isInRange(number)
                                : number.scale() <= type.scale() && wholeDigits <= type.size() - type.scale()),
                "it has too many digits");
    }
}
