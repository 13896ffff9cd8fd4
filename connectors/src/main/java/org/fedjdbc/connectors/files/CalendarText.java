package org.fedjdbc.connectors.files;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fedjdbc.exec.value.Texts;
import org.fedjdbc.exec.value.Unfit;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times as PostgreSQL's COPY reads them, less the forms in which it has to guess: a day or month that comes
 * first as a number, a year of two digits, and an abbreviation that several zones share.
 */
final class CalendarText {
    private static final String CLOCK =
            "(?<hour>\\d\\d?):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)(?<fraction>\\.\\d+)?)?(?: ?(?<half>[ap]m)\\b)?";
    private static final String ZONE = "(?: ?(?<zone>[+-]\\d[\\d:]*|(?!bc$|ad$)[a-z][\\w/+:-]*))?";
    private static final String TIME = "(?:(?:t|,? +)" + CLOCK + ZONE + ")?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?";
    private static final String YEAR = "(?<year>\\d{4,7})";
    private static final String MONTH = "(?<month>[a-z]{3,9})";
    private static final String DAY = "(?<day>\\d\\d?)";

    private static final List<Pattern> FORMS = Stream.of(
                    // DuckDB puts the era after the day.
                    YEAR + "([-/.])(?<month>\\d\\d?|[a-z]{3,9})\\2" + DAY + "(?: \\(bc\\))?" + TIME,
                    // 20240501T100000Z
                    "(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)(?:[t ](?<hour>\\d\\d):?(?<minute>\\d\\d):?(?<second>\\d\\d)(?<fraction>\\.\\d+)?(?<half>)"
                            + ZONE + ")?",
                    // Wed, 01 May 2024 10:00:00 GMT
                    WEEKDAY + DAY + "[- /]?" + MONTH + "[- /]?" + YEAR + TIME,
                    // May 1, 2024 10:00 AM
                    WEEKDAY + MONTH + "[- ]+" + DAY + "[-, ]+" + YEAR + TIME,
                    // Wed May 01 10:00:00 2024 UTC
                    WEEKDAY + MONTH + " +" + DAY + " " + CLOCK + " " + YEAR + ZONE,
                    // Wed May 01 10:00:00 UTC 2024
                    WEEKDAY + MONTH + " +" + DAY + " " + CLOCK + ZONE + " " + YEAR)
            .map(form -> Pattern.compile(form + "(?: bc| ad)?"))
            .toList();
    private static final Pattern TIME_OF_DAY = Pattern.compile(CLOCK);
    private static final Pattern OFFSET = Pattern.compile("([+-])(\\d\\d??)(?::?(\\d\\d)(?::(\\d\\d))?)?");

