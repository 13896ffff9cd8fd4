package org.fedjdbc.exec.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.fedjdbc.rewrite.type.Values;
import org.fedjdbc.rewrite.type.ZeroDate;
import org.jspecify.annotations.Nullable;

/**
 * Turns whatever a driver read into the Java value that {@link Kind} gives for a type. A value is kept exactly or
 * refused with {@link Unfit}; only a float is ever rounded.
 */
public final class Coercion {
    private final SqlType type;
    private final boolean stripZeros;
    private final boolean zeroDateAsNull;
    private final boolean nonzeroAsTrue;
    private final boolean keepsZeroDates;

    public Coercion(SqlType type, @Nullable Options options) {
        this(type, options, false);
    }

    public Coercion(SqlType type, @Nullable Options options, boolean keepsZeroDates) {
        this.keepsZeroDates = keepsZeroDates;
        this.type = type;
        this.stripZeros = options != null && options.flag("strip_zeros").orElse(false);
        this.zeroDateAsNull =
                options != null && options.flag("zero_date_as_null").orElse(false);
        this.nonzeroAsTrue = options != null && options.flag("nonzero_as_true").orElse(false);
    }

    public @Nullable Object apply(@Nullable Object value) {
        try {
            return value == null ? null : convert(value);
        } catch (ArithmeticException e) {
            throw new Unfit("it has too many digits");
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new Unfit("it is not a valid " + type.standardName());
        }
    }

