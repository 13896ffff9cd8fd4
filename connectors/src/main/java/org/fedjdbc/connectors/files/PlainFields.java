package org.fedjdbc.connectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.fedjdbc.rewrite.type.Kind;
import org.fedjdbc.rewrite.type.SqlType;

/**
 * Reads the commonest forms of numbers and dates straight from bytes, making no strings. Each method says whether the
 * field has such a form, and leaves its value in {@link #digits}. {@link FileValues} has the last word on the rest.
 */
final class PlainFields {
    static final int DATE_LENGTH = "2024-12-31".length();

    private static final int SECONDS_LENGTH = "2024-12-31 23:59:59".length();
    private static final int MOST_DIGITS = 18;
    private static final long[] TENS =
            LongStream.iterate(1, power -> power * 10).limit(MOST_DIGITS + 1).toArray();
    private static final List<byte[]> TRUTHS = Stream.of("f", "t", "false", "true", "0", "1")
            .map(word -> word.getBytes(UTF_8))
            .toList();
    private static final List<byte[]> UTC = Stream.of("+00", "Z", " UTC", "+00:00")
            .map(word -> word.getBytes(UTF_8))
            .toList();

    private long digits;
    private int scale;

    long digits() {
        return digits;
    }

    /** How many of the digits follow the point; negative if there is no point. */
    int scale() {
        return scale;
    }

    boolean number(byte[] bytes, int from, int to) {
        boolean negative = bytes[from] == '-';
        int first = negative ? from + 1 : from;
        if (first >= to || to - first > MOST_DIGITS) {
            return false;
        }
        long value = 0;
        int point = -1;
        for (int i = first; i < to; i++) {
            int digit = bytes[i] - '0';
            if (digit >= 0 && digit <= 9) {
                value = 10 * value + digit;
            } else if (bytes[i] == '.' && point < 0 && i > first) {
                point = i;
            } else {
                return false;
            }
        }
        digits = negative ? -value : value;
        scale = point < 0 ? -1 : to - point - 1;
        return value != 0 || !negative;
    }

    boolean fits(SqlType decimal) {
        int room = decimal.wholeDigits() + Math.max(0, scale);
        return scale <= decimal.scale()
                && (room > MOST_DIGITS || Math.abs(digits) < TENS[room])
                && (digits >= 0 || !decimal.unsigned());
    }

    /** The quotient of two exact doubles is rounded once, and so correctly. */
    boolean isExactDouble() {
        return Math.abs(digits) < 1L << 53;
    }

    double asDouble() {
        return (double) digits / (double) TENS[Math.max(0, scale)];
    }

    boolean truth(byte[] bytes, int from, int to) {
        for (int i = 0; i < TRUTHS.size(); i++) {
            if (Arrays.equals(bytes, from, to, TRUTHS.get(i), 0, TRUTHS.get(i).length)) {
                digits = i % 2;
                return true;
            }
        }
        return false;
    }

    /** In days since 1970. */
    boolean date(byte[] bytes, int from) {
        int year = unsigned(bytes, from, 4);
        int month = unsigned(bytes, from + 5, 2);
        int day = unsigned(bytes, from + 8, 2);
        if (bytes[from + 4] != '-'
                || bytes[from + 7] != '-'
                || year < 1
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return false;
        }
        digits = LocalDate.of(year, month, day).toEpochDay();
        return true;
    }

    /** In microseconds since 1970. An instant must be in UTC. */
    boolean timestamp(byte[] bytes, int from, int to, SqlType type) {
        if (to - from < SECONDS_LENGTH || !date(bytes, from)) {
            return false;
        }
        int zone = utcLength(bytes, to);
        int places = to - zone - from - SECONDS_LENGTH - 1;
        if ((zone == 0 && type.is(Kind.INSTANT))
                || (places != -1 && (places < 1 || places > type.scale() || bytes[from + SECONDS_LENGTH] != '.'))) {
            return false;
        }
        int hour = unsigned(bytes, from + 11, 2);
        int minute = unsigned(bytes, from + 14, 2);
        int second = unsigned(bytes, from + 17, 2);
        int fraction = unsigned(bytes, from + SECONDS_LENGTH + 1, places);
        digits = (((digits * 24 + hour) * 60 + minute) * 60 + second) * TENS[6]
                + fraction * TENS[6 - Math.max(0, places)];
        return (bytes[from + 10] == ' ' || bytes[from + 10] == 'T')
                && bytes[from + 13] == ':'
                && bytes[from + 16] == ':'
                && (hour | minute | second | fraction) >= 0
                && hour < 24
                && minute < 60
                && second < 60;
    }

    /** How many of the last bytes say that a time is in UTC. */
    private static int utcLength(byte[] bytes, int to) {
        for (int i = 0; i < UTC.size(); i++) {
            byte[] word = UTC.get(i);
            if (bytes[to - word.length] == word[0]
                    && Arrays.equals(bytes, to - word.length, to, word, 0, word.length)) {
                return word.length;
            }
        }
        return 0;
    }

    /** Negative unless all are digits. */
    private static int unsigned(byte[] bytes, int from, int count) {
        int value = 0;
        for (int i = from; i < from + count; i++) {
            if (bytes[i] < '0' || bytes[i] > '9') {
                return -1;
            }
            value = 10 * value + bytes[i] - '0';
        }
        return value;
    }
}
