package org.fedjdbc.exec.value;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as the text that SQL databases read and write. It never passes through the JVM's zone or calendar. */
public final class Texts {
    private static final Pattern CALENDAR = Pattern.compile(
            "(?<year>\\d{4,7})-(?<month>\\d\\d)-(?<day>\\d\\d)(?: \\(BC\\))?(?:[ T](?<time>[\\d:.]+) ?(?<offset>Z|[+-][\\d:]+)?)?(?: BC)?");

    private Texts() {}

    public static String plain(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + plain(time.toLocalTime());
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof Instant instant) {
            return plain(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00";
        }
        return value.toString();
    }

    static boolean isZeroDate(String text) {
        return text.startsWith("0000-") || text.startsWith("-00-", 4) || text.startsWith("-00", 7);
    }

    /** A {@link LocalDate}, a {@link LocalDateTime} or, if the text has an offset, an {@link Instant}. */
    static Object parseCalendar(String text) {
        if (text.length() == 10 && text.charAt(4) == '-' && text.charAt(7) == '-') {
            return date(text);
        }
        int sign = Math.max(text.indexOf('+', 19), text.indexOf('-', 19));
        int end = sign > 0 ? sign : text.length() - (text.endsWith("Z") ? 1 : 0);
        // The servers' usual form is read by position, several times faster than by a pattern.
        boolean usual = (end == 19 || (end > 20 && end <= 26 && text.charAt(19) == '.')) && text.indexOf(' ', 19) < 0;
        if (!usual || text.charAt(13) != ':' || text.charAt(16) != ':') {
            return parseUnusual(text.strip());
        }
        int nanos = end == 19 ? 0 : number(text, 20, end);
        for (int digits = end - 20; digits < 9; digits++) {
            nanos *= 10;
        }
        LocalDateTime time = date(text).atTime(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19), nanos);
        return end < text.length() ? time.toInstant(ZoneOffset.of(text.substring(end))) : time;
    }

    private static Object parseUnusual(String text) {
        if (text.matches("-?infinity")) {
            return text.startsWith("-") ? LocalDate.MIN : LocalDate.MAX;
        }
        Matcher parts = CALENDAR.matcher(text);
        Unfit.unless(parts.matches(), "it is not a date or time");
        int year = Integer.parseInt(parts.group("year"));
        LocalDate date = LocalDate.of(
                text.contains("BC") ? 1 - year : year,
                Integer.parseInt(parts.group("month")),
                Integer.parseInt(parts.group("day")));
        if (parts.group("time") == null) {
            return date;
        }
        LocalDateTime time = date.atTime(LocalTime.parse(parts.group("time")));
        return parts.group("offset") == null ? time : time.toInstant(ZoneOffset.of(parts.group("offset")));
    }

    private static LocalDate date(String text) {
        return LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
    }

    private static int number(String text, int from, int to) {
        return Integer.parseUnsignedInt(text, from, to, 10);
    }
}
