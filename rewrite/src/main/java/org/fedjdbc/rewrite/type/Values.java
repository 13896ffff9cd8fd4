package org.fedjdbc.rewrite.type;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the planner needs to know about literals and parameter values. */
public final class Values {
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,15}");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern TIMESTAMP =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Values() {}

    /** Whether every database holds this value exactly. */
    public static boolean isPortable(@Nullable Object value) {
        if (value instanceof String text) {
            return text.codePoints()
                    .noneMatch(c -> c == 0 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE));
        } else if (value instanceof BigDecimal number) {
            return number.scale() <= 30 && number.precision() - number.scale() <= 35;
        } else if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue());
        } else if (value instanceof LocalDate date) {
            return date.getYear() >= 1 && date.getYear() <= 9999;
        } else if (value instanceof LocalDateTime time) {
            return isPortable(time.toLocalDate()) && time.getNano() % 1000 == 0;
        } else if (value instanceof Instant instant) {
            // A server may be given it as a time in any zone.
            return Math.abs(instant.getEpochSecond()) < 1L << 40
                    && isPortable(LocalDateTime.ofInstant(instant, ZoneOffset.MIN))
                    && isPortable(LocalDateTime.ofInstant(instant, ZoneOffset.MAX));
        } else if (value instanceof Moment moment) {
            return isPortable(moment.local()) && isPortable(moment.instant());
        }
        return value instanceof List<?> list
                ? list.stream().allMatch(Values::isPortable)
                : !(value instanceof ZeroDate);
    }

    /** The value as a {@code kind}, if every home would compare the two as equal. */
    public static Optional<Object> convert(Object value, Kind kind) {
        try {
            return Optional.ofNullable(
                            value instanceof String text && !kind.isText() ? parse(text, kind) : change(value, kind))
                    .filter(Values::isPortable);
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private static @Nullable Object parse(String text, Kind kind) {
        if (kind == Kind.INTEGER && INTEGER.matcher(text).matches()) {
            return Long.valueOf(text);
        } else if (kind.isCalendar() && DATE.matcher(text).matches()) {
            return change(LocalDate.parse(text), kind);
        } else if (kind == Kind.TIMESTAMP && TIMESTAMP.matcher(text).matches()) {
            return LocalDateTime.parse(text.replace(' ', 'T'));
        }
        return kind == Kind.UUID && isUuid(text) ? UUID.fromString(text) : null;
    }

    private static @Nullable Object change(Object value, Kind kind) {
        if (value instanceof Moment moment) {
            return kind == Kind.INSTANT ? moment.instant() : change(moment.local(), kind);
        }
        return switch (kind) {
            case BOOLEAN -> value instanceof Boolean ? value : null;
            case INTEGER ->
                value instanceof Boolean flag ? Long.valueOf(flag ? 1 : 0) : value instanceof Long ? value : null;
            case DECIMAL ->
                value instanceof Long whole ? BigDecimal.valueOf(whole) : value instanceof BigDecimal ? value : null;
            case DOUBLE -> value instanceof Number number ? number.doubleValue() : null;
            // The homes differ on whether a real is widened or the other value narrowed, unless it makes no odds.
            case REAL ->
                value instanceof Number number && number.floatValue() == number.doubleValue()
                        ? number.floatValue()
                        : null;
            case TEXT -> value instanceof String ? value : null;
            case CHAR -> value instanceof String text ? stripPadding(text) : null;
            case BYTES -> value instanceof byte[] ? value : null;
            case DATE ->
                value instanceof LocalDateTime time && time.toLocalTime().equals(LocalTime.MIDNIGHT)
                        ? time.toLocalDate()
                        : value instanceof LocalDate ? value : null;
            case TIMESTAMP ->
                value instanceof LocalDate date ? date.atStartOfDay() : value instanceof LocalDateTime ? value : null;
            case INSTANT -> value instanceof Instant ? value : null;
            case UUID -> value instanceof UUID ? value : null;
            default -> null;
        };
    }

    public static boolean isUuid(String text) {
        return UUID_TEXT.matcher(text).matches();
    }

    public static String stripPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    public static boolean isPrintableAscii(Object value) {
        return value.toString().chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    public static boolean isPositive(Object value) {
        return value instanceof Long number && number > 0 && number <= Integer.MAX_VALUE;
    }

    public static boolean isCount(Object value) {
        return value instanceof Long number && number >= 0;
    }
}
