package org.fedjdbc.connectors.files;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.fedjdbc.catalog.Options;
import org.fedjdbc.exec.value.Coercion;
import org.fedjdbc.exec.value.Texts;
import org.fedjdbc.exec.value.Unfit;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;
import org.jspecify.annotations.Nullable;

/** A column's values as the text that a file holds, in the forms that PostgreSQL writes. */
final class FileValues {
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d+(\\.0)?");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,6})?");
    private static final Pattern SPECIAL = Pattern.compile("(?i)[+-]?(nan|inf|infinity)");
    private static final Pattern ZERO_DATE = Pattern.compile("0000-|\\d{4}-(00|\\d\\d-00)");
    private static final Pattern HEX = Pattern.compile("\\\\x\\p{XDigit}*");
    private static final String NOT_A_NUMBER =
            "it is not a number of the form -1234.5, without grouping, a decimal comma or a unit";

    private final SqlType type;
    private final Coercion coercion;

    /** @param options those of the column, or null to take every value as it is */
    FileValues(SqlType type, @Nullable Options options) {
        this.type = type;
        this.coercion = new Coercion(type, options);
    }

    /** Throws {@link Unfit} rather than round or guess. Null for a zero date that the column takes as NULL. */
    @Nullable
    Object parse(String text) {
        return switch (type.kind()) {
            case INTEGER -> {
                // MySQL's boolean is a tinyint.
                if (type.size() == Byte.SIZE && text.strip().matches("(?i)t|true|f|false")) {
                    yield text.strip().matches("(?i)t.*") ? 1L : 0L;
                }
                // Some tools write 1.0 for 1, but 1.000 may be a thousand.
                Unfit.unless(WHOLE.matcher(text.strip()).matches(), "it is not a whole number in plain digits");
                yield coercion.apply(text);
            }
            case DECIMAL, REAL, DOUBLE -> number(text.strip());
            case BOOLEAN -> {
                Unfit.unless(
                        text.strip().matches("(?i)t|true|y|yes|on|f|false|n|no|off|-?\\d+"),
                        "it is not a boolean, such as true, f or 1");
                yield coercion.apply(text);
            }
            case DATE, TIMESTAMP, INSTANT -> calendar(text.strip());
            case BYTES -> {
                Unfit.unless(
                        HEX.matcher(text).matches() && text.length() % 2 == 0,
                        "it is not \\x followed by hexadecimal digits");
                yield coercion.apply(bytes(text));
            }
            case TIME -> coercion.apply(valid(() -> CalendarText.timeOfDay(text.strip())));
            case UUID -> coercion.apply(text.strip());
            default -> coercion.apply(text);
        };
    }

    static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex, "\\x".length(), hex.length());
    }

    private @Nullable Object number(String text) {
        if (!NUMBER.matcher(text).matches()) {
            Unfit.unless(SPECIAL.matcher(text).matches(), NOT_A_NUMBER);
            double special = text.toLowerCase(Locale.ROOT).endsWith("nan")
                    ? Double.NaN
                    : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            return check(requireNonNull(coercion.apply(special)));
        }
        if (type.is(Kind.DECIMAL)) {
            return coercion.apply(text);
        }
        Number number = type.is(Kind.REAL) ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
        Unfit.unless(
                Double.isFinite(number.doubleValue())
                        && (number.doubleValue() != 0 || new BigDecimal(text).signum() == 0),
                "it is out of range");
        return number;
    }

    private @Nullable Object calendar(String text) {
        Object written = ZERO_DATE.matcher(text).lookingAt() ? text : valid(() -> CalendarText.parse(text));
        if (written instanceof ZonedDateTime zoned) {
            Unfit.unless(
                    type.is(Kind.INSTANT) || zoned.getOffset().equals(ZoneOffset.UTC),
                    "it has an offset from UTC; declare timestamptz");
            written = zoned.toInstant();
        }
        Object value = coercion.apply(written);
        Unfit.unless(
                !type.is(Kind.INSTANT) || !(value instanceof LocalDateTime),
                "it has no offset from UTC; declare a type without a time zone");
        return value == null ? null : check(value);
    }

    private Object valid(Supplier<Object> reading) {
        try {
            return reading.get();
        } catch (DateTimeException e) {
            throw new Unfit("it is not a valid " + type.standardName());
        }
    }

    /** Refuses the few values of a declared type that could not be read back. */
    private Object check(Object value) {
        if (value instanceof Double) {
            Unfit.unless(
                    !type.is(Kind.DECIMAL) || !FilesRemoteDialect.computesWith(type),
                    "it is not finite; declare numeric without digits");
        } else if (value instanceof LocalDateTime || value instanceof Instant) {
            micros(value);
        }
        return value;
    }

    /** Since 1970. The largest and smallest stand for the infinities. */
    static long micros(Object time) {
        if (isInfinite(time)) {
            return isLast(time) ? Long.MAX_VALUE : Long.MIN_VALUE;
        }
        Instant instant = time instanceof Instant same ? same : ((LocalDateTime) time).toInstant(ZoneOffset.UTC);
        Unfit.unless(Math.abs(instant.getEpochSecond()) < Long.MAX_VALUE / 1_000_000, "it is out of range");
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    static boolean isInfinite(Object time) {
        return isLast(time) || time.equals(LocalDate.MIN) || time.equals(LocalDateTime.MIN) || time.equals(Instant.MIN);
    }

    static boolean isLast(Object time) {
        return time.equals(LocalDate.MAX) || time.equals(LocalDateTime.MAX) || time.equals(Instant.MAX);
    }

    /** Throws {@link Unfit} for a value that {@link #parse} would not give back. */
    String format(Object value) {
        return value instanceof String text ? text : text(check(value));
    }

    static String text(Object value) {
        if (value instanceof Long) {
            return value.toString();
        } else if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        } else if (!(value instanceof LocalDate || value instanceof LocalDateTime || value instanceof Instant)) {
            return Texts.plain(value);
        } else if (isInfinite(value)) {
            return isLast(value) ? "infinity" : "-infinity";
        }
        LocalDateTime time = value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
        String day = time.toLocalDate().toString();
        int year = time.getYear();
        if (year < 1 || year > 9999) {
            day = String.format(Locale.ROOT, "%04d", year < 1 ? 1 - year : year)
                    + day.substring(day.length() - "-12-31".length());
        }
        return day
                + (value instanceof LocalDate ? "" : " " + Texts.plain(time.toLocalTime()))
                + (value instanceof Instant ? "+00" : "")
                + (year < 1 ? " BC" : "");
    }
}
