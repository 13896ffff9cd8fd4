package org.fedjdbc.connectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.duckdb.DuckDBWritableVector;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.logical.Table;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Checks the values of one column on one thread, and hands them to DuckDB if the query uses the column. */
final class ColumnSink {
    private final SqlType type;
    private final VectorType vectorType;
    private final FileValues values;
    private final boolean notNull;
    private final boolean verbatim;
    private final PlainFields plain = new PlainFields();
    private @Nullable DuckDBWritableVector vector;
    private byte[] @Nullable [] texts = new byte[0][];

    private ColumnSink(SqlType type, Options options, boolean notNull) {
        this.type = type;
        this.vectorType = VectorType.of(type);
        this.values = new FileValues(type, options);
        this.notNull = notNull;
        this.verbatim =
                Set.of(Kind.TEXT, Kind.CHAR, Kind.JSON, Kind.ENUM, Kind.OTHER).contains(type.kind())
                        && !options.flag("strip_zeros").orElse(false);
    }

    static ColumnSink of(Table.Field field) {
        return new ColumnSink(
                field.type(), field.declaration().options(), field.declaration().notNull());
    }

    static ColumnSink forNumbers() {
        return new ColumnSink(SqlType.BIGINT, new Options(Map.of()), true);
    }

    void begin(DuckDBWritableVector target, int capacity) {
        vector = target;
        texts = vectorType == VectorType.TEXT ? new byte[capacity][] : texts;
    }

    /** Texts cross into DuckDB together, since each crossing takes longer than parsing a row. */
    void end(int rows) {
        if (vector != null && vectorType == VectorType.TEXT && rows > 0) {
            vector.setStringUtf8Batch(0, Arrays.copyOf(texts, rows));
        }
    }

    boolean isUsed() {
        return vector != null;
    }

    /** Takes a field of ASCII that is in the commonest form of its type. False, having done nothing, for any other. */
    boolean putPlain(int row, byte[] bytes, int from, int to) {
        DuckDBWritableVector target = vector;
        switch (vectorType) {
            case TEXT -> {
                if (!verbatim
                        || (type.size() != SqlType.ANY && to - from > type.size())
                        || (to > from && (bytes[from] == ' ' || (bytes[to - 1] == ' ' && type.is(Kind.CHAR))))) {
                    return false;
                } else if (target != null) {
                    texts[row] = Arrays.copyOfRange(bytes, from, to);
                }
            }
            case INTEGER -> {
                if (!plain.number(bytes, from, to) || plain.scale() >= 0 || !type.holds(plain.digits())) {
                    return false;
                } else if (target != null) {
                    target.setLong(row, plain.digits());
                }
            }
            default -> {
                return putOtherPlain(row, bytes, from, to, target);
            }
        }
        return true;
    }

    private boolean putOtherPlain(int row, byte[] bytes, int from, int to, @Nullable DuckDBWritableVector target) {
        boolean fits = switch (vectorType) {
            case BOOLEAN -> plain.truth(bytes, from, to);
            case DECIMAL -> plain.number(bytes, from, to) && plain.fits(type);
            case DOUBLE, REAL ->
                plain.number(bytes, from, to)
                        && (target == null || (vectorType == VectorType.DOUBLE && plain.isExactDouble()));
            case DATE -> to - from == PlainFields.DATE_LENGTH && plain.date(bytes, from);
            default -> plain.timestamp(bytes, from, to, type);
        };
        if (fits && target != null) {
            switch (vectorType) {
                case BOOLEAN -> target.setBoolean(row, plain.digits() != 0);
                case DECIMAL ->
                    target.setBigDecimal(row, BigDecimal.valueOf(plain.digits(), Math.max(0, plain.scale())));
                case DOUBLE -> target.setDouble(row, plain.asDouble());
                case DATE -> target.setDate(row, LocalDate.ofEpochDay(plain.digits()));
                default -> target.setLong(row, plain.digits());
            }
        }
        return fits;
    }

    void putText(int row, @Nullable String text) {
        put(row, text == null ? null : values.parse(text));
    }

    /** @param value of the declared type */
    void put(int row, @Nullable Object value) {
        Unfit.unless(value != null || !notNull, "it is NULL, and the column is declared NOT NULL");
        DuckDBWritableVector target = vector;
        if (target == null) {
            return;
        } else if (vectorType == VectorType.TEXT) {
            texts[row] = value == null ? null : FileValues.text(value).getBytes(UTF_8);
            return;
        } else if (value == null) {
            target.setNull(row);
            return;
        }
        switch (vectorType) {
            case BOOLEAN -> target.setBoolean(row, (Boolean) value);
            case INTEGER -> target.setLong(row, (Long) value);
            case DECIMAL -> target.setBigDecimal(row, (BigDecimal) value);
            case REAL -> target.setFloat(row, (Float) value);
            case DOUBLE -> target.setDouble(row, (Double) value);
            // DuckDB's infinite dates are the largest counts of days.
            case DATE ->
                target.setDate(
                        row,
                        FileValues.isInfinite(value)
                                ? LocalDate.ofEpochDay(
                                        FileValues.isLast(value) ? Integer.MAX_VALUE : -Integer.MAX_VALUE)
                                : (LocalDate) value);
            default -> target.setLong(row, FileValues.micros(value));
        }
    }
}