    private static final Map<String, ZoneId> ABBREVIATIONS = Stream.of("""
                    +00 z zulu utc ut gmt wet, +01 cet west, +02 cest eet sast, +03 eest, +08 hkt sgt awst, +09 jst kst, \
                    +09:30 acst, +10 aest, +10:30 acdt, +11 aedt, +12 nzst, +13 nzdt, -04 edt, -05 est cdt, -06 mdt, \
                    -07 mst pdt, -08 pst akdt, -09 akst, -10 hst""".split(", "))
            .flatMap(line -> Stream.of(line.split(" "))
                    .skip(1)
                    .map(name -> Map.entry(name, ZoneOffset.of(line.substring(0, line.indexOf(' '))))))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    /** Not those like Etc/GMT+8, whose sign is the opposite of what it seems. */
    private static final Map<String, String> REGIONS = ZoneId.getAvailableZoneIds().stream()
            .filter(name -> name.matches("\\D+/\\D+"))
            .collect(Collectors.toUnmodifiableMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

    private CalendarText() {}

    /**
     * A {@link LocalDate}, a {@link LocalDateTime} or, if the text has a zone, a {@link ZonedDateTime}.
     *
     * @throws DateTimeException if there is no such day or time
     */
    static Temporal parse(String written) {
        String text = written.toLowerCase(Locale.ROOT);
        if (text.endsWith("infinity") && text.matches("[+-]?infinity")) {
            return text.startsWith("-") ? LocalDate.MIN : LocalDate.MAX;
        } else if (text.equals("epoch")) {
            return LocalDate.EPOCH.atStartOfDay(ZoneOffset.UTC);
        }
        for (Pattern form : FORMS) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                return value(parts, text.endsWith(" bc") || text.contains("(bc)"));
            }
        }
        throw new Unfit(
                "it is not a date in a form such as 2024-12-31 or 31 Dec 2024; declare text, and convert it in the query");
    }

    private static Temporal value(Matcher parts, boolean beforeChrist) {
        int year = number(parts.group("year"));
        LocalDate date =
                LocalDate.of(beforeChrist ? 1 - year : year, month(parts.group("month")), number(parts.group("day")));
        if (year == 0) {
            throw new DateTimeException("There is no year 0.");
        } else if (parts.group("hour") == null) {
            return date;
        }
        LocalDateTime time = date.atStartOfDay().plusNanos(sinceMidnight(parts));
        // PostgreSQL takes the later of two hours that the clocks show alike.
        return parts.group("zone") == null
                ? time
                : time.atZone(zone(parts.group("zone"))).withLaterOffsetAtOverlap();
    }

    /** A time such as 9:05 or 9:05 PM in the form 21:05:00. Any other text stays as it is. */
    static String timeOfDay(String text) {
        Matcher parts = TIME_OF_DAY.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches() || (parts.group("half") == null && parts.group("second") != null)) {
            return text;
        }
        return parts.group("half") == null ? text + ":00" : Texts.plain(LocalTime.ofNanoOfDay(sinceMidnight(parts)));
    }

    /** In nanoseconds. As for COPY, 24:00:00 and a leap second run on into the next day or minute. */
    private static long sinceMidnight(Matcher parts) {
        int hour = number(parts.group("hour"));
        int minute = number(parts.group("minute"));
        int second = number(parts.group("second"));
        String half = Optional.ofNullable(parts.group("half")).orElse("");
        BigDecimal nanos =
                new BigDecimal(Optional.ofNullable(parts.group("fraction")).orElse("0")).movePointRight(9);
        Unfit.unless(nanos.stripTrailingZeros().scale() <= 0, "its seconds have too many digits");
        long hours = half.isEmpty() ? hour : hour % 12 + (half.equals("pm") ? 12 : 0);
        long total = TimeUnit.SECONDS.toNanos((hours * 60 + minute) * 60 + second) + nanos.longValue();
        if ((hour > 12 && !half.isEmpty()) || minute > 59 || second > 60 || total > TimeUnit.DAYS.toNanos(1)) {
            throw new DateTimeException("There is no such time of day.");
        }
        return total;
    }

    private static Month month(String text) {
        return Character.isDigit(text.charAt(0))
                ? Month.of(number(text))
                : Stream.of(Month.values())
                        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                        .findFirst()
                        .orElseThrow(() -> new DateTimeException("There is no such month."));
    }

    private static ZoneId zone(String text) {
        Matcher offset = OFFSET.matcher(text);
        if (offset.matches()) {
            int sign = offset.group(1).equals("-") ? -1 : 1;
            return ZoneOffset.ofHoursMinutesSeconds(
                    sign * number(offset.group(2)), sign * number(offset.group(3)), sign * number(offset.group(4)));
        }
        return Optional.ofNullable(ABBREVIATIONS.get(text))
                .or(() -> Optional.ofNullable(REGIONS.get(text)).map(ZoneId::of))
                .orElseThrow(
                        () -> new Unfit(
                                "its time zone is unknown or has several meanings; write an offset such as +08 or a name such as Asia/Shanghai, or declare text"));
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