    private @Nullable Object convert(Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> truth(value);
            case INTEGER -> integer(value);
            case DECIMAL ->
                value instanceof Double special && !Double.isFinite(special) ? special : decimal(number(value));
            case REAL -> real(value);
            case DOUBLE ->
                value instanceof Number number
                        ? number.doubleValue()
                        : number(value).doubleValue();
            case TEXT, CHAR -> text(value);
            case BYTES -> bytes(value);
            case DATE, TIMESTAMP, INSTANT -> calendar(value);
            case TIME -> time(Texts.plain(value));
            case UUID -> uuid(value);
            default -> value instanceof byte[] ? value : Texts.plain(value);
        };
    }

    private Boolean truth(Object value) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        if (value instanceof String text && text.strip().matches("(?i)t|true|y|yes|on|f|false|n|no|off")) {
            return text.strip().matches("(?i)t|true|y|yes|on");
        }
        BigDecimal number = number(value);
        Unfit.unless(
                nonzeroAsTrue || number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0,
                "it is neither 0 nor 1; declare an integer, or give the column the option nonzero_as_true");
        return number.signum() != 0;
    }

    private Long integer(Object value) {
        Long whole =
                value instanceof Long same ? same : Long.valueOf(number(value).longValueExact());
        Unfit.unless(type.holds(whole), "it is out of range");
        return whole;
    }

    private static BigDecimal number(Object value) {
        if (value instanceof BigDecimal same) {
            return same;
        }
        if (value instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        }
        return value instanceof Boolean flag
                ? BigDecimal.valueOf(flag ? 1 : 0)
                : new BigDecimal(value.toString().strip());
    }

    private BigDecimal decimal(BigDecimal number) {
        Unfit.unless(Math.abs(number.scale()) < 200_000, "it has too many digits");
        BigDecimal scaled = number.setScale(
                type.scale() == SqlType.ANY ? Math.max(0, number.scale()) : type.scale(), RoundingMode.UNNECESSARY);
        Unfit.unless(type.size() == SqlType.ANY || scaled.precision() <= type.size(), "it has too many digits");
        Unfit.unless(
                !type.unsigned()
                        || (scaled.signum() >= 0
                                && (type.size() != 20
                                        || type.scale() != 0
                                        || scaled.toBigInteger().bitLength() <= 64)),
                "it is out of range");
        return scaled;
    }

    private static Float real(Object value) {
        Number number = value instanceof Number same ? same : number(value);
        Unfit.unless(
                Float.isFinite(number.floatValue()) || !Double.isFinite(number.doubleValue()), "it is out of range");
        return number.floatValue();
    }

    private String text(Object value) {
        String text =
                value instanceof String same ? same : value instanceof byte[] bytes ? utf8(bytes) : Texts.plain(value);
        text = stripZeros ? text.replace("\0", "") : text;
        text = type.is(Kind.CHAR) ? Values.stripPadding(text) : text;
        Unfit.unless(
                type.size() == SqlType.ANY
                        || text.length() <= type.size()
                        || text.codePointCount(0, text.length()) <= type.size(),
                "it is too long");
        return text;
    }

    private static String utf8(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new Unfit("its bytes are not UTF-8 text");
        }
    }

    private byte[] bytes(Object value) {
        byte[] bytes = value instanceof byte[] same
                ? same
                : value instanceof UUID id
                        ? ByteBuffer.allocate(16)
                                .putLong(id.getMostSignificantBits())
                                .putLong(id.getLeastSignificantBits())
                                .array()
                        : Texts.plain(value).getBytes(UTF_8);
        Unfit.unless(type.size() == SqlType.ANY || bytes.length <= type.size(), "it is too long");
        return bytes;
    }

    private static UUID uuid(Object value) {
        if (value instanceof byte[] bytes && bytes.length == 16) {
            ByteBuffer halves = ByteBuffer.wrap(bytes);
            return new UUID(halves.getLong(), halves.getLong());
        }
        Unfit.unless(value instanceof UUID || Values.isUuid(value.toString()), "it is not a valid uuid");
        return value instanceof UUID same ? same : UUID.fromString(value.toString());
    }

    private @Nullable Object calendar(Object read) {
        Unfit.unless(keepsZeroDates || !(read instanceof ZeroDate), "only MySQL holds a zero date");
        if (read instanceof ZeroDate || (read instanceof String text && Texts.isZeroDate(text))) {
            Unfit.unless(
                    zeroDateAsNull || keepsZeroDates,
                    "it is a zero date; give the column the option zero_date_as_null");
            return zeroDateAsNull ? null : zeroDate(read.toString().replaceFirst("(Z|[+-]\\d\\d:\\d\\d)$", ""));
        }
        Object value = read instanceof String text ? Texts.parseCalendar(text) : read;
        if (value instanceof LocalDate date) {
            if (type.is(Kind.INSTANT) && (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN))) {
                return date.getYear() > 0 ? Instant.MAX : Instant.MIN;
            }
            return type.is(Kind.DATE) ? date : date.equals(LocalDate.MAX) ? LocalDateTime.MAX : date.atStartOfDay();
        }
        if (value instanceof Instant instant && type.is(Kind.INSTANT)) {
            Unfit.unless(
                    instant.equals(Instant.MAX) || hasScale(instant.getNano()), "its seconds have too many digits");
            return instant;
        }
        Unfit.unless(value instanceof Instant || value instanceof LocalDateTime, "it is not a date or time");
        // A clock reading stays one even in a column of instants, for the home to place in its session's zone.
        LocalDateTime time = value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) value;
        if (type.is(Kind.DATE)) {
            Unfit.unless(time.toLocalTime().equals(LocalTime.MIDNIGHT), "it has a time of day");
            return time.toLocalDate();
        }
        Unfit.unless(time.equals(LocalDateTime.MAX) || hasScale(time.getNano()), "its seconds have too many digits");
        return time;
    }

    private ZeroDate zeroDate(String text) {
        Unfit.unless(!type.is(Kind.DATE) || text.matches(".{10}[ 0:.]*"), "it has a time of day");
        return new ZeroDate(text);
    }

    private String time(String text) {
        Unfit.unless(text.matches("-?\\d{1,3}:\\d\\d:\\d\\d(\\.\\d{1,9})?"), "it is not a valid time");
        String fraction = text.contains(".") ? text.substring(text.indexOf('.')) : "0";
        Unfit.unless(
                hasScale(new BigDecimal(fraction).movePointRight(9).intValue()), "its seconds have too many digits");
        return text;
    }

    private boolean hasScale(int nanos) {
        int unit = 1000;
        for (int digits = type.scale() == SqlType.ANY ? 6 : type.scale(); digits < 6; digits++) {
            unit *= 10;
        }
        return nanos % unit == 0;
    }
}
